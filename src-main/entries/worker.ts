// The worker thread of desktop/command-worker.ts.
import { parentPort } from 'node:worker_threads';
import { isStream, type Context } from '../commands/define';
import { findCommand } from '../commands/registry';
import type { FromWorker, ToWorker } from '../desktop/command-worker';
import { errorBody } from '../shared/errors';
import { resolvePaths } from '../shared/paths';

const paths = resolvePaths();
const running = new Map<number, { stop: AbortController; items?: AsyncIterator<unknown> }>();

async function start({
  call,
  command,
  input,
  caller,
  pane,
}: ToWorker & { type: 'run' }): Promise<FromWorker> {
  const stop = new AbortController();
  running.set(call, { stop });
  const context: Context = { paths, caller, pane, signal: stop.signal };
  const output = await findCommand(command).run(input as Record<string, unknown>, context as never);
  if (!isStream(output)) {
    running.delete(call);
    return { call, value: output };
  }
  if (running.has(call)) running.set(call, { stop, items: output[Symbol.asyncIterator]() });
  return { call, stream: 'open' };
}

async function next(call: number): Promise<FromWorker> {
  const item = await running.get(call)?.items?.next();
  return !item || item.done ? { call, stream: 'end' } : { call, value: item.value };
}

function abort(call: number): void {
  const { stop, items } = running.get(call) ?? {};
  running.delete(call);
  stop?.abort();
  items?.return?.().catch(() => undefined);
}

parentPort?.on('message', (request: ToWorker) => {
  const { call } = request;
  if (request.type === 'abort') return abort(call);
  (request.type === 'run' ? start(request) : next(call))
    .then((answer) => parentPort?.postMessage(answer))
    .catch((error: unknown) => {
      abort(call);
      parentPort?.postMessage({ call, error: errorBody(error) } satisfies FromWorker);
    });
});
