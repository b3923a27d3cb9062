import {
  boundsAt,
  cellsOf,
  inReadingOrder,
  monitorShowing,
  paneToward,
  assignCells,
  shownWindows,
  spread,
  windowToward,
  type Destination,
  type Shape,
} from '../arrange';
import { sameRect, type Direction, type Rect } from '../geometry';
import { primaryMonitor, withinReach } from '../monitors';
import { find, recentWindows, tabsOfTask, taskOf, windowOfTab } from '../queries';
import type { FormerWindow, Monitor, PaneId, State, TabId, TaskId, Window, WindowId } from '../state';
import { log, refuse, type Step } from '../step';
import { cancelDrag } from './drag';
import { activatePane, bringToFront, grantFocusOrFlag, type FocusRequest } from './focus';
import { moveToNewWindow, moveTabTo, requestFocus } from './tab-membership';
import { place } from './placing';
import { ordinaryWindow } from './lifecycle';

const MAX_UNDO_STEPS = 20;

export function moveTo(step: Step, window: Window, bounds: Rect, maximised = false): void {
  if (sameRect(window.bounds, bounds) && window.maximised === maximised) return;
  window.maximised = maximised;
  place(step, window, bounds, true);
}

/** Runs a change, and records the windows that it affected so that it can be undone. Returns their ids. */
export function withUndo(step: Step, change: () => void): WindowId[] {
  const { state } = step;
  if (state.drag) refuse('being-dragged', 'A tab is being dragged. Try again when it has been dropped.');
  const before = recentWindows(state).map(({ id, bounds, maximised, pinned, activeTab, tabs }) => ({
    id,
    bounds: { ...bounds },
    maximised,
    pinned,
    activeTab,
    tabs: tabs.map((tab, index) => ({ tab, index })),
  }));
  change();
  const affected = before.flatMap((was): FormerWindow[] => {
    const now = state.windows[was.id];
    const tabs = was.tabs.filter(({ tab }) => !now?.tabs.includes(tab));
    const stayed = now && sameRect(now.bounds, was.bounds) && now.maximised === was.maximised;
    return stayed && now.pinned === was.pinned && tabs.length === 0 ? [] : [{ ...was, tabs }];
  });
  if (affected.length > 0) state.arrangements = [...state.arrangements, affected].slice(-MAX_UNDO_STEPS);
  return affected.map(({ id }) => id);
}

/** A window that was emptied opens again, if any of its tabs is left. */
function restore(step: Step, former: FormerWindow): WindowId[] {
  const { state } = step;
  const bounds = withinReach(state.monitors, { ...former.bounds });
  const tabs = former.tabs.filter(({ tab }) => tab in state.tabs);
  const window =
    state.windows[former.id] ?? (tabs[0] && moveToNewWindow(step, tabs[0].tab, { bounds, focus: false }));
  if (!window) return [];
  // Older arrangements refer to a reopened window by its former id.
  for (const older of state.arrangements.flat()) if (older.id === former.id) older.id = window.id;
  for (const { tab, index } of tabs) moveTabTo(step, tab, window, index);
  if (state.focus.window !== window.id && tabs.some(({ tab }) => tab === former.activeTab)) {
    window.activeTab = former.activeTab;
  }
  window.pinned = former.pinned;
  moveTo(step, window, bounds, former.maximised);
  return [window.id];
}

function requirePositions({ knowsPositions }: State): void {
  if (knowsPositions) return;
  refuse('unsupported', 'On native Wayland a program cannot place its windows. Set "wayland" to "xwayland".');
}

function monitorNumbered({ monitors }: State, number: number): Monitor {
  const known =
    monitors.length === 1 ? 'There is only monitor 1' : `They are 1 to ${monitors.length}, from the left`;
  return (
    inReadingOrder(monitors)[number - 1] ??
    refuse('unknown-monitor', `There is no monitor ${number}. ${known}.`)
  );
}

function tileOn(step: Step, { workArea }: Monitor, windows: Window[], shape: Shape): void {
  const cells = cellsOf(shape, windows.length, workArea);
  const mains = shape === 'main-stack' ? 1 : 0;
  const assigned = [
    ...assignCells(windows.slice(0, mains), cells.slice(0, mains)),
    ...assignCells(windows.slice(mains), cells.slice(mains)),
  ];
  for (const [window, cell] of assigned) moveTo(step, window, cell);
}

