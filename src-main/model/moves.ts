// The history of where windows were: one move for each cause. Scripts read these shapes, so fields are only added.
import { attachedWindows } from './foreign/queries';
import { sameRect, type Rect } from './geometry';
import { find, modeOf, type SharedState } from './queries';
import type { Monitor, TaskId } from './state';

export const CAUSES = [
  'started',
  'opened',
  'closed',
  'attached',
  'detached',
  'monitors',
  'arranged',
  'spread',
  'retiled',
  'layout',
  'sent',
  'command',
  'tabs',
  'undo',
  'put-back',
  'outside',
  'window-manager',
  'renderer',
  'repair',
] as const;
export type Cause = (typeof CAUSES)[number];

export interface Place {
  /** When it fills a monitor, the bounds that it returns to. */
  bounds: Rect;
  fills?: 'maximised' | 'fullscreen';
  desktop?: number;
}

export interface WindowMove {
  window: string;
  task?: TaskId;
  /** It is another program's. */
  foreign?: true;
  /** Null when it opened, or was attached. */
  from: Place | null;
  /** Null when it closed, or was detached. */
  to: Place | null;
  /** The id of the drift record that tells more. */
  drift?: string;
}

export interface Move {
  id: string;
  at: string;
  /** The run of the app, as in the log. */
  conn_id: string;
  cause: Cause;
  /** The shape of a tiling, where a window was sent, or what was repaired. */
  detail?: string;
  windows: WindowMove[];
  monitors: Monitor[];
  /** Only when they changed. */
  monitorsBefore?: Monitor[];
}

/** By window id. */
export type Places = Map<string, { place: Place } & Pick<WindowMove, 'task' | 'foreign'>>;

export function placesOf(state: SharedState): Places {
  const places: Places = new Map();
  for (const window of Object.values(state.windows)) {
    const { id, overlay, activeTab, bounds, desktop } = window;
    const fills = modeOf(window);
    if (!overlay)
      places.set(id, { place: { bounds, fills, desktop }, task: find(state.tabs, activeTab)?.task });
  }
  for (const { id, task, bounds, maximised } of attachedWindows(state))
    places.set(id, { place: { bounds, fills: maximised ? 'maximised' : undefined }, task, foreign: true });
  return places;
}

/** A new window's desktop is learned a moment after it opens, which is no move. */
export function samePlace(a: Place | null, b: Place | null): boolean {
  if (!a || !b) return a === b;
  const sameDesktop = a.desktop === b.desktop || a.desktop === undefined || b.desktop === undefined;
  return sameRect(a.bounds, b.bounds) && a.fills === b.fills && sameDesktop;
}

/** Both in one: each window goes from where the first found it to where the second left it. */
export function merged(first: WindowMove[], second: WindowMove[]): WindowMove[] {
  const windows = new Map(first.map((each) => [each.window, each]));
  for (const each of second) {
    const earlier = windows.get(each.window);
    windows.set(each.window, earlier ? { ...each, ...earlier, to: each.to } : each);
  }
  return [...windows.values()].filter(({ from, to, drift }) => !samePlace(from, to) || (drift && to));
}

/** Where every window was once `moves[index]` had happened. `moves` run oldest first, over any number of runs. */
export function placesAfter(moves: Move[], index: number): Places {
  const places: Places = new Map();
  const run = moves[index]?.conn_id;
  for (const { conn_id, windows } of moves.slice(0, index + 1)) {
    for (const { window, task, foreign, to } of conn_id === run ? windows : []) {
      // The window that moved last comes last, and is drawn on top.
      places.delete(window);
      if (to) places.set(window, { place: to, task, foreign });
    }
  }
  return places;
}

/** It was somewhere else before, and the operator may want it there again. Whether it is still open is not asked. */
export function canBePutBack(move: WindowMove): move is WindowMove & { from: Place } {
  return move.from !== null && move.to !== null && !samePlace(move.from, move.to);
}
