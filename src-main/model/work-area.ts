import { overlap, type Rect } from './geometry';

/** The space that a panel reserves, from one edge of the whole desktop. */
export interface Reserved {
  edge: 'left' | 'right' | 'top' | 'bottom';
  bounds: Rect;
}

/** What the panels leave of a monitor. */
export function workAreaOf(monitor: Rect, panels: Reserved[]): Rect {
  const depths = { left: 0, right: 0, top: 0, bottom: 0 };
  for (const { edge, bounds } of panels) {
    const shared = overlap(bounds, monitor);
    const across = edge === 'left' || edge === 'right' ? 'width' : 'height';
    // A panel between two monitors reserves all the way from the desktop's edge, across a monitor that it is not on.
    const isOnIt = shared.width > 0 && shared.height > 0 && shared[across] < monitor[across];
    if (isOnIt) depths[edge] = Math.max(depths[edge], shared[across]);
  }
  const { left, right, top, bottom } = depths;
  const [width, height] = [monitor.width - left - right, monitor.height - top - bottom];
  return width > 0 && height > 0 ? { x: monitor.x + left, y: monitor.y + top, width, height } : monitor;
}
