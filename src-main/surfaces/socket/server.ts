import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import { z } from 'zod';
import { MullionError, errorBody } from '../../shared/errors';
import { peerPid } from '../../shared/peer-pid';
import { listenPrivately } from '../../shared/sockets';
import { MAX_REQUEST_BYTES, type Origin, type Reply, type Request } from '../../shared/wire';

/** Answers one request. The replies are pulled one by one, so a slow reader slows only its own stream. */
export type Responder = (request: Request, origin: Origin, signal: AbortSignal) => AsyncIterable<Reply>;

const NEWLINE = 0x0a;

const requestSchema = z.object({
  v: z.literal(1, 'must be 1'),
  command: z.string(),
  input: z.unknown().optional(),
  cwd: z.string().optional(),
  token: z.string().optional(),
  pid: z.int().positive().optional(),
  preapproved: z.boolean().optional(),
  interactive: z.boolean().optional(),
});

export async function serveCommands(address: string, respond: Responder): Promise<Server> {
  const server = createServer({ allowHalfOpen: true }, (socket) => void serveConnection(socket, respond));
  await listenPrivately(server, address);
  return server;
}

async function serveConnection(socket: Socket, respond: Responder): Promise<void> {
  const gone = new AbortController();
  socket.on('error', () => gone.abort()).on('close', () => gone.abort());
  // A client may close only its own half. Writing nothing fails if it has gone for good, which ends its waits.
  socket.on('end', () => socket.writable && socket.write(''));
  const send = async (reply: Reply): Promise<void> => {
    if (!socket.write(`${JSON.stringify(reply)}\n`)) await once(socket, 'drain', { signal: gone.signal });
  };
  try {
    const peer = await peerPid(socket);
    for await (const line of linesOf(socket.iterator({ destroyOnReturn: false }))) {
      const request = parseRequest(line);
      for await (const reply of respond(request, { pid: peer ?? request.pid }, gone.signal))
        await send(reply);
    }
  } catch (error) {
    if (!gone.signal.aborted) socket.write(`${JSON.stringify({ v: 1, error: errorBody(error) })}\n`);
  }
  // Reading on lets a client that is still writing get to the reply.
  socket.resume().end();
}

/** Splits bytes into lines, and refuses a line that is too long without buffering all of it. */
export async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let parts: Buffer[] = [];
  let size = 0;
  for await (let chunk of chunks) {
    for (;;) {
      const end = chunk.indexOf(NEWLINE);
      parts.push(end < 0 ? chunk : chunk.subarray(0, end));
      size += end < 0 ? chunk.length : end;
      if (size > MAX_REQUEST_BYTES)
        throw new MullionError('too-large', `A request may be at most ${MAX_REQUEST_BYTES} bytes.`);
      if (end < 0) break;
      const line = Buffer.concat(parts).toString().trim();
      [parts, size, chunk] = [[], 0, chunk.subarray(end + 1)];
      if (line) yield line;
    }
  }
  const last = Buffer.concat(parts).toString().trim();
  if (last) yield last;
}

export function parseRequest(line: string): Request {
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch {
    throw new MullionError('bad-request', 'A request must be one line of JSON.');
  }
  const { data, error } = requestSchema.safeParse(json);
  if (data) return data;
  const [issue] = error.issues;
  throw new MullionError(
    'bad-request',
    `Bad request: ${issue?.path.join('.') || 'envelope'}: ${issue?.message}`,
  );
}
