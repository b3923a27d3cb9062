import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { MullionError } from '../shared/errors';
import { dial } from '../shared/sockets';
import { MAX_REQUEST_BYTES, type Reply, type Request } from '../shared/wire';
import type { Call, ClientContext } from './define';

/** Runs a command in the running app. A streaming command resolves to an async iterable. */
export const callApp = send as Call<[context: ClientContext]>;

async function send(command: string, input: unknown, context: ClientContext): Promise<unknown> {
  const { cwd, env, isPreapproved: preapproved } = context.caller;
  const request: Request = {
    v: 1,
    command,
    input,
    cwd,
    token: env.MULLION_TOKEN,
    pid: process.pid,
    preapproved,
    interactive: context.notice && true,
  };
  const line = `${JSON.stringify(request)}\n`;
  if (Buffer.byteLength(line) > MAX_REQUEST_BYTES) {
    throw new MullionError('too-large', `A request may be at most ${MAX_REQUEST_BYTES} bytes.`);
  }
  const socket = await dial(context.paths.socket('app'));
  if (!socket) throw new MullionError('not-running', 'Mullion is not running. Start it with: mullion start');

  socket.write(line);
  const replies = repliesOn(socket, context);
  const first = await replies.next();
  if (first.done) throw new MullionError('cancelled', 'Cancelled.');
  if (!('result' in first.value)) return itemsOf(replies);
  await replies.return();
  return first.value.result;
}

async function* repliesOn(socket: Socket, { signal, notice }: ClientContext): AsyncGenerator<Reply, void> {
  const lines = createInterface({ input: socket, signal });
  try {
    for await (const line of lines) {
      const reply = JSON.parse(line) as Reply;
      if ('error' in reply) throw new MullionError(reply.error.code, reply.error.message);
      if ('notice' in reply) notice?.(reply.notice);
      else yield reply;
    }
  } catch (error) {
    // A reset or a truncated last line means the same as a clean close: the app is gone.
    if (error instanceof MullionError) throw error;
  } finally {
    lines.close();
    socket.destroy();
  }
  if (!signal.aborted) throw new MullionError('disconnected', 'Mullion exited before it finished answering.');
}

async function* itemsOf(replies: AsyncIterable<Reply>): AsyncGenerator<unknown> {
  for await (const reply of replies) {
    if (!('item' in reply)) return;
    yield reply.item;
  }
}
