// Where in another pane a dragged pane or tab would land.
import { contentOf } from './chrome';
import { contains, type Direction, type Point, type Rect } from './geometry';
import { LIMITS } from './limits';
import { currentBoundsOf, tabOf, type SharedState } from './queries';
import { leavesOf, tile } from './splits';
import type { Drag, Landing, PaneId, TerminalTab, Window } from './state';

/** How far into a pane its edges reach, as a share of its size. */
const EDGE_SHARE = 0.25;
/** A tab is more often dropped to become a window, so for a tab the edges are narrow. */
const TAB_EDGE_PIXELS = 48;

/** Where positions are unknown, the pointer is reported as if its window stood at 0,0. */
export function areaForPointer(state: SharedState, window: Window): Rect {
  const area = currentBoundsOf(state, window);
  return state.knowsPositions ? area : { ...area, x: 0, y: 0 };
}

/** The panes that the tab shows, which in a zoomed tab is one. */
export function paneRectsOf(state: SharedState, window: Window, tab: TerminalTab): Map<PaneId, Rect> {
  const content = contentOf(areaForPointer(state, window), window);
  const { leaves } = tile(tab.zoomed ? { leaf: tab.activePane } : tab.splits, content);
  return new Map(leaves.map(({ leaf, rect }) => [leaf, rect]));
}

function edgeAt({ x, y, width, height }: Rect, point: Point, maxPixels: number): Direction | undefined {
  const across = Math.min(width * EDGE_SHARE, maxPixels);
  const down = Math.min(height * EDGE_SHARE, maxPixels);
  const depths: [Direction, number][] = [
    ['left', (point.x - x) / across],
    ['right', (x + width - point.x) / across],
    ['up', (point.y - y) / down],
    ['down', (y + height - point.y) / down],
  ];
  return depths.filter(([, depth]) => depth <= 1).sort((a, b) => a[1] - b[1])[0]?.[0];
}

export function landingIn(state: SharedState, window: Window, drag: Drag): Landing | undefined {
  const [from, into] = [tabOf(state, drag.tab), tabOf(state, window.activeTab)];
  if (from.kind !== 'terminal' || into.kind !== 'terminal') return undefined;
  const dragged = drag.pane ? [drag.pane.id] : leavesOf(from.splits);
  const [pane, rect] =
    [...paneRectsOf(state, window, into)].find(([, each]) => contains(each, drag.pointer)) ?? [];
  if (!pane || !rect || dragged.includes(pane)) return undefined;
  const side = edgeAt(rect, drag.pointer, drag.pane ? Infinity : TAB_EDGE_PIXELS);
  if (!side) return drag.pane && { pane, side: 'middle' };
  const fits = new Set([...leavesOf(into.splits), ...dragged]).size <= LIMITS['panes in a tab'];
  return fits ? { pane, side } : undefined;
}
