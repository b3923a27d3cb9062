import type { Drift } from '../model/drift';
import type { Action } from '../model/reduce';
import type { State } from '../model/state';
import type { Transition } from '../model/store';

/** Two reels are kept, so a recording always reaches back at least one whole reel. */
const REEL_CHARACTERS = 2_000_000;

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
  /** As JSON, whose size is known and which nothing can change later. */
  actions: string[];
  characters: number;
  drifts: Map<string, Drift>;
}

/** A starting state and the actions since, bounded in memory. */
export class Recording {
  private reels: Segment[] = [];
  private lastIdleSweep: Transition | null = null;

  constructor(private readonly reelCharacters = REEL_CHARACTERS) {}

  add(transition: Transition): void {
    // A quiet night of sweeps must not push yesterday's fault out. The last of them stands for them all.
    if (isIdleSweep(transition)) {
      this.lastIdleSweep = transition;
      return;
    }
    if (transition.state === transition.before && transition.effects.length === 0) return;
    if (this.lastIdleSweep) this.keep(this.lastIdleSweep);
    this.lastIdleSweep = null;
    this.keep(transition);
  }

  private keep({ before, action, now, effects }: Transition): void {
    let reel = this.reels.at(-1);
    if (!reel || reel.characters >= this.reelCharacters) {
      reel = { start: before, actions: [], characters: 0, drifts: new Map() };
      this.reels = [...this.reels.slice(-1), reel];
    }
    const text = JSON.stringify({ now, action });
    reel.actions.push(text);
    reel.characters += text.length;
    for (const effect of effects) if (effect.kind === 'drift') reel.drifts.set(effect.drift.id, effect.drift);
  }

  /** `present` is the start of a recording that holds nothing yet. */
  take(present: State): RecordedSession {
    return {
      start: this.reels[0]?.start ?? present,
      actions: this.reels.flatMap((reel) => reel.actions.map((text) => JSON.parse(text) as RecordedAction)),
      drifts: [...new Map(this.reels.flatMap((reel) => [...reel.drifts])).values()],
    };
  }
}

function isIdleSweep({ action, before, state, patches, effects }: Transition): boolean {
  return (
    action.kind === 'observed' &&
    state !== before &&
    effects.every(({ kind }) => kind === 'observe') &&
    patches.every(
      ({ path }) => path[0] === 'reconciler' && (path[1] === 'observedAt' || path[1] === 'stacking'),
    ) &&
    before.reconciler.stacking.join() === state.reconciler.stacking.join()
  );
}
