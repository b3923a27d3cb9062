import {
  boundsAt,
  inReadingOrder,
  monitorShowing,
  paneToward,
  shownWindows,
  windowToward,
  type Destination,
  type Shape,
} from '../arrange';
import { formerAttached, restoreAttached } from '../foreign/arranging';
import { shownAttached } from '../foreign/queries';
import { sameRect, type Direction, type Rect } from '../geometry';
import { monitorOf, primaryMonitor, withinReach } from '../monitors';
import { find, recentWindows, tabOf, tabsOfTask, taskOf, windowOfTab } from '../queries';
import type {
  FormerSplits,
  FormerWindow,
  Monitor,
  PaneId,
  State,
  TabId,
  TaskId,
  Window,
  WindowId,
} from '../state';
import { log, refuse, type Step } from '../step';
import { layOut, spread, tilesOn, type Tile } from '../tiling';
import { cancelDrag } from './drag';
import { activatePane, bringToFront, grantFocusOrFlag, type FocusRequest } from './focus';
import { moveToNewWindow, moveTabTo, requestFocus } from './tab-membership';
import { place } from './placing';
import { ordinaryWindow } from './lifecycle';
import { formerSplitsOf, restoreSplits } from './splits';
import { float, isTiled, keepShape, keptShapeOn, moveTile, stopTiling, tilesOf } from './tiling';

const MAX_UNDO_STEPS = 20;

export function moveTo(step: Step, window: Window, bounds: Rect, maximised = false): void {
  if (sameRect(window.bounds, bounds) && window.maximised === maximised) return;
  window.maximised = maximised;
  place(step, window, bounds, true);
}

function hasChanged({ tabs }: State, { tab }: FormerSplits): boolean {
  const now = tabs[tab.id];
  return now?.kind !== 'terminal' || JSON.stringify(now.splits) !== JSON.stringify(tab.splits);
}

/** Runs a change, and records the windows that it affected so that it can be undone. Returns their ids. */
export function withUndo(step: Step, change: () => void): WindowId[] {
  const { state } = step;
  if (state.drag) refuse('being-dragged', 'A tab is being dragged. Try again when it has been dropped.');
  const before = recentWindows(state).map(({ id, bounds, maximised, pinned, activeTab, tabs, floating }) => ({
    id,
    bounds: { ...bounds },
    maximised,
    pinned,
    activeTab,
    tabs: tabs.map((tab, index) => ({ tab, index })),
    splits: tabs.flatMap((tab) =>
      tabOf(state, tab).kind === 'terminal' ? formerSplitsOf(state, tab, id) : [],
    ),
    tiled: state.tilings !== undefined && !floating,
  }));
  const attachedBefore = formerAttached(state);
  change();
  const affected = before.flatMap((was): FormerWindow[] => {
    const now = state.windows[was.id];
    const tabs = was.tabs.filter(({ tab }) => !now?.tabs.includes(tab));
    const stayed = now && sameRect(now.bounds, was.bounds) && now.maximised === was.maximised;
    const splits = was.splits.filter((former) => hasChanged(state, former));
    const isSame = stayed && now.pinned === was.pinned && tabs.length + splits.length === 0;
    return isSame ? [] : [{ ...was, tabs, splits }];
  });
  for (const was of attachedBefore) {
    const now = state.foreign.attached[was.id];
    if (now && (!sameRect(now.bounds, was.bounds) || now.maximised !== was.maximised)) affected.push(was);
  }
  if (affected.length > 0) state.arrangements = [...state.arrangements, affected].slice(-MAX_UNDO_STEPS);
  return affected.map(({ id }) => id);
}

/** A window that was emptied opens again, if any of its tabs is left. */
function restore(step: Step, former: FormerWindow): WindowId[] {
  const { state } = step;
  const attached = state.foreign.attached[former.id];
  if (attached) {
    restoreAttached(step, attached, former);
    return [attached.id];
  }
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
  if (former.tiled) delete window.floating;
  else float(state, window);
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

function tileOn(step: Step, { workArea }: Monitor, tiles: Tile[], shape: Shape): void {
  for (const [id, cell] of layOut(shape, tiles, workArea, { main: tiles[0]?.id })) {
    const window = find(step.state.windows, id);
    if (window?.maximised) moveTo(step, window, cell);
    else moveTile(step, id, cell);
  }
}

export interface Arrangement {
  shape: Shape;
  monitor?: number | 'all';
  main?: WindowId;
  /** Keeps the monitor tiled. If none is named, each monitor is tiled with the windows that it has. */
  keep?: boolean;
}

/** The monitors to tile, each with its tiles. Floating windows on those monitors are tiled again. */
function sharesFor(step: Step, input: Arrangement): Map<Monitor, Tile[]> {
  const { state } = step;
  const { monitors } = state;
  const main = input.main === undefined ? undefined : ordinaryWindow(step, input.main);
  const shown = shownWindows(state);
  const first = shown.find((window) => window === main) ?? shown[0];
  const nearest = first ? monitorShowing(state, first) : primaryMonitor(monitors);
  const named = typeof input.monitor === 'number' ? monitorNumbered(state, input.monitor) : undefined;
  const chosen = named ? [named] : input.keep || input.monitor === 'all' ? monitors : [nearest];
  for (const window of shown)
    if (window === main || chosen.includes(monitorShowing(state, window))) delete window.floating;
  for (const attached of shownAttached(state))
    if (chosen.includes(monitorOf(monitors, attached.bounds))) delete attached.floating;

  const tiles = tilesOf(state).sort((a, b) => Number(b.id === main?.id) - Number(a.id === main?.id));
  if (input.monitor === 'all') return spread(monitors, tiles);
  if (!named) return new Map(chosen.map((monitor) => [monitor, tilesOn(monitors, monitor, tiles)]));
  const here = tilesOn(monitors, named, tiles);
  return new Map([[named, tiles.filter((tile) => tile.id === main?.id || here.includes(tile))]]);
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
  arrange(step: Step, input: Arrangement): WindowId[] {
    const { state } = step;
    const { shape, keep, monitor } = input;
    requirePositions(state);
    const tiled: WindowId[] = [];
    const moved = withUndo(step, () => {
      if (keep && typeof monitor !== 'number') keepShape(state, shape);
      for (const [on, tiles] of sharesFor(step, input)) {
        const kept = keptShapeOn(state, on);
        if ((keep || kept) && kept !== shape) keepShape(state, shape, on);
        tileOn(step, on, tiles, shape);
        tiled.push(...tiles.map(({ id }) => id));
      }
    });
    log(step, 'windows.arranged', { shape, moved: moved.length, spread: monitor === 'all' });
    return tiled;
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
    restoreSplits(
      step,
      former.flatMap(({ splits = [] }) => splits),
    );
    const restored = former.flatMap((window) => restore(step, window));
    const startedTiling = former.every(({ tiled }) => !tiled) && restored.length > 0;
    if (startedTiling && !shownWindows(step.state).some(({ id }) => isTiled(step.state, id)))
      stopTiling(step);
    return restored;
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
