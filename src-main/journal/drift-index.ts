import type { Drift } from '../model/drift';
import type { Rect } from '../model/geometry';
import { AsyncSignal } from '../shared/async-signal';
import type { DriftRecord } from './entries';

export const MAX_RECORDS = 100_000;
/** A fault, its repair, and one more round of both are logged at once. Later repeats are throttled. */
const UNTHROTTLED_LINES = 4;
const FIRST_DELAY_MS = 1000;
const MAX_DELAY_MS = 60_000;

interface IndexEntry {
  record: DriftRecord;
  revision: number;
  lines: number;
  /** The record is not logged again before this time. */
  dueAt: number;
  loggedGiveUp: boolean;
}

/** This run's drift records, with repeats merged, and when each may next be logged. */
export class DriftIndex {
  /** The least recently changed first. */
  private readonly entries = new Map<string, IndexEntry>();
  private readonly unlogged = new Set<IndexEntry>();
  private readonly changes = new AsyncSignal();
  private revision = 0;

  constructor(private readonly run: string) {}

  merge(drift: Drift, at: string, monitors: Rect[]): void {
    const { id, ...fields } = drift;
    const earlier = this.entries.get(id);
    const record = { at: earlier?.record.at ?? at, ...fields, id, lastAt: at, conn_id: this.run, monitors };
    const entry = earlier ?? { record, revision: 0, lines: 0, dueAt: 0, loggedGiveUp: false };
    Object.assign(entry, { record, revision: ++this.revision });
    this.entries.delete(id);
    this.entries.set(id, entry);
    if (this.entries.size > MAX_RECORDS) this.entries.delete(this.entries.keys().next().value as string);
    if (drift.outcome === 'gave-up' && !entry.loggedGiveUp)
      Object.assign(entry, { dueAt: 0, loggedGiveUp: true });
    this.unlogged.add(entry);
    this.changes.notify();
  }

  /** Returns the changed records that are due to be logged. */
  takeDue(now: number): DriftRecord[] {
    const due = [...this.unlogged].filter((entry) => entry.dueAt <= now);
    for (const entry of due) {
      this.unlogged.delete(entry);
      const throttled = ++entry.lines - UNTHROTTLED_LINES;
      if (throttled >= 0) entry.dueAt = now + Math.min(MAX_DELAY_MS, FIRST_DELAY_MS * 2 ** throttled);
    }
    return due.map((entry) => entry.record);
  }

  /** Returns Infinity when every record is logged. */
  nextDue(): number {
    return Math.min(...Array.from(this.unlogged, (entry) => entry.dueAt));
  }

  changedSince(revision: number): DriftRecord[] {
    return [...this.entries.values()]
      .filter((entry) => entry.revision > revision)
      .map((entry) => entry.record);
  }

  /** Every record, then each batch of changes. A slow reader gets only the latest form of a record. */
  async *watch(signal: AbortSignal): AsyncGenerator<DriftRecord[]> {
    let revision = -1;
    while (!signal.aborted) {
      const changed = this.changedSince(revision);
      revision = this.revision;
      yield changed;
      if (revision === this.revision) await this.changes.next(signal);
    }
  }
}
