import type { Drift } from '../model/drift';
import type { Action } from '../model/reduce';
import type { State } from '../model/state';
import type { Transition } from '../model/store';

/** Two segments are kept, so a recording always covers at least one whole segment. */
const SEGMENT_CHARACTERS = 2_000_000;

interface RecordedAction {
  now: number;
  action: Action;
}

export interface RecordedSession {
  start: State;
  actions: RecordedAction[];
  /** What the actions led to, each drift in its last form. */
  drifts: Drift[];
}

interface Segment {
  start: State;
  /** Stored as JSON, which is immutable and has a known size. */
  actions: string[];
  characters: number;
  drifts: Map<string, Drift>;
}

/** A starting state and the actions since, bounded in memory. */
export class Recording {
  private segments: Segment[] = [];
  private lastIdleSweep: Transition | null = null;

  constructor(private readonly segmentCharacters = SEGMENT_CHARACTERS) {}

  add(transition: Transition): void {
    // Idle sweeps must not push an older fault out, so only the last of a series is kept.
    if (isIdleSweep(transition)) {
      this.lastIdleSweep = transition;
      return;
    }
    if (transition.state === transition.before && transition.effects.length === 0) return;
    if (this.lastIdleSweep) this.append(this.lastIdleSweep);
    this.lastIdleSweep = null;
    this.append(transition);
  }

  private append({ before, action, now, effects }: Transition): void {
    let segment = this.segments.at(-1);
    if (!segment || segment.characters >= this.segmentCharacters) {
      segment = { start: before, actions: [], characters: 0, drifts: new Map() };
      this.segments = [...this.segments.slice(-1), segment];
    }
    const text = JSON.stringify({ now, action });
    segment.actions.push(text);
    segment.characters += text.length;
    for (const effect of effects)
      if (effect.kind === 'drift') segment.drifts.set(effect.drift.id, effect.drift);
  }

  /** `current` is used as the starting state while nothing has been recorded. */
  snapshot(current: State): RecordedSession {
    return {
      start: this.segments[0]?.start ?? current,
      actions: this.segments.flatMap((segment) =>
        segment.actions.map((text) => JSON.parse(text) as RecordedAction),
      ),
      drifts: [...new Map(this.segments.flatMap((segment) => [...segment.drifts])).values()],
    };
  }
}

function isIdleSweep({ action, before, state, patches, effects }: Transition): boolean {
  return (
    action.kind === 'observed' &&
    state !== before &&
    effects.every(({ kind }) => kind === 'observe') &&
    patches.every(
      ({ path }) =>
        (path[0] === 'reconciler' && (path[1] === 'observedAt' || path[1] === 'stacking')) ||
        // Titles change all day, and each observation holds all of them.
        (path[0] === 'foreign' && path[1] === 'windows'),
    ) &&
    before.reconciler.stacking.join() === state.reconciler.stacking.join()
  );
}
