import { setTimeout as sleep } from 'node:timers/promises';
import { AsyncSignal } from '../../shared/async-signal';

const SHORTEST_GAP_MS = 50;

/** Gives `look`'s answer, and again whenever it differs after a call of `wake`. */
export class ChangeStream {
  private readonly bell = new AsyncSignal();
  private woken = false;

  readonly wake = (): void => {
    this.woken = true;
    this.bell.notify();
  };

  async *follow<Seen>(look: () => Seen | Promise<Seen>, signal: AbortSignal): AsyncGenerator<Seen> {
    for (let last = ''; !signal.aborted; await sleep(SHORTEST_GAP_MS)) {
      this.woken = false;
      const seen = await look();
      const text = JSON.stringify(seen);
      if (text !== last) yield seen;
      last = text;
      if (!this.woken) await this.bell.next(signal);
    }
  }
}
