// Converts desktop coordinates to a map's. Maps use percentages, so they scale without being measured.
import { clamp, fitInside, inflate, type Rect } from '../../src-main/model/geometry';

export function unionOf(rects: Rect[]): Rect {
  if (rects.length === 0) return { x: 0, y: 0, width: 1600, height: 900 };
  const [x, y] = [Math.min(...rects.map((rect) => rect.x)), Math.min(...rects.map((rect) => rect.y))];
  return {
    x,
    y,
    width: Math.max(...rects.map((rect) => rect.x + rect.width)) - x,
    height: Math.max(...rects.map((rect) => rect.y + rect.height)) - y,
  };
}

/** A window at -32000 would shrink the monitors to dots, so it is drawn just beyond their edge. */
export function clampNearMonitors(rect: Rect, monitors: Rect[]): Rect {
  const desktop = unionOf(monitors);
  return fitInside(rect, inflate(desktop, clamp(Math.max(rect.width, rect.height) + 40, 0, desktop.width)));
}

export function percentBox(extent: Rect, rect: Rect): Record<'left' | 'top' | 'width' | 'height', string> {
  const percent = (part: number, total: number): string => `${(part / total) * 100}%`;
  return {
    left: percent(rect.x - extent.x, extent.width),
    top: percent(rect.y - extent.y, extent.height),
    width: percent(rect.width, extent.width),
    height: percent(rect.height, extent.height),
  };
}
