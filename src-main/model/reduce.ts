import { enablePatches, produceWithPatches, type Patch } from 'immer';
import { arrangeActions } from './actions/arrange';
import { dropStaleDrag } from './actions/drag';
import { dragActions } from './actions/drag-gestures';
import { exitActions } from './actions/exits';
import { clearReviewedResults, clearSeenAttention, focusActions } from './actions/focus';
import { frameActions, scheduleRefill } from './actions/frames';
import { interruptionActions, reportKeeperDeath } from './actions/interruptions';
import { layoutActions } from './actions/layouts';
import { paneMoveActions } from './actions/pane-moves';
import { paneActions } from './actions/panes';
import { sessionActions } from './actions/session';
import { tabActions } from './actions/tabs';
import { taskActions } from './actions/tasks';
import { floatMovedWindows, retile, tilingActions } from './actions/tiling';
import { closeBlurredOverlay, quit, revealActiveTabs, windowActions } from './actions/windows';
import type { Effect } from './effects';
import { detachFromRemovedTasks, foreignActions, raiseWithTask } from './foreign/actions';
import { recentWindows } from './queries';
import { noteUsedTab } from './recency';
import { reconcileActions } from './reconcile/observe';
import { updateRecoveryInfo } from './recovery-info';
import type { State } from './state';
import type { Step } from './step';

enablePatches();

const handlers = {
  ...sessionActions,
  ...windowActions,
  ...frameActions,
  ...tabActions,
  ...paneActions,
  ...paneMoveActions,
  ...exitActions,
  ...interruptionActions,
  ...taskActions,
  ...dragActions,
  ...focusActions,
  ...arrangeActions,
  ...tilingActions,
  ...layoutActions,
  ...foreignActions,
  ...reconcileActions,
};

type Handlers = typeof handlers;
export type ActionKind = keyof Handlers;
export type ActionOf<Kind extends ActionKind> = { kind: Kind } & (Parameters<Handlers[Kind]> extends [
  Step,
  infer Input,
]
  ? Input
  : unknown);
export type Action = { [Kind in ActionKind]: ActionOf<Kind> }[ActionKind];
export type ReplyTo<Kind extends ActionKind> = ReturnType<Handlers[Kind]>;

export interface ReduceResult<Reply> {
  state: State;
  effects: Effect[];
  /** From the old state to the new, for the renderer's mirror. */
  patches: Patch[];
  reply: Reply;
}

export const ACTION_KINDS = Object.keys(handlers);

/** Rules that hold after every action, whichever it was. Each reads plain state, which is much faster than a draft. */
const AFTER_EACH_ACTION: ((step: Step, before: State, after: State, action: Action) => void)[] = [
  (step, _, after) => dropStaleDrag(step, after),
  closeBlurredOverlay,
  (step, _, after) => clearSeenAttention(step, after),
  clearReviewedResults,
  reportKeeperDeath,
  detachFromRemovedTasks,
  floatMovedWindows,
  retile,
  revealActiveTabs,
  raiseWithTask,
  noteUsedTab,
  updateRecoveryInfo,
  (step, _, after) => after.phase === 'running' && recentWindows(after).length === 0 && quit(step),
  (step, _, after) => scheduleRefill(step, after),
];

/** Pure: the time arrives as `now`, and effects leave as data. A refusal throws a MullionError and changes nothing. */
export function reduce<A extends Action>(
  before: State,
  action: A,
  now: number,
): ReduceResult<ReplyTo<A['kind']>> {
  const handle = handlers as Record<ActionKind, (step: Step, input: Action) => unknown>;
  const result = {
    state: before,
    effects: [],
    patches: [] as Patch[],
    reply: undefined as ReplyTo<A['kind']>,
  };
  const apply = (change: (step: Step) => void): void => {
    const [state, patches] = produceWithPatches(result.state, (draft) => {
      change({ state: draft, now, effects: result.effects });
    });
    result.state = state;
    result.patches.push(...patches);
  };
  apply((step) => (result.reply = handle[action.kind](step, action) as ReplyTo<A['kind']>));
  if (result.state === before) return result;
  for (const rule of AFTER_EACH_ACTION) apply((step) => rule(step, before, result.state, action));
  return result;
}
