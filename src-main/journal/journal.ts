// Turns what the model did into the log, the event ring, the drift records and the recording.
import { randomBytes } from 'node:crypto';
import type { LogEvent } from '../model/effects';
import type { State } from '../model/state';
import type { Transition } from '../model/store';
import type { Paths } from '../shared/paths';
import { loadCursor, saveCursor } from './cursor-file';
import { DriftIndex } from './drift-index';
import { driftEvent } from './drift-line';
import type { DriftRecord, JournalEntry, Gap } from './entries';
import { earlierDrifts, linesBetween } from './history';
import { inspectTail, type LogLine } from './log-reader';
import { LogWriter, logFile } from './log-writer';
import { Recording, type RecordedSession } from './recording';
import { Ring, type Reading } from './ring';

/** Longer than a tear-off takes, so that one never waits for a write of its own making. */
const WRITE_DELAY_MS = 60;
const RETRY_MS = 2000;
/** The coordination database has these. Busy agents would rotate the drift out of the log with them. */
const KEPT_ELSEWHERE = /^(coordination|message|identity)\./;

interface JournalOptions {
  paths: Paths;
  /** Called when the log stops being writable, and with null when it recovers. Never from inside `record`. */
  onProblem(this: void, message: string | null): void;
}

export class Journal {
  /** The `conn_id` of this run of the app. */
  readonly run = randomBytes(4).toString('hex');
  readonly file: string;
  /** The last run left half a line at the end of the log. */
  readonly foundTornLine: boolean;

  private readonly paths: Paths;
  private readonly writer: LogWriter;
  private readonly ring: Ring;
  private readonly book = new DriftIndex(this.run);
  private readonly recording = new Recording();
  private queue: ({ time: number } & ({ transition: Transition } | { event: LogEvent }))[] = [];
  private timer: NodeJS.Timeout | undefined;
  private savedCursor: number;
  private closed = false;

  constructor({ paths, onProblem }: JournalOptions) {
    this.paths = paths;
    this.file = logFile(paths);
    this.writer = new LogWriter(this.file, (message) => this.closed || onProblem(message));
    const tail = inspectTail(this.file);
    this.savedCursor = Math.max(tail.cursor, loadCursor(paths));
    this.ring = new Ring(this.savedCursor);
    this.foundTornLine = tail.isTorn;
    if (tail.isTorn) this.note({ type: 'log.torn-line', severity: 'warn', action: 'skipped it' });
  }

  /** Runs after every dispatch, so it only queues. Transitions must come in the order they were reduced. */
  record(transition: Transition): void {
    this.enqueue({ time: Date.now(), transition });
  }

  /** For an event from outside the reducer. */
  note(event: LogEvent): void {
    this.enqueue({ time: Date.now(), event });
  }

  close(): void {
    this.closed = true;
    this.flush(Infinity);
  }

  events(reading: Reading): AsyncGenerator<JournalEntry | Gap> {
    this.flush();
    return this.ring.read(reading);
  }

  /** The events between two ISO times, from the log when the ring does not reach back that far. */
  async eventsBetween(from: string, to: string): Promise<LogLine[]> {
    this.flush();
    const held = this.ring.held().filter(({ at }) => at <= to);
    const recent = held.filter(({ at }) => at >= from);
    if (recent.length < held.length) return recent;
    const logged = await linesBetween(this.file, from, to);
    return [...logged.filter(({ cursor }) => !recent.some((entry) => entry.cursor === cursor)), ...recent];
  }

  /** This run's records, oldest first. */
  ownDrifts(): DriftRecord[] {
    this.flush();
    return this.book.changedSince(0).sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  }

  earlierDrifts(): Promise<DriftRecord[]> {
    return earlierDrifts(this.file, this.run);
  }

  watchDrifts(signal: AbortSignal): AsyncGenerator<DriftRecord[]> {
    return this.book.watch(signal);
  }

  take(present: State): RecordedSession {
    this.flush();
    return this.recording.take(present);
  }

  private enqueue(item: Journal['queue'][number]): void {
    if (!this.closed && this.queue.push(item) === 1) this.flushIn(WRITE_DELAY_MS);
  }

  private flushIn(delayMs: number): void {
    clearTimeout(this.timer);
    if (!this.closed && delayMs < Infinity) this.timer = setTimeout(() => this.flush(), delayMs).unref();
  }

  private flush(now = performance.now()): void {
    for (const item of this.queue.splice(0)) {
      const at = new Date(item.time).toISOString();
      if ('event' in item) this.publish(at, item.event);
      else this.digest(at, item.transition, now);
    }
    this.publishDueDrifts(now);
    if (this.savedCursor !== this.ring.newest) saveCursor(this.paths, (this.savedCursor = this.ring.newest));
    const isWritten = this.writer.flush();
    // Reporting a problem dispatches an action, whose own flush is then on its way.
    if (this.queue.length === 0)
      this.flushIn(Math.min(this.book.nextDue() - now, isWritten ? Infinity : RETRY_MS));
  }

  private digest(at: string, transition: Transition, now: number): void {
    this.recording.add(transition);
    for (const effect of transition.effects) {
      if (effect.kind === 'log') this.publish(at, effect.event);
      if (effect.kind !== 'drift') continue;
      const monitors = transition.state.monitors.map(({ bounds }) => bounds);
      this.book.fold(effect.drift, at, monitors);
      this.publishDueDrifts(now);
    }
  }

  private publishDueDrifts(now: number): void {
    for (const record of this.book.takeDue(now)) this.publish(record.lastAt, driftEvent(record));
  }

  private publish(at: string, event: LogEvent): void {
    const stamp = { at, cursor: this.ring.newest + 1, conn_id: this.run };
    // The stamp opens the line, and wins over an event's fields of the same names.
    const entry: JournalEntry = Object.assign({ ...stamp }, event, stamp);
    this.ring.push(entry);
    if (!KEPT_ELSEWHERE.test(event.type)) this.writer.add(entry);
  }
}