/** The focused window if one of these tabs is active in it, or else the window that has most of them. */
export function windowForTabs(state: State, tabs: TabId[], among = recentWindows(state)): Window | undefined {
  const score = (window: Window): number =>
    window.id === state.focus.window && tabs.includes(window.activeTab)
      ? Number.MAX_SAFE_INTEGER
      : window.tabs.filter((tab) => tabs.includes(tab)).length;
  return among.filter((window) => score(window) > 0).sort((a, b) => score(b) - score(a))[0];
}

export const arrangeActions = {
  /** Pinned, minimised and other desktops' windows stay as they are. Returns the windows that it tiled. */
  arrange(step: Step, input: { shape: Shape; monitor?: number | 'all'; main?: WindowId }): WindowId[] {
    const { state } = step;
    requirePositions(state);
    const main = input.main === undefined ? undefined : ordinaryWindow(step, input.main);
    const shown = shownWindows(state).sort((a, b) => Number(b === main) - Number(a === main));
    const unpinned = shown.filter((window) => !window.pinned);
    const nearest = shown[0] ? monitorShowing(state, shown[0]) : primaryMonitor(state.monitors);
    const monitor = typeof input.monitor === 'number' ? monitorNumbered(state, input.monitor) : nearest;
    const here = unpinned.filter(
      (window) => window === main || monitorShowing(state, window).id === monitor.id,
    );
    const shares = input.monitor === 'all' ? spread(state, unpinned) : new Map([[monitor, here]]);
    const moved = withUndo(step, () =>
      shares.forEach((windows, on) => tileOn(step, on, windows, input.shape)),
    );
    log(step, 'windows.arranged', { shape: input.shape, moved: moved.length });
    return [...shares.values()].flat().map(({ id }) => id);
  },

  sendWindow(step: Step, input: { window: WindowId; to: Destination }): void {
    const window = ordinaryWindow(step, input.window);
    requirePositions(step.state);
    const staysMaximised = window.maximised && input.to.endsWith('monitor');
    withUndo(step, () => moveTo(step, window, boundsAt(step.state, window, input.to), staysMaximised));
  },

  gatherTask(
    step: Step,
    input: { task: TaskId; window?: WindowId; focusRequest: FocusRequest },
  ): { window: WindowId; tabs: TabId[] } {
    const { state } = step;
    const task = taskOf(state, input.task);
    const tabs = tabsOfTask(state, task.id).map(({ id }) => id);
    const home =
      windowForTabs(state, tabs) ?? refuse('no-tabs', `Task "${task.name}" has no tabs to gather.`);
    const window = input.window === undefined ? home : ordinaryWindow(step, input.window);
    const focus = grantFocusOrFlag(step, input.focusRequest);
    withUndo(step, () => {
      for (const tab of tabs) if (windowOfTab(state, tab).id !== window.id) moveTabTo(step, tab, window);
    });
    if (focus) bringToFront(step, tabs.includes(window.activeTab) ? window.activeTab : (tabs[0] as TabId));
    return { window: window.id, tabs };
  },

  undoArrangement(step: Step): WindowId[] {
    cancelDrag(step);
    const former =
      step.state.arrangements.pop() ?? refuse('nothing-to-undo', 'There is no arrangement to undo.');
    log(step, 'windows.put-back', { moved: former.length });
    return former.flatMap((window) => restore(step, window));
  },

  /** Returns null when nothing is in that direction, or when the caller may not move focus. */
  focusToward(
    step: Step,
    input: { direction: Direction; focusRequest: FocusRequest },
  ): { window: WindowId; pane: PaneId | null } | null {
    const { state } = step;
    const from = find(state.windows, state.focus.window);
    if (!from || from.overlay || !grantFocusOrFlag(step, input.focusRequest)) return null;
    const pane = paneToward(state, from, input.direction);
    if (pane) {
      activatePane(state, pane);
      return { window: from.id, pane };
    }
    const window = state.knowsPositions ? windowToward(state, from, input.direction) : undefined;
    if (!window) return null;
    requestFocus(step, window);
    return { window: window.id, pane: null };
  },
};
