import { overlap, type Rect } from './geometry';
import { isOutOfView } from './queries';
import type { FrameId, State } from './state';

/** The parts of `rect` that are outside `hole`. */
export function subtract(rect: Rect, hole: Rect): Rect[] {
  const { width, height } = overlap(rect, hole);
  if (width === 0 || height === 0) return [rect];
  const [x, y] = [Math.max(rect.x, hole.x), Math.max(rect.y, hole.y)];
  return [
    { ...rect, height: y - rect.y },
    { ...rect, y: y + height, height: rect.y + rect.height - y - height },
    { x: rect.x, y, width: x - rect.x, height },
    { x: x + width, y, width: rect.x + rect.width - x - width, height },
  ].filter((part) => part.width > 0 && part.height > 0);
}

/** The frames that are wholly behind other frames, as last observed. */
export function coveredFrames({ frames, reconciler }: State): FrameId[] {
  const inFront: Rect[] = [];
  return reconciler.stacking.filter((id) => {
    const frame = frames[id];
    if (!frame?.lastObserved?.mapped || isOutOfView(frame)) return false;
    const { bounds } = frame.lastObserved;
    const visible = inFront.reduce((parts, hole) => parts.flatMap((part) => subtract(part, hole)), [bounds]);
    inFront.push(bounds);
    return visible.length === 0;
  });
}
