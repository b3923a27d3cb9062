import { setTimeout as sleep } from 'node:timers/promises';
import { AsyncSignal } from '../shared/async-signal';

const MIN_INTERVAL_MS = 50;

/** Yields what `read` returns, and again whenever that has changed after a call of `wake`. */
export class ChangeStream {
  private readonly changed = new AsyncSignal();
  private woken = false;

  readonly wake = (): void => {
    this.woken = true;
    this.changed.notify();
  };

  async *follow<Value>(read: () => Value | Promise<Value>, signal: AbortSignal): AsyncGenerator<Value> {
    for (let last = ''; !signal.aborted; await sleep(MIN_INTERVAL_MS)) {
      this.woken = false;
      const value = await read();
      const text = JSON.stringify(value);
      if (text !== last) yield value;
      last = text;
      if (!this.woken) await this.changed.next(signal);
    }
  }
}
