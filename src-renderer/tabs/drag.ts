// The window captures the pointer from press to release and reports its position. Main interprets the drag.
import type { Gesture } from '../../src-main/desktop/bridge';
import type { Point } from '../../src-main/model/geometry';
import type { PaneId, TabId } from '../../src-main/model/state';
import { reportGesture } from '../host/commands';

/** A press that moves less than this is a click. */
const DRAG_THRESHOLD = 4;

const onScreen = ({ screenX, screenY }: PointerEvent): Point => ({ x: screenX, y: screenY });

/** The strip takes the capture, not the tab, because the tab leaves this document when it tears off. */
export function pressTab(strip: HTMLElement, handle: Element, tab: TabId, press: PointerEvent): void {
  const corner = handle.getBoundingClientRect();
  const grab = { x: press.clientX - corner.x, y: press.clientY - corner.y };
  track(strip, press, (pointer) => ({ kind: 'dragStarted', tab, grab, pointer }));
  reportGesture({ kind: 'tabPressed', tab });
}

/** For the same reason, the window's shell takes the capture for a pane. */
export function pressPane(shell: HTMLElement, pane: PaneId, press: PointerEvent): void {
  track(shell, press, (pointer) => ({ kind: 'handleDragged', pane, pointer }));
  reportGesture({ kind: 'handlePressed', pane });
}

function track(holder: HTMLElement, press: PointerEvent, start: (pointer: Point) => Gesture): void {
  const view = holder.ownerDocument.defaultView;
  if (!view) return;
  const listeners = new view.AbortController();
  const { signal } = listeners;
  let isDragging = false;

  const move = (event: PointerEvent): void => {
    if (event.type === 'pointerrawupdate') holder.removeEventListener('pointermove', move);
    const pointer = onScreen(event);
    if (isDragging) return reportGesture({ kind: 'dragMoved', pointer });
    isDragging = Math.hypot(pointer.x - press.screenX, pointer.y - press.screenY) >= DRAG_THRESHOLD;
    if (isDragging) reportGesture(start(pointer));
  };
  const release = (event: PointerEvent): void => {
    listeners.abort();
    if (isDragging) reportGesture({ kind: 'dragReleased', pointer: onScreen(event) });
  };
  const cancel = (): void => {
    listeners.abort();
    if (isDragging) reportGesture({ kind: 'dragCancelled' });
  };
  // Key and pointer events share one queue, so Escape precedes a later release even if this thread lags.
  const escape = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape') return;
    event.preventDefault();
    event.stopImmediatePropagation();
    cancel();
  };

  holder.setPointerCapture(press.pointerId);
  // Unlike pointermove, this does not wait for the next frame. It does not always honour the capture.
  view.addEventListener('pointerrawupdate', move as EventListener, { signal, capture: true });
  // Moves that were queued behind the press, while this thread was busy, arrive only as pointermove.
  holder.addEventListener('pointermove', move, { signal });
  holder.addEventListener('pointerup', release, { signal });
  holder.addEventListener('lostpointercapture', cancel, { signal });
  view.addEventListener('keydown', escape, { signal, capture: true });
}
