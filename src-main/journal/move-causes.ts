// Says why a window moved, from the action and its effects. No action has to name a cause for itself.
import type { Drift, DriftKind } from '../model/drift';
import type { Cause, Move, WindowMove } from '../model/moves';
import type { ActionKind } from '../model/reduce';
import type { Transition } from '../model/store';

export type Reason = Pick<Move, 'cause' | 'detail'>;

const CAUSE_OF_ACTION: Partial<Record<ActionKind, Cause>> = {
  moveWindow: 'command',
  maximiseWindow: 'command',
  applyLayout: 'layout',
  spreadTasks: 'spread',
  undoArrangement: 'undo',
  putBack: 'put-back',
  rendererLost: 'renderer',
  gatherTask: 'tabs',
  tearOff: 'tabs',
  moveTab: 'tabs',
  joinTab: 'tabs',
  movePane: 'tabs',
  breakOutPane: 'tabs',
  tearOffPane: 'tabs',
};

/** Not the kinds' own names, so that a grep of the log for a kind finds only its drift lines. */
const REPAIRS: Partial<Record<DriftKind, string>> = {
  BoundsDiverged: 'moved',
  OffMonitor: 'out-of-reach',
  Unmapped: 'hidden',
  OrphanDestroy: 'destroyed',
  HiddenSinceOpen: 'not-shown',
  HwndWithoutBrowser: 'empty',
  PoolStale: 'spare',
};

function logged({ effects }: Transition, type: string): Record<string, unknown> | undefined {
  return effects.flatMap((effect) =>
    effect.kind === 'log' && effect.event.type === type ? [effect.event] : [],
  )[0];
}

function reasonOfDrift({ kind, outcome, observed }: Drift): Reason {
  if (outcome !== 'adopted') return { cause: 'repair', detail: REPAIRS[kind] };
  return { cause: observed.state === 'moved' ? 'outside' : 'window-manager' };
}

/** `all` is everything that the transition moved, and `drift` is this window's. */
export function reasonOf(transition: Transition, all: WindowMove[], drift: Drift | undefined): Reason {
  const { action, before } = transition;
  const arranged = logged(transition, 'windows.arranged');
  const cause = CAUSE_OF_ACTION[action.kind];
  if (before.phase === 'starting' && action.kind !== 'observed') return { cause: 'started' };
  if (cause) return { cause };
  if (before.drag) return { cause: 'tabs' };
  if (action.kind === 'sendWindow') return { cause: 'sent', detail: action.to };
  if (arranged) return { cause: arranged.spread ? 'spread' : 'arranged', detail: String(arranged.shape) };
  if (drift) return reasonOfDrift(drift);
  const [added, removed] = [all.find(({ from }) => !from), all.find(({ to }) => !to)];
  if (added) return { cause: added.foreign ? 'attached' : 'opened' };
  if (removed) return { cause: removed.foreign ? 'detached' : 'closed' };
  if (logged(transition, 'windows.retiled')) return { cause: 'retiled' };
  return { cause: action.kind === 'observed' ? 'outside' : 'command' };
}
