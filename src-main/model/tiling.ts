// Which cell each window gets. This is geometry alone, so it serves other programs' windows as it does ours.
import { MIN_WINDOW } from './chrome';
import { cellsOf, gridRowsFor, inReadingOrder, rescaled, usableIn, type Shape } from './arrange';
import { centreOf, clamp, type Rect, type Size } from './geometry';
import { monitorOf } from './monitors';
import type { SharedState } from './queries';
import type { Tree } from './splits';
import type { Monitor, Window } from './state';

/** A window to be tiled. `span` counts its panes across and down. */
export interface Tile {
  id: string;
  bounds: Rect;
  span: Size;
}

/** Eighty columns and fifteen rows, at the default text size. */
export const COMFORTABLE_PANE: Size = { width: 640, height: 340 };
export const SINGLE: Size = { width: 1, height: 1 };

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

function spanOfTree(tree: Tree<unknown>): Size {
  if ('leaf' in tree) return SINGLE;
  const [a, b] = [spanOfTree(tree.first), spanOfTree(tree.second)];
  return tree.direction === 'right'
    ? { width: a.width + b.width, height: Math.max(a.height, b.height) }
    : { width: Math.max(a.width, b.width), height: a.height + b.height };
}

/** The most that any of its tabs needs, so that changing tabs never changes a tiling. */
export function spanOf({ tabs }: SharedState, window: Window): Size {
  const spans = window.tabs.map((id) =>
    tabs[id]?.kind === 'terminal' ? spanOfTree(tabs[id].splits) : SINGLE,
  );
  return {
    width: Math.max(...spans.map(({ width }) => width)),
    height: Math.max(...spans.map(({ height }) => height)),
  };
}

/** Each tile takes the nearest free cell, so windows travel little and arranging twice moves nothing. */
function takeNearest(tiles: Tile[], free: Set<Rect>): Map<string, Rect> {
  const pairs = tiles.flatMap(({ id, bounds }) =>
    [...free].map((cell) => {
      const [from, to] = [centreOf(bounds), centreOf(cell)];
      return { id, cell, distance: Math.hypot(from.x - to.x, from.y - to.y) };
    }),
  );
  const taken = new Map<string, Rect>();
  for (const { id, cell } of pairs.sort((a, b) => a.distance - b.distance)) {
    if (!taken.has(id) && free.delete(cell)) taken.set(id, cell);
  }
  return taken;
}

function shares(area: Rect, weights: number[], along: 'x' | 'y'): Rect[] {
  const extent = along === 'x' ? 'width' : 'height';
  const unit = { x: 0, y: 0, ...SINGLE };
  return weights.map((weight, index) => {
    const part = { ...unit, [along]: sum(weights.slice(0, index)), [extent]: weight };
    return rescaled(part, { ...unit, [extent]: sum(weights) }, area);
  });
}

const panesAcross = (tiles: Tile[]): number => sum(tiles.map(({ span }) => span.width));

/** Cuts the list into rows with about as many panes across as each other. */
function intoRows(tiles: Tile[], rows: number): Tile[][] {
  if (rows <= 1) return [tiles];
  const miss = (count: number): number =>
    Math.abs(panesAcross(tiles.slice(0, count)) - panesAcross(tiles) / rows);
  let count = 1;
  while (count <= tiles.length - rows && miss(count + 1) <= miss(count)) count++;
  return [tiles.slice(0, count), ...intoRows(tiles.slice(count), rows - 1)];
}

/** Cells in proportion to the panes in each window. The result keeps the order, so it too is stable. */
function bySpan(shape: Shape, ordered: Tile[], area: Rect): Map<string, Rect> {
  const across = panesAcross(ordered);
  const perRow = Math.max(1, Math.floor(area.width / COMFORTABLE_PANE.width));
  const comfortable = Math.min(Math.ceil(across / perRow), area.height / COMFORTABLE_PANE.height);
  const wanted = shape === 'grid' ? Math.max(gridRowsFor(across, area), comfortable) : 1;
  const most = Math.floor(Math.min(ordered.length, area.height / MIN_WINDOW.height));
  const isCrowded = (row: Tile[]): boolean => panesAcross(row) * MIN_WINDOW.width > area.width;
  let rows = intoRows(ordered, Math.floor(clamp(wanted, 1, most)));
  while (rows.length < most && rows.some(isCrowded)) rows = intoRows(ordered, rows.length + 1);
  const heights = rows.map((row) => Math.max(...row.map(({ span }) => span.height)));
  const cells = shares(area, heights, 'y').flatMap((band, index) =>
    shares(band, rows[index]?.map(({ span }) => span.width) ?? [], 'x'),
  );
  return new Map(ordered.map(({ id }, index) => [id, usableIn(cells[index] as Rect, area)]));
}

export interface Preferences {
  /** It gets the first cell of `main-stack`. */
  main?: string;
  /** These take the cells that the others leave. */
  newcomers?: string[];
}

export function layOut(
  shape: Shape,
  tiles: Tile[],
  area: Rect,
  { main, newcomers = [] }: Preferences = {},
): Map<string, Rect> {
  const added = tiles.filter(({ id }) => newcomers.includes(id));
  const present = tiles.filter((tile) => !added.includes(tile));
  if (shape !== 'main-stack' && tiles.some(({ span }) => span.width * span.height > 1)) {
    present.sort(({ bounds: a }, { bounds: b }) => a.y - b.y || a.x - b.x);
    return bySpan(shape, [...present, ...added], area);
  }
  const cells = cellsOf(shape, tiles.length, area);
  const mains = present.filter(({ id }) => shape === 'main-stack' && id === main);
  const free = new Set(cells.slice(mains.length));
  return new Map([
    ...takeNearest(mains, new Set(cells.slice(0, 1))),
    ...takeNearest(
      present.filter((tile) => !mains.includes(tile)),
      free,
    ),
    ...takeNearest(added, free),
  ]);
}

export function tilesOn(monitors: Monitor[], monitor: Monitor, tiles: Tile[]): Tile[] {
  return tiles.filter(({ bounds }) => monitorOf(monitors, bounds).id === monitor.id);
}

/** Shares tiles among the monitors by area, the widest first. As many as can stay where they are, the earliest first. */
export function spread(monitors: Monitor[], tiles: Tile[]): Map<Monitor, Tile[]> {
  const screens = inReadingOrder(monitors).map((monitor) => ({ monitor, tiles: [] as Tile[] }));
  for (const width of [...new Set(tiles.map(({ span }) => span.width))].sort((a, b) => b - a)) {
    const alike = tiles.filter(({ span }) => span.width === width);
    const quotas = screens.map((screen) => ({
      screen,
      here: tilesOn(monitors, screen.monitor, alike),
      quota: 0,
    }));
    type Quota = (typeof quotas)[number];
    const crowding = ({ screen: { monitor, tiles: taken }, quota }: Quota): number =>
      (panesAcross(taken) + quota * width) / (monitor.workArea.width * monitor.workArea.height);
    const surplus = ({ here, quota }: Quota): number => here.length - quota;
    for (let count = 0; count < alike.length; count++) {
      const [leastCrowded] = quotas.toSorted((a, b) => crowding(a) - crowding(b) || surplus(b) - surplus(a));
      if (leastCrowded) leastCrowded.quota += 1;
    }
    const movers = quotas.flatMap(({ here, quota }) => here.splice(quota));
    for (const { screen, here, quota } of quotas)
      screen.tiles.push(...here, ...movers.splice(0, quota - here.length));
  }
  return new Map(screens.map((screen) => [screen.monitor, screen.tiles]));
}
