// Turns what the model did into the log, the event ring, the drift records, the moves and the recording.
import { randomBytes } from 'node:crypto';
import type { LogEvent } from '../model/effects';
import type { Move } from '../model/moves';
import type { State } from '../model/state';
import type { Transition } from '../model/store';
import type { Paths } from '../shared/paths';
import { loadCursor, saveCursor } from './cursor-file';
import { DriftIndex } from './drift-index';
import { driftEvent } from './drift-line';
import type { DriftRecord, JournalEntry, Gap } from './entries';
import { earlierDrifts, earlierMoves, linesBetween } from './history';
import { inspectTail, type LogLine } from './log-reader';
import { LogWriter, logFile } from './log-writer';
import { MoveHistory } from './move-history';
import { moveEvent } from './move-line';
import { Recording, type RecordedSession } from './recording';
import { Ring, type ReadOptions } from './ring';

/** Longer than a tear-off takes, so that writing its events does not delay it. */
const WRITE_DELAY_MS = 60;
const RETRY_MS = 2000;
/** The coordination database stores these. Logging them would let busy agents rotate drift out of the log. */
const NOT_LOGGED = /^(coordination|message|identity)\./;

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
  private readonly drifts = new DriftIndex(this.run);
  private readonly moves = new MoveHistory(this.run);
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

  events(options: ReadOptions): AsyncGenerator<JournalEntry | Gap> {
    this.flush();
    return this.ring.read(options);
  }

  /** The events between two ISO times, from the log when the ring does not reach back that far. */
  async eventsBetween(from: string, to: string): Promise<LogLine[]> {
    this.flush();
    const entries = this.ring.entries().filter(({ at }) => at <= to);
    const recent = entries.filter(({ at }) => at >= from);
    const logged = recent.length < entries.length ? [] : await linesBetween(this.file, from, to);
    const older = logged.filter(({ cursor }) => !recent.some((entry) => entry.cursor === cursor));
    // A move is logged a second after it ends, with the time of its start.
    return [...older, ...recent].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  }

  /** This run's records, oldest first. */
  ownDrifts(): DriftRecord[] {
    this.flush();
    return this.drifts.changedSince(0).sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  }

  earlierDrifts(): Promise<DriftRecord[]> {
    return earlierDrifts(this.file, this.run);
  }

  watchDrifts(signal: AbortSignal): AsyncGenerator<DriftRecord[]> {
    return this.drifts.watch(signal);
  }

  /** This run's moves, oldest first. */
  ownMoves(): Move[] {
    this.flush();
    return this.moves.all();
  }

  earlierMoves(): Promise<Move[]> {
    return earlierMoves(this.file, this.run);
  }

  watchMoves(signal: AbortSignal): ReturnType<MoveHistory['watch']> {
    return this.moves.watch(signal);
  }

  snapshot(current: State): RecordedSession {
    this.flush();
    return this.recording.snapshot(current);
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
      else this.process(at, item.transition, now);
    }
    this.publishDueDrifts(now);
    for (const move of this.moves.takeSettled(now)) this.publish(move.at, moveEvent(move));
    if (this.savedCursor !== this.ring.newest) saveCursor(this.paths, (this.savedCursor = this.ring.newest));
    const isWritten = this.writer.flush();
    // Reporting a problem dispatches an action, which has then scheduled the next flush.
    const dueAt = Math.min(this.drifts.nextDue(), this.moves.nextDue());
    if (this.queue.length === 0) this.flushIn(Math.min(dueAt - now, isWritten ? Infinity : RETRY_MS));
  }

  private process(at: string, transition: Transition, now: number): void {
    this.recording.add(transition);
    this.moves.add(transition, at, now);
    for (const effect of transition.effects) {
      if (effect.kind === 'log') this.publish(at, effect.event);
      if (effect.kind !== 'drift') continue;
      const monitors = transition.state.monitors.map(({ bounds }) => bounds);
      this.drifts.merge(effect.drift, at, monitors);
      this.publishDueDrifts(now);
    }
  }

  private publishDueDrifts(now: number): void {
    for (const record of this.drifts.takeDue(now)) this.publish(record.lastAt, driftEvent(record));
  }

  private publish(at: string, event: LogEvent): void {
    const stamp = { at, cursor: this.ring.newest + 1, conn_id: this.run };
    // The stamp comes first in the line, and overrides an event's fields of the same names.
    const entry: JournalEntry = Object.assign({ ...stamp }, event, stamp);
    this.ring.push(entry);
    if (!NOT_LOGGED.test(event.type)) this.writer.add(entry);
  }
}
