import { isResult } from '../../shared/program-status';
import { needOf } from '../pane-state';
import {
  find,
  focusedPane,
  focusedWindowBelongsToTask,
  paneOf,
  tabOf,
  terminalTabOf,
  windowOfTab,
  windowInFrame,
  windowOf,
} from '../queries';
import type { Attention, FrameId, Pane, PaneId, State, TabId, TaskId, WindowId } from '../state';
import { panesOfTask } from '../task-status';
import { emit, log, scheduleObservation, type Step } from '../step';
import { requestFocus } from './tab-membership';

/** Who asks to move focus: the operator, the program in a pane, or nobody. */
export type FocusRequest = 'operator' | { pane: PaneId } | null;

/** A pane may move focus only while its own task has it. Otherwise its tab is marked for attention. */
export function grantFocusOrFlag(step: Step, focusRequest: FocusRequest): boolean {
  if (focusRequest === null || focusRequest === 'operator') return focusRequest === 'operator';
  const requester = find(step.state.panes, focusRequest.pane);
  if (!requester) return false;
  if (focusedWindowBelongsToTask(step.state, terminalTabOf(step.state, requester.tab).task)) return true;
  markForAttention(step, requester, { at: step.now, message: 'Asked for focus' });
  return false;
}

export function bringToFront(step: Step, tab: TabId, pane?: PaneId): void {
  if (pane) activatePane(step.state, pane);
  const window = windowOfTab(step.state, tab);
  window.activeTab = tab;
  requestFocus(step, window);
}

export function activatePane(state: State, pane: PaneId): void {
  const tab = terminalTabOf(state, paneOf(state, pane).tab);
  if (tab.activePane !== pane) tab.zoomed = false;
  tab.activePane = pane;
}

/** A need that the keeper reports again, to an app that has restarted, keeps its place. */
function enqueue({ state }: Step, pane: Pane): void {
  const since = needOf(pane)?.since;
  if (since === undefined || since === pane.queued?.since) return;
  const places = Object.values(state.panes).map(({ queued }) => queued?.place ?? 0);
  pane.queued = { place: Math.max(...places) + 1, since };
}

/** Queues and logs a pane's new need, and notifies the operator unless they are in its task. */
export function announceNeed(step: Step, pane: Pane, { notify = true } = {}): void {
  enqueue(step, pane);
  if (focusedPane(step.state)?.id === pane.id) return;
  log(step, 'pane.attention', { pane: pane.id, tab: pane.tab });
  const { task } = terminalTabOf(step.state, pane.tab);
  if (notify && !focusedWindowBelongsToTask(step.state, task)) emit(step, { kind: 'notify', pane: pane.id });
}

/** A pane that is marked already keeps its place in the queue, and causes no second notification. */
export function markForAttention(
  step: Step,
  pane: Pane,
  { at, message }: Attention,
  { notify = true } = {},
): void {
  if (focusedPane(step.state)?.id === pane.id) return emit(step, { kind: 'clearAttention', pane: pane.id });
  const isNew = needOf(pane) === null;
  pane.attention = { at: pane.attention?.at ?? at, message };
  if (isNew) announceNeed(step, pane, { notify });
}

export function clearSeenAttention(step: Step, state: State): void {
  const { id = '', attention, programStatus: status } = focusedPane(state) ?? {};
  if (attention) {
    paneOf(step.state, id).attention = null;
    emit(step, { kind: 'clearAttention', pane: id });
  }
  if (status && isResult(status)) {
    paneOf(step.state, id).programStatus = { ...status, state: 'idle' };
    emit(step, { kind: 'markSeen', pane: id, since: status.since });
  }
}

/** Going to a task's review answers its "done". One that comes while the review is shown is still news. */
export function clearReviewedResults(step: Step, before: State, after: State): void {
  const task = reviewedTask(after);
  if (task === undefined || task === reviewedTask(before)) return;
  for (const { id, programStatus: status } of panesOfTask(after, task)) {
    if (status?.state !== 'done') continue;
    Object.assign(paneOf(step.state, id), { attention: null, programStatus: { ...status, state: 'idle' } });
    emit(step, { kind: 'clearAttention', pane: id });
    emit(step, { kind: 'markSeen', pane: id, since: status.since });
  }
}

function reviewedTask({ windows, tabs, focus }: State): TaskId | undefined {
  const tab = find(tabs, find(windows, focus.window)?.activeTab);
  return tab?.kind === 'view' ? tab.task : undefined;
}

export function setFocus(step: Step, frame: FrameId | null): void {
  const { focus } = step.state;
  const window = windowInFrame(step.state, frame)?.id ?? null;
  if (focus.window === window) return;
  focus.window = window;
  if (window) focus.recent = [window, ...focus.recent.filter((other) => other !== window)];
  log(step, 'focus.changed', { window });
}

export const focusActions = {
  focusChanged(step: Step, { frame }: { frame: FrameId | null }): void {
    setFocus(step, frame);
    scheduleObservation(step, 0);
  },

  focusWindow(step: Step, input: { window: WindowId; focusRequest: FocusRequest }): boolean {
    const window = windowOf(step.state, input.window);
    const granted = grantFocusOrFlag(step, input.focusRequest);
    if (granted) requestFocus(step, window);
    return granted;
  },

  /** Makes a tab, or a pane and its tab, the active one. `raise` makes it a jump, which also focuses its window. */
  select(
    step: Step,
    input: { tab: TabId; pane?: PaneId; focusRequest: FocusRequest; raise: boolean },
  ): boolean {
    const window = windowOfTab(step.state, tabOf(step.state, input.tab).id);
    // In the focused window, changing the active tab moves focus to another pane.
    const movesFocus = input.raise || step.state.focus.window === window.id;
    if (movesFocus && !grantFocusOrFlag(step, input.focusRequest)) return false;
    if (input.pane) activatePane(step.state, input.pane);
    window.activeTab = input.tab;
    if (input.raise) requestFocus(step, window);
    if (input.raise && input.pane) emit(step, { kind: 'scrollToEnd', pane: input.pane });
    return true;
  },
};
