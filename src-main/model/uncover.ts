// Finds room for the windows of an unplugged monitor, so that they hide neither each other nor those already there.
import { MIN_WINDOW, stripOf } from './chrome';
import { subtract } from './covering';
import { fitInside, overlap, type Rect } from './geometry';
import { showsEnoughStrip } from './monitors';

/** How much of each window stays visible: the first share that leaves room. */
const VISIBLE_SHARES = [0.5, 0.25, 0.1, 0];
/** How much of the work area's width and height an arriving window may take: again the first that leaves room. */
const SIZE_SHARES = [1, 2 / 3, 1 / 2, 1 / 3];
/** Positions are tried on a grid of this many steps each way. */
const STEPS = 8;

interface Covered {
  bounds: Rect;
  /** What nothing in front of it hides. */
  parts: Rect[];
}

const areaOf = ({ width, height }: Pick<Rect, 'width' | 'height'>): number => width * height;
const visibleArea = ({ parts }: Covered): number => parts.reduce((sum, part) => sum + areaOf(part), 0);

function behind(window: Covered, front: Rect): Covered {
  return { bounds: window.bounds, parts: window.parts.flatMap((part) => subtract(part, front)) };
}

function canBeGrabbed({ bounds, parts }: Covered): boolean {
  return parts.some((part) => showsEnoughStrip(overlap(stripOf(bounds), part), bounds));
}

/** A window that was already more hidden than this must only lose nothing. */
function staysUsable(window: Covered, front: Rect, share: number): boolean {
  const after = behind(window, front);
  const isSeen = visibleArea(after) >= Math.min(share * areaOf(window.bounds), visibleArea(window));
  return isSeen && (canBeGrabbed(after) || !canBeGrabbed(window));
}

/** The largest first. Of each size, those that overlap the others least, and of those the nearest. */
function candidatesFor(wanted: Rect, area: Rect, others: Covered[]): Rect[] {
  const rank = (bounds: Rect): { bounds: Rect; shared: number; distance: number } => ({
    bounds,
    shared: others.reduce((sum, other) => sum + areaOf(overlap(other.bounds, bounds)), 0),
    distance: Math.hypot(bounds.x - wanted.x, bounds.y - wanted.y),
  });
  return SIZE_SHARES.flatMap((share) => {
    const limit = (side: 'width' | 'height'): number =>
      Math.min(wanted[side], Math.max(MIN_WINDOW[side], Math.floor(area[side] * share)));
    const sized = fitInside({ ...wanted, width: limit('width'), height: limit('height') }, area);
    const grid = Array.from({ length: (STEPS + 1) ** 2 }, (_, index) => ({
      ...sized,
      x: area.x + Math.round(((area.width - sized.width) * (index % (STEPS + 1))) / STEPS),
      y: area.y + Math.round(((area.height - sized.height) * Math.floor(index / (STEPS + 1))) / STEPS),
    }));
    return [sized, ...grid]
      .map(rank)
      .sort((a, b) => a.shared - b.shared || a.distance - b.distance)
      .map(({ bounds }) => bounds);
  });
}

/** Where each of `arriving` goes, if it is raised in its turn. Both lists run from back to front. */
export function uncover(area: Rect, staying: Rect[], arriving: Rect[]): Rect[] {
  let stack: Covered[] = [];
  const push = (bounds: Rect): Rect => {
    stack = [...stack.map((window) => behind(window, bounds)), { bounds, parts: [bounds] }];
    return bounds;
  };
  staying.forEach(push);
  return arriving.map((wanted) => {
    const candidates = candidatesFor(wanted, area, stack);
    for (const share of VISIBLE_SHARES) {
      const found = candidates.find((front) => stack.every((window) => staysUsable(window, front, share)));
      if (found) return push(found);
    }
    return push(wanted);
  });
}
