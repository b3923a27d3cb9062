// Monitors are identified by attributes, since ids and order change between boots and docks. A placement is
// relative to its monitor, so a window follows that monitor when the monitors are rearranged.
import { STRIP_HEIGHT, stripOf } from './chrome';
import { centreOf, fitInside, overlap, translate, type Rect, type Size } from './geometry';
import type { Monitor, Placement, Window } from './state';

const NO_SCREEN: Rect = { x: 0, y: 0, width: 1280, height: 800 };
const FALLBACK_MONITOR: Monitor = {
  id: '',
  label: '',
  internal: false,
  primary: true,
  scale: 1,
  bounds: NO_SCREEN,
  workArea: NO_SCREEN,
};

/** Fractional scales round each edge, there and back, so bounds this close are the same. */
export const ROUNDING = 2;

/** How much of the title bar must be visible for the window to be dragged. */
const MIN_VISIBLE_STRIP = { width: 100, height: STRIP_HEIGHT / 2 };

function attributesOf({ label, internal, bounds, scale }: Monitor): string {
  return `${label}${internal ? ' (internal)' : ''} ${bounds.width}x${bounds.height}@${scale}`;
}

/** Identical monitors differ only in position, so they are numbered from the left. */
export function monitorKey(monitors: Monitor[], monitor: Monitor): string {
  const attributes = attributesOf(monitor);
  const identicalBefore = monitors.filter(
    (other) =>
      attributesOf(other) === attributes &&
      (other.bounds.x - monitor.bounds.x || other.bounds.y - monitor.bounds.y) < 0,
  );
  return `${attributes} #${identicalBefore.length + 1}`;
}

export function monitorSetKey(monitors: Monitor[]): string {
  return monitors
    .map((monitor) => monitorKey(monitors, monitor))
    .sort()
    .join(' + ');
}

export function monitorWithKey(monitors: Monitor[], key: string): Monitor | undefined {
  return monitors.find((monitor) => monitorKey(monitors, monitor) === key);
}

export function primaryMonitor(monitors: Monitor[]): Monitor {
  return monitors.find((monitor) => monitor.primary) ?? monitors[0] ?? FALLBACK_MONITOR;
}

/** The monitor that shows most of the rectangle, or else the nearest. */
export function monitorOf(monitors: Monitor[], rect: Rect): Monitor {
  const score = ({ bounds }: Monitor): number => {
    const { width, height } = overlap(rect, bounds);
    const [a, b] = [centreOf(rect), centreOf(bounds)];
    return width * height || -Math.hypot(a.x - b.x, a.y - b.y);
  };
  return monitors.reduce(
    (best, monitor) => (score(monitor) > score(best) ? monitor : best),
    primaryMonitor(monitors),
  );
}

export function isReachable(monitors: Monitor[], bounds: Rect): boolean {
  return monitors.some(({ workArea }) => showsEnoughStrip(overlap(stripOf(bounds), workArea), bounds));
}

export function showsEnoughStrip({ width, height }: Size, window: Rect): boolean {
  return width >= Math.min(MIN_VISIBLE_STRIP.width, window.width) && height >= MIN_VISIBLE_STRIP.height;
}

export function withinReach(monitors: Monitor[], bounds: Rect): Rect {
  return isReachable(monitors, bounds) ? bounds : fitInside(bounds, monitorOf(monitors, bounds).workArea);
}

export function placementOf(monitors: Monitor[], bounds: Rect): Placement {
  const monitor = monitorOf(monitors, bounds);
  return {
    monitor: monitorKey(monitors, monitor),
    rect: translate(bounds, { x: -monitor.bounds.x, y: -monitor.bounds.y }),
  };
}

/** The same spot on another monitor, as far as it fits. */
export function movedToMonitor(monitor: Monitor, rect: Rect): Rect {
  return fitInside(translate(rect, monitor.bounds), monitor.workArea);
}

export function hasPlacementFor(monitors: Monitor[], { placements }: Pick<Window, 'placements'>): boolean {
  const set = monitorSetKey(monitors);
  return placements.some((placement) => placement.monitors === set);
}

/** Where a window belongs on these monitors: exactly where it was put on them, or else near its last place. */
export function intendedBounds(monitors: Monitor[], window: Pick<Window, 'placements' | 'bounds'>): Rect {
  if (monitors.length === 0) return window.bounds;
  const set = monitorSetKey(monitors);
  const exact = window.placements.find((placement) => placement.monitors === set);
  const placement = exact ?? window.placements.at(-1);
  if (!placement) return withinReach(monitors, window.bounds);

  const home = monitorWithKey(monitors, placement.monitor);
  if (home && exact) return withinReach(monitors, translate(placement.rect, home.bounds));
  return movedToMonitor(home ?? monitorOf(monitors, window.bounds), placement.rect);
}
