// Commands that may wait for a busy database run in a worker thread, so that windows never wait with them.
import { Worker } from 'node:worker_threads';
import type { Context } from '../commands/define';
import { MullionError, messageOf, type ErrorBody } from '../shared/errors';
import { entryFile } from '../shared/install';

/** A stream's items are pulled one by one, so nothing queues up for a slow reader. */
export type ToWorker = { call: number } & (
  | ({ type: 'run'; command: string; input: unknown } & Pick<Context, 'caller' | 'pane'>)
  | { type: 'next' }
  | { type: 'abort' }
);
export type FromWorker = { call: number } & (
  { value: unknown } | { stream: 'open' | 'end' } | { error: ErrorBody }
);

export class CommandWorker {
  private worker: Worker | undefined;
  private readonly waiting = new Map<number, (answer: FromWorker) => void>();
  private calls = 0;

  async run(command: string, input: unknown, { caller, pane, signal }: Context): Promise<unknown> {
    const call = ++this.calls;
    const end = (): void => {
      signal.removeEventListener('abort', end);
      this.worker?.postMessage({ call, type: 'abort' } satisfies ToWorker);
    };
    signal.throwIfAborted();
    signal.addEventListener('abort', end);
    let answer: FromWorker | undefined;
    try {
      answer = await this.ask({ call, type: 'run', command, input, caller, pane });
      return 'value' in answer ? answer.value : this.items(call, end);
    } finally {
      if (!answer || 'value' in answer) signal.removeEventListener('abort', end);
    }
  }

  private async *items(call: number, end: () => void): AsyncGenerator<unknown> {
    try {
      for (;;) {
        const answer = await this.ask({ call, type: 'next' });
        if (!('value' in answer)) return;
        yield answer.value;
      }
    } finally {
      end();
    }
  }

  private async ask(request: ToWorker): Promise<FromWorker> {
    const answer = await new Promise<FromWorker>((resolve) => {
      this.waiting.set(request.call, resolve);
      (this.worker ??= this.start()).postMessage(request);
    });
    this.waiting.delete(request.call);
    if ('error' in answer) throw new MullionError(answer.error.code, answer.error.message);
    return answer;
  }

  private start(): Worker {
    return new Worker(entryFile('worker'))
      .on('message', (answer: FromWorker) => this.waiting.get(answer.call)?.(answer))
      .on('error', (cause) => {
        this.worker = undefined;
        const error = { code: 'internal', message: messageOf(cause) };
        for (const [call, answer] of this.waiting) answer({ call, error });
      });
  }
}
