import { MullionError } from '../shared/errors';
import { AsyncSignal } from '../shared/async-signal';
import type { JournalEntry, Gap } from './entries';

const RING_SIZE = 5000;

export interface ReadOptions {
  /** The cursor of the last event already read. Without it, reading starts at the oldest event in the ring. */
  since?: number;
  /** Without `since`, start this many events from the newest. */
  last?: number;
  follow: boolean;
  signal: AbortSignal;
}

/** The latest events. A reader holds only a cursor, so a slow one costs the writer nothing. */
export class Ring {
  private readonly slots: JournalEntry[] = [];
  private readonly pushed = new AsyncSignal();
  private latest: number;

  /** `base` is the last cursor of the run before. */
  constructor(
    private readonly base: number,
    private readonly size = RING_SIZE,
  ) {
    this.latest = base;
  }

  get newest(): number {
    return this.latest;
  }

  private get oldest(): number {
    return Math.max(this.base, this.latest - this.size) + 1;
  }

  private entryAt(cursor: number): JournalEntry {
    return this.slots[(cursor - this.base - 1) % this.size] as JournalEntry;
  }

  /** The entry's cursor must be `newest + 1`. */
  push(entry: JournalEntry): void {
    this.slots[(this.latest++ - this.base) % this.size] = entry;
    this.pushed.notify();
  }

  entries(): JournalEntry[] {
    return Array.from(this.slots, (_, index) => this.entryAt(this.oldest + index));
  }

  read({ since, last = Infinity, follow, signal }: ReadOptions): AsyncGenerator<JournalEntry | Gap> {
    since ??= Math.max(this.oldest - 1, this.latest - last);
    if (since > this.latest) {
      throw new MullionError('unknown-cursor', `Cursor ${since} is past the newest event, ${this.latest}.`);
    }
    return this.after(since, follow ? Infinity : this.latest, signal);
  }

  private async *after(cursor: number, end: number, signal: AbortSignal): AsyncGenerator<JournalEntry | Gap> {
    while (cursor < end && !signal.aborted) {
      const count = this.oldest - 1 - cursor;
      if (count > 0) yield { at: new Date().toISOString(), cursor: (cursor += count), type: 'gap', count };
      else if (cursor < this.latest) yield this.entryAt(++cursor);
      else await this.pushed.next(signal);
    }
  }
}
