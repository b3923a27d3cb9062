// What the journal keeps. Scripts read these shapes from the log and from commands, so fields are only ever added.
import type { Drift } from '../model/drift';
import type { LogEvent } from '../model/effects';
import type { Rect } from '../model/geometry';

/** One event: a line of the log, and an item of `mullion events`. */
export interface JournalEntry extends LogEvent {
  /** Wall-clock time, in ISO 8601. */
  at: string;
  cursor: number;
  /** Names one run of the app. */
  conn_id: string;
}

/** Replaces `count` events that left the ring before the reader reached them. */
export interface Gap {
  at: string;
  cursor: number;
  type: 'gap';
  count: number;
}

/** A drift with all its repeats merged. `at` is the first time, and `lastAt` the latest change. */
export interface DriftRecord extends Drift {
  at: string;
  lastAt: string;
  conn_id: string;
  /** The monitors' bounds at the time, so that the drift can be drawn after they have changed. */
  monitors: Rect[];
}
