import { grantFocusOrFlag, type FocusRequest } from '../actions/focus';
import { rememberPlacement } from '../actions/placing';
import type { Rect } from '../geometry';
import { withinReach } from '../monitors';
import { find, ownerOf, taskOf } from '../queries';
import type { State, TaskId } from '../state';
import { emit, generateId, log, randomInt, refuse, scheduleObservation, type Step } from '../step';
import { describeMonitors, leaveTiling, moveAttached } from './placing';
import {
  attachedWindows,
  attachmentOf,
  foreignWindowOf,
  shownAttached,
  taskOfFocusedAttached,
} from './queries';
import type { Attached } from './state';

const MAX_MARK = 2 ** 31 - 1;

function requiredAttachment({ state }: Step, nativeId: number): Attached {
  return (
    attachmentOf(state, nativeId) ??
    refuse('not-attached', `Window ${nativeId} is not attached to a task, so Mullion leaves it alone.`)
  );
}

export function forget(step: Step, { id, task, nativeId }: Attached, reason: string): void {
  delete step.state.foreign.attached[id];
  log(step, 'window.detached', { window: id, nativeId, task, reason });
}

function detach(step: Step, attached: Attached, reason: string): void {
  emit(step, { kind: 'markForeign', nativeId: attached.nativeId, mark: 0 });
  forget(step, attached, reason);
}

function withdrawOffer({ state: { foreign } }: Step, nativeId: number): void {
  if (foreign.offers.some((offer) => offer.nativeId === nativeId))
    foreign.offers = foreign.offers.filter((offer) => offer.nativeId !== nativeId);
}

export const foreignActions = {
  /** A window that is attached already changes its task. Returns the attachment's id. */
  attachWindow(step: Step, { nativeId, task }: { nativeId: number; task: TaskId }): string {
    const { state } = step;
    const { bounds, maximised } = foreignWindowOf(state, nativeId);
    taskOf(state, task);
    withdrawOffer(step, nativeId);
    let attached = attachmentOf(state, nativeId);
    if (!attached) {
      const [id, mark] = [generateId(step, 'x', state.foreign.attached), 1 + randomInt(step, MAX_MARK)];
      attached = {
        ...{ id, nativeId, mark, task, maximised, markedAt: step.now, request: null },
        ...{ bounds: { ...bounds }, placements: [], placedOn: describeMonitors(state.monitors) },
      };
      rememberPlacement(state, attached);
      state.foreign.attached[id] = attached;
      emit(step, { kind: 'markForeign', nativeId, mark });
      scheduleObservation(step, 0);
    }
    attached.task = task;
    log(step, 'window.attached', { window: attached.id, nativeId, task });
    return attached.id;
  },

  detachWindow(step: Step, { nativeId }: { nativeId: number }): void {
    detach(step, requiredAttachment(step, nativeId), 'asked');
  },

  /** Asks the operator whether a window is the one that was opened for a task. With null, the answer is no. */
  offerWindow(step: Step, { nativeId, task }: { nativeId: number; task: TaskId | null }): void {
    const { state } = step;
    withdrawOffer(step, nativeId);
    if (task === null || attachmentOf(state, nativeId)?.task === task) return;
    state.foreign.offers.push({
      nativeId,
      pid: foreignWindowOf(state, nativeId).pid,
      task: taskOf(state, task).id,
    });
  },

  moveAttachedWindow(step: Step, { nativeId, bounds }: { nativeId: number; bounds: Partial<Rect> }): void {
    const attached = requiredAttachment(step, nativeId);
    const { x = attached.bounds.x, y = attached.bounds.y } = bounds;
    const { width = attached.bounds.width, height = attached.bounds.height } = bounds;
    leaveTiling(step.state, attached);
    moveAttached(step, attached, withinReach(step.state.monitors, { x, y, width, height }));
  },

  focusForeignWindow(step: Step, input: { nativeId: number; focusRequest: FocusRequest }): boolean {
    const { nativeId } = foreignWindowOf(step.state, input.nativeId);
    const granted = grantFocusOrFlag(step, input.focusRequest);
    if (granted) emit(step, { kind: 'focusForeign', nativeId });
    return granted;
  },
};

export function detachFromRemovedTasks(step: Step, before: State, after: State): void {
  if (before.tasks === after.tasks) return;
  for (const attached of attachedWindows(after))
    if (!(attached.task in after.tasks)) detach(step, attached, 'task removed');
  for (const { task, nativeId } of after.foreign.offers)
    if (!(task in after.tasks)) withdrawOffer(step, nativeId);
}

function focusedTask(state: State): TaskId | undefined {
  const window = find(state.windows, state.focus.window);
  const owner = window && ownerOf(state, window);
  return owner?.kind === 'task' ? owner.task : taskOfFocusedAttached(state);
}

/** When focus enters a task, its attached windows come forward, in their order, behind the focused window. */
export function raiseWithTask(step: Step, before: State, after: State): void {
  const window = find(after.windows, after.focus.window);
  if (!window || after.drag || attachedWindows(after).length === 0) return;
  const task = focusedTask(after);
  if (task === focusedTask(before)) return;
  const depth = ({ nativeId }: Attached): number => after.foreign.order.indexOf(nativeId);
  const own = shownAttached(after).filter((attached) => attached.task === task);
  for (const { nativeId, mark } of own.sort((a, b) => depth(b) - depth(a)))
    emit(step, { kind: 'raiseForeign', nativeId, mark });
  if (own.length > 0) emit(step, { kind: 'raiseFrame', frame: window.frame });
}
