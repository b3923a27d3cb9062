// Moving and resizing a real window by its rectangle on the map.
import { useRef, useState, type DOMAttributes, type KeyboardEvent, type PointerEvent } from 'react';
import { MIN_WINDOW } from '../../src-main/model/chrome';
import { translate, type Point, type Rect } from '../../src-main/model/geometry';
import { monitorOf, withinReach } from '../../src-main/model/monitors';
import type { WindowId } from '../../src-main/model/state';
import { attempt } from '../host/commands';
import { sharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';

/** In the map's pixels: how far a press must travel to be a drag, and how near an edge snaps. */
const SLOP = 4;
const SNAP = 5;
/** In the desktop's pixels. */
const KEY_STEP = 40;
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -KEY_STEP, y: 0 },
  ArrowRight: { x: KEY_STEP, y: 0 },
  ArrowUp: { x: 0, y: -KEY_STEP },
  ArrowDown: { x: 0, y: KEY_STEP },
};

interface Grip {
  pointer: Point;
  from: Rect;
  /** The desktop's pixels in one of the map's. */
  scale: number;
  resizes: boolean;
  /** Null until the press has become a drag. */
  to: Rect | null;
}

function changed(rect: Rect, by: Point, resizes: boolean): Rect {
  if (!resizes) return translate(rect, by);
  const [width, height] = [
    Math.max(MIN_WINDOW.width, rect.width + by.x),
    Math.max(MIN_WINDOW.height, rect.height + by.y),
  ];
  return { ...rect, width, height };
}

/** A pixel of the map is several of the desktop's, so without help no hand could meet a work area's edge. */
function snapped(rect: Rect, { scale, resizes }: Grip): Rect {
  const { workArea: area } = monitorOf(sharedState().monitors, rect);
  const pull = (start: 'x' | 'y', extent: 'width' | 'height'): number => {
    const gaps = [
      area[start] + area[extent] - rect[start] - rect[extent],
      ...(resizes ? [] : [area[start] - rect[start]]),
    ];
    return gaps.find((gap) => Math.abs(gap) <= SNAP * scale) ?? 0;
  };
  return changed(rect, { x: pull('x', 'width'), y: pull('y', 'height') }, resizes);
}

export function useMapDrag(
  id: WindowId,
  bounds: Rect,
  extent: Rect,
): { carried: Rect | null; handlers: DOMAttributes<HTMLElement> } {
  const holdsTheMap = useFrame().id === id;
  const [carried, setCarried] = useState<Rect | null>(null);
  const grip = useRef<Grip | null>(null);
  const wasDragged = useRef(false);
  /** Where the window is being sent. */
  const goal = useRef<Rect | null>(null);

  /** One move at a time, each to the newest goal. */
  async function moveTo(rect: Rect): Promise<void> {
    const isUnderWay = goal.current !== null;
    goal.current = withinReach(sharedState().monitors, rect);
    if (isUnderWay) return;
    for (let sent: Rect | null = null; sent !== goal.current;) {
      sent = goal.current;
      if (!(await attempt('window.move', { id, ...sent }))) break;
    }
    goal.current = null;
    if (!grip.current) setCarried(null);
  }

  function onPointerDown({
    button,
    currentTarget,
    target,
    pointerId,
    screenX,
    screenY,
  }: PointerEvent<HTMLElement>): void {
    if (button !== 0) return;
    currentTarget.setPointerCapture(pointerId);
    const scale = extent.width / (currentTarget.parentElement?.clientWidth ?? extent.width);
    const resizes = (target as Element).hasAttribute('data-corner');
    grip.current = { pointer: { x: screenX, y: screenY }, from: bounds, scale, resizes, to: null };
    wasDragged.current = false;
  }

  function onPointerMove({ screenX, screenY }: PointerEvent): void {
    const held = grip.current;
    if (!held) return;
    const [x, y] = [screenX - held.pointer.x, screenY - held.pointer.y];
    if (!held.to && Math.hypot(x, y) < SLOP) return;
    const by = { x: Math.round(x * held.scale), y: Math.round(y * held.scale) };
    held.to = snapped(changed(held.from, by, held.resizes), held);
    wasDragged.current = true;
    setCarried(held.to);
    // The map must not slide away under the pointer, so its own window moves on release.
    if (!holdsTheMap) void moveTo(held.to);
  }

  function letGo(where: 'from' | 'to'): void {
    const held = grip.current;
    grip.current = null;
    if (held?.to) void moveTo(where === 'to' ? held.to : held.from);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') return letGo('from');
    if (!grip.current) wasDragged.current = false;
    const by = ARROWS[event.key];
    if (!by || event.ctrlKey || event.altKey) return;
    event.preventDefault();
    void moveTo(changed(goal.current ?? bounds, by, event.shiftKey));
  }

  return {
    carried,
    handlers: {
      onPointerDown,
      onPointerMove,
      onPointerUp: () => letGo('to'),
      onLostPointerCapture: () => letGo('from'),
      onKeyDown,
      onClick: () => void (wasDragged.current || attempt('window.raise', { id })),
    },
  };
}
