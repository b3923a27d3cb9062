import type { CommandName, InputOf, OutputOf } from '../../src-main/commands/registry';
import type { Gesture } from '../../src-main/desktop/bridge';
import { MullionError, messageOf } from '../../src-main/shared/errors';
import type { Reply } from '../../src-main/shared/wire';
import { showNotice } from './notices';
import { onMessage, sendToMain } from './port';

const calls = new Map<number, (reply: Reply) => void>();
let lastCall = 0;

onMessage('reply', ({ call, reply }) => {
  const onReply = calls.get(call);
  if (!('item' in reply) && !('stream' in reply && reply.stream === 'open')) calls.delete(call);
  onReply?.(reply);
});

function call(command: string, input: unknown, onReply: (reply: Reply) => void): () => void {
  const id = ++lastCall;
  calls.set(id, onReply);
  sendToMain({ type: 'call', call: id, command, input });
  return () => {
    if (calls.delete(id)) sendToMain({ type: 'cancel', call: id });
  };
}

/** Runs a command in main. It rejects with a MullionError, whose code is `cancelled` if the signal fires. */
export function run<Name extends CommandName>(
  name: Name,
  input: InputOf<Name>,
  { signal }: { signal?: AbortSignal } = {},
): Promise<OutputOf<Name>> {
  return new Promise((resolve, reject) => {
    const stop = call(name, input, (reply) => {
      if ('result' in reply) resolve(reply.result as OutputOf<Name>);
      else if ('error' in reply) reject(new MullionError(reply.error.code, reply.error.message));
    });
    signal?.addEventListener('abort', () => {
      stop();
      reject(new MullionError('cancelled', 'Cancelled.'));
    });
  });
}

/** Like `run`, but shows a failure as a notice and returns undefined. */
export async function attempt<Name extends CommandName>(
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name> | undefined> {
  try {
    return await run(name, input);
  } catch (error) {
    showNotice(messageOf(error), 'error');
    return undefined;
  }
}

/** Reads a streaming command until the returned function is called. */
export function follow<Name extends CommandName>(
  name: Name,
  input: InputOf<Name>,
  onItem: (item: OutputOf<Name>) => void,
  onError: (error: MullionError) => void = (error) => showNotice(error.message, 'error'),
): () => void {
  return call(name, input, (reply) => {
    if ('item' in reply) onItem(reply.item as OutputOf<Name>);
    else if ('error' in reply) onError(new MullionError(reply.error.code, reply.error.message));
  });
}

export function reportGesture(gesture: Gesture): void {
  sendToMain({ type: 'gesture', gesture });
}
