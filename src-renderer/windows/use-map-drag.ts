// Moving and resizing a real window by its rectangle on the map.
import { useRef, useState, type DOMAttributes, type KeyboardEvent, type PointerEvent } from 'react';
import { MIN_WINDOW } from '../../src-main/model/chrome';
import { translate, type Point, type Rect } from '../../src-main/model/geometry';
import { monitorOf, withinReach } from '../../src-main/model/monitors';
import { sharedState } from '../host/shared-state';

/** In the map's pixels: how far a press must travel to be a drag, and how near an edge snaps. */
const DRAG_THRESHOLD = 4;
const SNAP = 5;
/** In the desktop's pixels. */
const KEY_STEP = 40;
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -KEY_STEP, y: 0 },
  ArrowRight: { x: KEY_STEP, y: 0 },
  ArrowUp: { x: 0, y: -KEY_STEP },
  ArrowDown: { x: 0, y: KEY_STEP },
};

interface Drag {
  pointer: Point;
  from: Rect;
  /** Desktop pixels per map pixel. */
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

/** One map pixel is several desktop pixels, so without snapping a drag could not reach a work area's edge exactly. */
function snapped(rect: Rect, { scale, resizes }: Drag): Rect {
  const { workArea: area } = monitorOf(sharedState().monitors, rect);
  const snapOffset = (start: 'x' | 'y', extent: 'width' | 'height'): number => {
    const gaps = [
      area[start] + area[extent] - rect[start] - rect[extent],
      ...(resizes ? [] : [area[start] - rect[start]]),
    ];
    return gaps.find((gap) => Math.abs(gap) <= SNAP * scale) ?? 0;
  };
  return changed(rect, { x: snapOffset('x', 'width'), y: snapOffset('y', 'height') }, resizes);
}

interface Subject {
  /** Resolves to undefined if it failed. */
  move(this: void, to: Rect): Promise<object | undefined>;
  click(this: void): unknown;
  /** It is the window that shows this map. */
  isOwnWindow?: boolean;
}

export function useMapDrag(
  bounds: Rect,
  extent: Rect,
  { move, click, isOwnWindow }: Subject,
): { dragged: Rect | null; handlers: DOMAttributes<HTMLElement> } {
  const [dragged, setDragged] = useState<Rect | null>(null);
  const dragRef = useRef<Drag | null>(null);
  const wasDragged = useRef(false);
  /** The latest requested bounds. */
  const targetBounds = useRef<Rect | null>(null);

  /** Sends one move at a time, always to the latest target. */
  async function moveTo(rect: Rect): Promise<void> {
    const isMoving = targetBounds.current !== null;
    targetBounds.current = withinReach(sharedState().monitors, rect);
    if (isMoving) return;
    for (let sent: Rect | null = null; sent !== targetBounds.current;) {
      sent = targetBounds.current;
      if (!(await move(sent))) break;
    }
    targetBounds.current = null;
    if (!dragRef.current?.to) setDragged(null);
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
    const from = targetBounds.current ?? bounds;
    dragRef.current = { pointer: { x: screenX, y: screenY }, from, scale, resizes, to: null };
    wasDragged.current = false;
  }

  function onPointerMove({ screenX, screenY }: PointerEvent): void {
    const drag = dragRef.current;
    if (!drag) return;
    const [x, y] = [screenX - drag.pointer.x, screenY - drag.pointer.y];
    if (!drag.to && Math.hypot(x, y) < DRAG_THRESHOLD) return;
    const by = { x: Math.round(x * drag.scale), y: Math.round(y * drag.scale) };
    drag.to = snapped(changed(drag.from, by, drag.resizes), drag);
    wasDragged.current = true;
    setDragged(drag.to);
    // The map must not slide away under the pointer, so its own window moves on release.
    if (!isOwnWindow) void moveTo(drag.to);
  }

  function endDrag(where: 'from' | 'to'): void {
    const drag = dragRef.current;
    dragRef.current = null;
    if (drag?.to) void moveTo(where === 'to' ? drag.to : drag.from);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') return endDrag('from');
    if (!dragRef.current) wasDragged.current = false;
    const by = ARROWS[event.key];
    if (!by || event.ctrlKey || event.altKey) return;
    event.preventDefault();
    void moveTo(changed(targetBounds.current ?? bounds, by, event.shiftKey));
  }

  return {
    dragged,
    handlers: {
      onPointerDown,
      onPointerMove,
      onPointerUp: () => endDrag('to'),
      onLostPointerCapture: () => endDrag('from'),
      onKeyDown,
      onClick: () => void (wasDragged.current || click()),
    },
  };
}
