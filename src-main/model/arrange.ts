// Where windows go when they are tiled or sent somewhere, and what lies in each direction.
import { MIN_WINDOW, contentOf } from './chrome';
import { clamp, fitInside, nearestToward, overlap, type Direction, type Rect } from './geometry';
import { monitorOf } from './monitors';
import { currentBoundsOf, frameOf, isOutOfView, recentWindows, tabOf, type SharedState } from './queries';
import { tile } from './splits';
import type { Monitor, PaneId, Window } from './state';

export const SHAPES = ['grid', 'columns', 'main-stack'] as const;
export type Shape = (typeof SHAPES)[number];

export const DESTINATIONS = ['left', 'right', 'top', 'bottom', 'next-monitor', 'previous-monitor'] as const;
export type Destination = (typeof DESTINATIONS)[number];

/** A grid's cells come as near as they can to this width over height. */
const CELL_ASPECT = 1.4;
const MAIN_SHARE = 0.6;

/** People number monitors from the left, and from the top among those that are stacked. */
export function inReadingOrder(monitors: Monitor[]): Monitor[] {
  return monitors.toSorted((a, b) => a.bounds.x - b.bounds.x || a.bounds.y - b.bounds.y);
}

/** `rect` takes the same share of `to` as it has of `from`. Edges are rounded, so neighbours still touch. */
export function rescaled(rect: Rect, from: Rect, to: Rect): Rect {
  const across = (x: number): number => Math.round(to.x + ((x - from.x) * to.width) / from.width);
  const down = (y: number): number => Math.round(to.y + ((y - from.y) * to.height) / from.height);
  const [x, y] = [across(rect.x), down(rect.y)];
  return { x, y, width: across(rect.x + rect.width) - x, height: down(rect.y + rect.height) - y };
}

/** Large enough to be a window, and wholly inside `area`. */
export function usableIn(rect: Rect, area: Rect): Rect {
  const [width, height] = [Math.max(rect.width, MIN_WINDOW.width), Math.max(rect.height, MIN_WINDOW.height)];
  return fitInside({ ...rect, width, height }, area);
}

/** Equal parts: side by side, or one above another. */
export function slices(area: Rect, count: number, along: 'x' | 'y'): Rect[] {
  const unit = { x: 0, y: 0, width: 1, height: 1 };
  const whole = along === 'x' ? { ...unit, width: count } : { ...unit, height: count };
  return Array.from({ length: count }, (_, index) => rescaled({ ...unit, [along]: index }, whole, area));
}

/** As near to `wanted` rows as leaves every cell usable. */
function rowsOf(area: Rect, count: number, wanted: number): Rect[] {
  const fewest = Math.ceil(count / Math.max(1, Math.floor(area.width / MIN_WINDOW.width)));
  const most = Math.min(count, Math.floor(area.height / MIN_WINDOW.height));
  const rows = clamp(wanted, fewest, most);
  return slices(area, rows, 'y').flatMap((row, index) =>
    slices(row, Math.floor(count / rows) + Number(index < count % rows), 'x'),
  );
}

function mainAndStack(area: Rect, count: number): Rect[] {
  const isPortrait = area.height > area.width;
  const [start, extent] = isPortrait ? (['y', 'height'] as const) : (['x', 'width'] as const);
  const taken = Math.round(area[extent] * MAIN_SHARE);
  const stack = { ...area, [start]: area[start] + taken, [extent]: area[extent] - taken };
  return [{ ...area, [extent]: taken }, ...rowsOf(stack, count - 1, isPortrait ? 1 : count - 1)];
}

export function gridRowsFor(count: number, area: Rect): number {
  return Math.round(Math.sqrt((count * CELL_ASPECT * area.height) / area.width));
}

/** Cells that cover `area`. They overlap only when there are too many for each to be a usable window. */
export function cellsOf(shape: Shape, count: number, area: Rect): Rect[] {
  if (count <= 1) return count === 1 ? [{ ...area }] : [];
  const gridRows = gridRowsFor(count, area);
  const cells =
    shape === 'main-stack' ? mainAndStack(area, count) : rowsOf(area, count, shape === 'grid' ? gridRows : 1);
  return cells.map((cell) => usableIn(cell, area));
}

export function monitorShowing(state: SharedState, window: Window): Monitor {
  return monitorOf(state.monitors, currentBoundsOf(state, window));
}

export function boundsAt(state: SharedState, window: Window, destination: Destination): Rect {
  const { id, workArea } = monitorShowing(state, window);
  if (destination === 'next-monitor' || destination === 'previous-monitor') {
    const monitors = inReadingOrder(state.monitors);
    const index =
      monitors.findIndex((monitor) => monitor.id === id) + (destination === 'next-monitor' ? 1 : -1);
    const target = monitors.at(index % monitors.length)?.workArea ?? workArea;
    return usableIn(rescaled(window.bounds, workArea, target), target);
  }
  const halves = slices(workArea, 2, destination === 'left' || destination === 'right' ? 'x' : 'y');
  return usableIn(halves[destination === 'left' || destination === 'top' ? 0 : 1] as Rect, workArea);
}

/** The visible windows, the most recently focused first. */
export function shownWindows(state: SharedState): Window[] {
  return recentWindows(state).filter((window) => !isOutOfView(frameOf(state, window)));
}

export function paneToward(state: SharedState, window: Window, direction: Direction): PaneId | undefined {
  const tab = tabOf(state, window.activeTab);
  if (tab.kind !== 'terminal') return undefined;
  const { leaves } = tile(tab.splits, contentOf(currentBoundsOf(state, window), window));
  const from = leaves.find(({ leaf }) => leaf === tab.activePane)?.rect;
  if (!from) return undefined;
  // A pane off to one side is no neighbour: from a full-height pane, "up" leaves the window.
  const shared = direction === 'left' || direction === 'right' ? 'height' : 'width';
  const inLine = leaves.filter(({ rect }) => overlap(from, rect)[shared] >= 1);
  return nearestToward(from, direction, inLine, ({ rect }) => rect)?.leaf;
}

export function windowToward(state: SharedState, window: Window, direction: Direction): Window | undefined {
  const others = shownWindows(state).filter(({ id }) => id !== window.id);
  return nearestToward(currentBoundsOf(state, window), direction, others, (other) =>
    currentBoundsOf(state, other),
  );
}
