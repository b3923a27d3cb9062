// This run's moves, found by comparing the windows' places after each transition with those last recorded.
import type { Drift } from '../model/drift';
import {
  merged,
  placesOf,
  samePlace,
  type Cause,
  type Move,
  type Places,
  type WindowMove,
} from '../model/moves';
import type { Monitor } from '../model/state';
import type { Transition } from '../model/store';
import { AsyncSignal } from '../shared/async-signal';
import { reasonOf, type Reason } from './move-causes';

export const MAX_MOVES = 2000;
/** A move takes in what continues it for this long, and is then logged. */
const SETTLE_MS = 1000;
/** One drag, or one held key, causes many of these. */
const CONTINUOUS: Cause[] = ['command', 'outside', 'repair'];

/** The drifts for which this transition moved, or restored, a window. */
function driftsOf({ effects }: Transition): Map<string, Drift> {
  const drifts = effects.flatMap((effect) => (effect.kind === 'drift' ? [effect.drift] : []));
  return new Map(
    drifts
      .filter(
        ({ kind, outcome }) => kind !== 'FocusDiverged' && (outcome === 'pending' || outcome === 'adopted'),
      )
      .flatMap((drift) => (drift.window === null ? [] : [[drift.window, drift] as const])),
  );
}

function differences(before: Places, after: Places, drifts: Map<string, Drift>): WindowMove[] {
  return [...new Map([...before, ...after])].flatMap(([window, { task, foreign }]) => {
    const [from, to] = [before.get(window)?.place ?? null, after.get(window)?.place ?? null];
    const drift = drifts.get(window);
    if (drift) return [{ window, task, foreign, from, to, drift: drift.id }];
    return samePlace(from, to) ? [] : [{ window, task, foreign, from, to }];
  });
}

function continues(move: Move, { cause, detail }: Reason, windows: WindowMove[]): boolean {
  const hasThem = windows.every(({ window }) => move.windows.some((each) => each.window === window));
  // The window manager's answer to a request belongs to the cause of that request.
  if (cause === 'window-manager') return hasThem;
  if (cause !== move.cause || detail !== move.detail) return false;
  return cause === 'started' || (CONTINUOUS.includes(cause) && hasThem);
}

export class MoveHistory {
  /** Oldest first. A changed move is replaced, never altered. */
  private moves: Move[] = [];
  private places: Places = new Map();
  private monitors: Monitor[] | undefined;
  private count = 0;
  private readonly unlogged = new Set<string>();
  /** Until this time the newest move may be continued. */
  private settlesAt = Infinity;
  private readonly changes = new AsyncSignal();

  constructor(
    private readonly run: string,
    private readonly limit = MAX_MOVES,
  ) {}

  add(transition: Transition, at: string, now: number): void {
    const { before, state } = transition;
    // A drag is one move, which is known when it ends.
    if (state.drag || (state === before && this.monitors)) return;
    const places = placesOf(state);
    const drifts = driftsOf(transition);
    const windows = differences(this.places, places, drifts);
    this.places = places;

    const monitorsBefore = this.monitors ?? state.monitors;
    const isChanging = Boolean(state.reconciler.monitorChange?.before);
    const monitors = (this.monitors = isChanging ? monitorsBefore : state.monitors);
    const haveChanged =
      monitors !== monitorsBefore && JSON.stringify(monitors) !== JSON.stringify(monitorsBefore);
    const record = (reason: Reason, moved: WindowMove[], more = {}): void =>
      this.record({ at, ...reason, windows: moved, monitors, ...more }, now);

    if (haveChanged) return record({ cause: 'monitors' }, windows, { monitorsBefore });
    if ([...drifts.values()].some(({ kind }) => kind === 'MonitorChanged'))
      return record({ cause: 'monitors' }, windows);
    const groups = new Map<string, { reason: Reason; moved: WindowMove[] }>();
    for (const each of windows) {
      const reason = reasonOf(transition, windows, drifts.get(each.window));
      const key = `${reason.cause} ${reason.detail}`;
      groups.set(key, { reason, moved: [...(groups.get(key)?.moved ?? []), each] });
    }
    for (const { reason, moved } of groups.values()) record(reason, moved);
  }

  all(): Move[] {
    return this.moves;
  }

  /** Returns the moves that can no longer be continued, each once. */
  takeSettled(now: number): Move[] {
    if (this.unlogged.size === 0) return [];
    const isOpen = now < this.settlesAt;
    if (!isOpen) this.settlesAt = -Infinity;
    return this.moves.slice(0, isOpen ? -1 : undefined).filter(({ id }) => this.unlogged.delete(id));
  }

  /** Returns Infinity when every move is logged. */
  nextDue(): number {
    return this.unlogged.size > 0 ? this.settlesAt : Infinity;
  }

  /** Every move, then each batch of changes. */
  async *watch(signal: AbortSignal): AsyncGenerator<{ changed: Move[]; removed: string[] }> {
    let sent: Move[] = [];
    while (!signal.aborted) {
      const { moves } = this;
      const [known, kept] = [new Set(sent), new Set(moves.map(({ id }) => id))];
      const removed = sent.map(({ id }) => id).filter((id) => !kept.has(id));
      sent = moves;
      yield { changed: moves.filter((move) => !known.has(move)), removed };
      if (sent === this.moves) await this.changes.next(signal);
    }
  }

  private record(move: Omit<Move, 'id' | 'conn_id'>, now: number): void {
    const last = this.moves.at(-1);
    if (last && now < this.settlesAt && continues(last, move, move.windows)) {
      const windows = merged(last.windows, move.windows);
      // A drag that was cancelled ends where it began.
      const isEmpty = windows.length === 0 && !last.monitorsBefore;
      this.moves = [...this.moves.slice(0, -1), ...(isEmpty ? [] : [{ ...last, windows }])];
      this.settlesAt = isEmpty ? -Infinity : now + SETTLE_MS;
      if (isEmpty) this.unlogged.delete(last.id);
    } else {
      const id = `m-${this.run}-${++this.count}`;
      this.moves = [...this.moves, { id, conn_id: this.run, ...move }];
      this.settlesAt = now + SETTLE_MS;
      this.unlogged.add(id);
      this.trim();
    }
    this.changes.notify();
  }

  /** The oldest move takes in the next, so that the places of all windows can still be worked out. */
  private trim(): void {
    const [first, second, ...rest] = this.moves;
    if (this.moves.length <= this.limit || !first || !second) return;
    this.unlogged.delete(second.id);
    this.moves = [
      { ...first, windows: merged(first.windows, second.windows), monitors: second.monitors },
      ...rest,
    ];
  }
}
