import type { Drift } from '../model/drift';
import type { Rect } from '../model/geometry';
import { AsyncSignal } from '../shared/async-signal';
import type { DriftRecord } from './entries';

export const MAX_RECORDS = 100_000;
/** A fault, its repair, and one more round of both are logged as they happen. Later repeats are paced. */
const PROMPT_LINES = 4;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;

interface IndexEntry {
  record: DriftRecord;
  revision: number;
  lines: number;
  /** The record is not logged again before this time. */
  quietUntil: number;
  loggedDefeat: boolean;
}

/** This run's drift records, with repeats folded, and the pace at which each may be logged. */
export class DriftIndex {
  /** The least recently changed first. */
  private readonly pages = new Map<string, IndexEntry>();
  private readonly unlogged = new Set<IndexEntry>();
  private readonly bell = new AsyncSignal();
  private revision = 0;

  constructor(private readonly run: string) {}

  fold(drift: Drift, at: string, monitors: Rect[]): void {
    const { id, ...facts } = drift;
    const earlier = this.pages.get(id);
    const record = { at: earlier?.record.at ?? at, ...facts, id, lastAt: at, conn_id: this.run, monitors };
    const page = earlier ?? { record, revision: 0, lines: 0, quietUntil: 0, loggedDefeat: false };
    Object.assign(page, { record, revision: ++this.revision });
    this.pages.delete(id);
    this.pages.set(id, page);
    if (this.pages.size > MAX_RECORDS) this.pages.delete(this.pages.keys().next().value as string);
    if (drift.outcome === 'gave-up' && !page.loggedDefeat)
      Object.assign(page, { quietUntil: 0, loggedDefeat: true });
    this.unlogged.add(page);
    this.bell.notify();
  }

  /** The changed records whose turn to be logged has come. */
  takeDue(now: number): DriftRecord[] {
    const due = [...this.unlogged].filter((page) => page.quietUntil <= now);
    for (const page of due) {
      this.unlogged.delete(page);
      const paced = ++page.lines - PROMPT_LINES;
      if (paced >= 0) page.quietUntil = now + Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** paced);
    }
    return due.map((page) => page.record);
  }

  /** Infinity when nothing waits. */
  nextDue(): number {
    return Math.min(...Array.from(this.unlogged, (page) => page.quietUntil));
  }

  changedSince(revision: number): DriftRecord[] {
    return [...this.pages.values()].filter((page) => page.revision > revision).map((page) => page.record);
  }

  /** Every record, then each batch of changes. A slow reader gets only the latest form of a record. */
  async *watch(signal: AbortSignal): AsyncGenerator<DriftRecord[]> {
    let seen = -1;
    while (!signal.aborted) {
      const changed = this.changedSince(seen);
      seen = this.revision;
      yield changed;
      if (seen === this.revision) await this.bell.next(signal);
    }
  }
}
