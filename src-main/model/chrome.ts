// The dimensions of a window's chrome. The renderer draws with them and the reducer hit-tests with them,
// so neither has to ask the other where a tab is.
import { clamp, type Rect, type Size } from './geometry';
import type { Window } from './state';

export const STRIP_HEIGHT = 36;
const STATUS_BAR_HEIGHT = 24;
export const STRIP_INSET = 8;
/** In a narrow window the sidebar takes no more than its share. */
export const SIDEBAR = { width: 272, maxShare: 0.4 };
export const DOCK = { height: 200, maxShare: 0.4 };
export const MIN_WINDOW: Size = { width: 320, height: 160 };
export const DEFAULT_WINDOW: Size = { width: 960, height: 620 };
export const OVERLAY_WINDOW: Size = { width: 640, height: 420 };

/** The strip's buttons, some room to grab the window by, and the window buttons. */
const STRIP_RESERVED = 204;
const MIN_TAB_WIDTH = 84;
const MAX_TAB_WIDTH = 200;

/** What a window may show beside its content. */
export type Panel = 'sidebar' | 'dock';

export interface StripGeometry {
  tabWidth: number;
  /** The shown tabs are `count` from index `first`; the others overflow. */
  first: number;
  count: number;
}

export function stripGeometryOf(window: Pick<Window, 'tabs' | 'firstShown'>, width: number): StripGeometry {
  const room = Math.max(MIN_TAB_WIDTH, width - STRIP_INSET - STRIP_RESERVED);
  const count = clamp(Math.floor(room / MIN_TAB_WIDTH), 1, window.tabs.length);
  return {
    tabWidth: Math.min(MAX_TAB_WIDTH, Math.floor(room / count)),
    first: clamp(window.firstShown, 0, window.tabs.length - count),
    count,
  };
}

/** Relative to the window. A tab that has overflowed has no width. */
export function tabRect({ tabWidth, first, count }: StripGeometry, index: number): Rect {
  const shown = index >= first && index < first + count;
  const slot = clamp(index - first, 0, count);
  return { x: STRIP_INSET + slot * tabWidth, y: 0, width: shown ? tabWidth : 0, height: STRIP_HEIGHT };
}

/** The index of the gap between tabs that is nearest to `x`, which is relative to the window. */
export function gapNearest({ tabWidth, first, count }: StripGeometry, x: number): number {
  return first + clamp(Math.round((x - STRIP_INSET) / tabWidth), 0, count);
}

export function stripOf(bounds: Rect): Rect {
  return { x: bounds.x, y: bounds.y, width: bounds.width, height: STRIP_HEIGHT };
}

/** The size of a window whose content has this size. */
export function boundsAround({ width, height }: Size): Size {
  return {
    width: Math.max(MIN_WINDOW.width, Math.round(width)),
    height: Math.max(MIN_WINDOW.height, Math.round(height) + STRIP_HEIGHT + STATUS_BAR_HEIGHT),
  };
}

export function contentOf({ x, y, width, height }: Rect, { sidebar, dock }: Pick<Window, Panel>): Rect {
  const left = sidebar ? Math.round(Math.min(SIDEBAR.width, width * SIDEBAR.maxShare)) : 0;
  const bottom = dock ? Math.round(Math.min(DOCK.height, height * DOCK.maxShare)) : 0;
  return {
    x: x + left,
    y: y + STRIP_HEIGHT,
    width: width - left,
    height: height - STRIP_HEIGHT - STATUS_BAR_HEIGHT - bottom,
  };
}
