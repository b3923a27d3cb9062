// Tiling that is kept. It is level-triggered: after each action, any window that is not in its cell is moved there.
// A window that the operator or the window manager puts elsewhere floats from then on, so nothing is fought over.
import { shownWindows, type Shape } from '../arrange';
import { attachedTiles } from '../foreign/arranging';
import { tileAttached } from '../foreign/placing';
import { sameRect, type Point, type Rect } from '../geometry';
import { ROUNDING, monitorKey } from '../monitors';
import { find, frameOf, recentWindows, windowOf, type SharedState } from '../queries';
import type { Monitor, State, Window } from '../state';
import { log, type Step } from '../step';
import { layOut, spanOf, tilesOn, type Tile } from '../tiling';
import { place, rememberPlacement } from './placing';

/** The windows that arranging moves, the most recently focused first. */
export function tilesOf(state: SharedState): Tile[] {
  const own = shownWindows(state)
    .filter(({ pinned, floating }) => !pinned && !floating)
    .map((window) => ({ id: window.id, bounds: { ...window.bounds }, span: spanOf(state, window) }));
  return [...own, ...attachedTiles(state)];
}

/** Amends a request that this action has already made, so that the window moves only once. */
export function moveTile(step: Step, id: string, cell: Rect): void {
  const attached = find(step.state.foreign.attached, id);
  if (attached) return tileAttached(step, attached, cell);
  const window = windowOf(step.state, id);
  if (sameRect(window.bounds, cell)) return;
  const request = step.effects.findLast(
    (effect) =>
      (effect.kind === 'showFrame' || effect.kind === 'placeFrame') && effect.frame === window.frame,
  );
  if (!request) return place(step, window, cell, true);
  Object.assign(request, { bounds: { ...cell } });
  window.bounds = { ...cell };
  rememberPlacement(step.state, window);
}

export function keptShapeOn({ tilings = [], monitors }: SharedState, monitor: Monitor): Shape | undefined {
  const key = monitorKey(monitors, monitor);
  return (tilings.find((each) => each.monitor === key) ?? tilings.find((each) => !each.monitor))?.shape;
}

/** Without a monitor, the shape is kept on all of them, also on those that are plugged in later. */
export function keepShape(state: State, shape: Shape, on?: Monitor): void {
  const monitor = on ? monitorKey(state.monitors, on) : null;
  const others = on ? (state.tilings ?? []).filter((each) => each.monitor !== monitor) : [];
  state.tilings = [...others, { monitor, shape }];
}

export function float(state: State, window: Window): void {
  if (state.tilings) window.floating = true;
}

export function isTiled(state: SharedState, id: string): boolean {
  const tile = state.tilings ? tilesOf(state).filter((each) => each.id === id) : [];
  return state.monitors.some((on) => keptShapeOn(state, on) && tilesOn(state.monitors, on, tile).length > 0);
}

/** Returns whether there was a tiling to stop. No window moves. */
export function stopTiling(step: Step): boolean {
  if (!step.state.tilings) return false;
  delete step.state.tilings;
  for (const window of Object.values({ ...step.state.windows, ...step.state.foreign.attached }))
    delete window.floating;
  log(step, 'tiling.stopped', {});
  return true;
}

const areMonitorsChanging = ({ reconciler }: State): boolean => Boolean(reconciler.monitorChange?.before);

/** What matters here of any action. */
interface Cause {
  kind: string;
  to?: string;
  at?: Partial<Point>;
}

/** Whether a window that this action moved, or opened, was put there on purpose. */
function placesWindows(action: Cause, before: State, after: State): boolean {
  switch (action.kind) {
    case 'observed':
      return !areMonitorsChanging(before) && !areMonitorsChanging(after);
    case 'sendWindow':
      return !action.to?.endsWith('monitor');
    case 'tearOff':
    case 'tearOffPane':
      return (action.at?.x ?? action.at?.y) !== undefined;
    default:
      return action.kind === 'moveWindow' || action.kind === 'dragReleased';
  }
}

export function floatMovedWindows(step: Step, before: State, after: State, action: Cause): void {
  if (!after.tilings || !placesWindows(action, before, after)) return;
  for (const { id, bounds, maximised } of recentWindows(after)) {
    const was = find(before.windows, id);
    const wasDropped = action.kind === 'dragReleased' && before.drag?.carrier === id;
    if (wasDropped || !was || (!maximised && !sameRect(was.bounds, bounds, ROUNDING)))
      float(step.state, windowOf(step.state, id));
  }
}

/** A maximised or full-screen window keeps its cell, and goes there when it is restored. */
function isFillingMonitor(state: State, id: string): boolean {
  const attached = find(state.foreign.attached, id);
  const observed = attached && state.foreign.windows[attached.nativeId];
  if (attached) return attached.maximised || observed?.fullscreen === true;
  const window = find(state.windows, id);
  return Boolean(window && (window.maximised || frameOf(state, window).lastObserved?.fullscreen));
}

const TILING_INPUTS = ['windows', 'frames', 'tabs', 'tilings', 'drag', 'phase', 'foreign'] as const;

export function retile(step: Step, before: State, after: State): void {
  if (!after.tilings || !after.knowsPositions || after.phase === 'quitting') return;
  if (after.drag || areMonitorsChanging(after)) return;
  if (!areMonitorsChanging(before) && TILING_INPUTS.every((part) => before[part] === after[part])) return;
  const tiles = tilesOf(after);
  for (const monitor of after.monitors) {
    const shape = keptShapeOn(after, monitor);
    if (!shape) continue;
    const here = tilesOn(after.monitors, monitor, tiles);
    const wereHere = before.tilings && tilesOn(before.monitors, monitor, tilesOf(before)).map(({ id }) => id);
    const newcomers = here.map(({ id }) => id).filter((id) => wereHere && !wereHere.includes(id));
    const cells = layOut(shape, here, monitor.workArea, { newcomers });
    const misplaced = here.filter(
      ({ id, bounds }) => !sameRect(bounds, cells.get(id) as Rect, ROUNDING) && !isFillingMonitor(after, id),
    );
    for (const { id } of misplaced) moveTile(step, id, cells.get(id) as Rect);
    if (misplaced.length > 0) log(step, 'windows.retiled', { shape, moved: misplaced.length });
  }
}

export const tilingActions = { stopTiling };
