// The source strip keeps the pointer for the whole drag and reports screen points; everything else is decided
// here. Merging waits for the release, because closing the source would end the pointer capture.
import { STRIP_HEIGHT, STRIP_INSET, gapNearest, stripGeometryOf, stripOf } from '../chrome';
import { contains, inflate, type Point, type Rect } from '../geometry';
import { LIMITS } from '../limits';
import { withinReach } from '../monitors';
import {
  currentBoundsOf,
  find,
  frameOf,
  isOutOfView,
  recentWindows,
  windowOfTab,
  windowOf,
} from '../queries';
import type { Drag, State, TabId, Window } from '../state';
import { emit, type Step } from '../step';
import { nextSpare } from './frames';
import { moveToNewWindow, moveTabTo, requestFocus } from './tab-membership';
import { boundsForNewWindow, place } from './placing';

/** How far a tab may move from its strip before it tears off. */
const TEAR_DISTANCE = 24;
const MERGE_MARGIN = 6;
/** Over a strip the dragged window moves down by this much, or it would hide the drop marker. */
const MERGE_OFFSET = STRIP_HEIGHT + MERGE_MARGIN;

function underPointer({ pointer, grab, origin, target }: Drag): Rect {
  const y = pointer.y - grab.y + (target ? MERGE_OFFSET : 0);
  return { ...origin.bounds, x: Math.round(pointer.x - grab.x - STRIP_INSET), y: Math.round(y) };
}

/** Where positions are unknown, the pointer is reported as if its window stood at 0,0. */
export function areaForPointer(state: State, window: Window): Rect {
  const area = currentBoundsOf(state, window);
  return state.knowsPositions ? area : { ...area, x: 0, y: 0 };
}

function isNearStrip(state: State, window: Window, point: Point, margin: number): boolean {
  return contains(inflate(stripOf(areaForPointer(state, window)), margin), point);
}

/** The strip under the pointer, unless another of our windows covers it there. */
function targetAt(state: State, { pointer, carrier }: Drag): Drag['target'] {
  const depth = ({ frame }: Window): number => state.reconciler.stacking.indexOf(frame);
  const window = recentWindows(state)
    .filter((candidate) => candidate.id !== carrier && !isOutOfView(frameOf(state, candidate)))
    .sort((a, b) => depth(a) - depth(b))
    .find((candidate) => contains(inflate(currentBoundsOf(state, candidate), MERGE_MARGIN), pointer));
  if (!window || !isNearStrip(state, window, pointer, MERGE_MARGIN)) return null;
  const bounds = currentBoundsOf(state, window);
  return {
    window: window.id,
    index: gapNearest(stripGeometryOf(window, bounds.width), pointer.x - bounds.x),
  };
}

/** A refusal would leave the drag unfinished, so at the limit a tab just stays in its strip. */
function hasRoomForWindow({ focus }: State): boolean {
  return focus.recent.length < LIMITS.windows;
}

function reorder(step: Step, drag: Drag, source: Window): void {
  const bounds = areaForPointer(step.state, source);
  const strip = stripGeometryOf(source, bounds.width);
  moveTabTo(step, drag.tab, source, gapNearest(strip, drag.pointer.x - drag.grab.x - bounds.x));
}

function follow(step: Step, drag: Drag, pointer: Point): void {
  const { state } = step;
  const source = windowOf(state, drag.origin.window);
  drag.pointer = pointer;
  if (!drag.carrier && source.tabs.length === 1 && state.knowsPositions) {
    drag.carrier = source.id;
    source.maximised = false;
  }
  if (!drag.carrier && isNearStrip(state, source, pointer, TEAR_DISTANCE)) return reorder(step, drag, source);
  if (!state.knowsPositions) return;

  drag.target = targetAt(state, drag);
  if (drag.carrier) place(step, windowOf(state, drag.carrier), underPointer(drag), false);
  else if (hasRoomForWindow(state)) {
    drag.carrier = moveToNewWindow(step, drag.tab, { bounds: underPointer(drag), focus: false }).id;
  }
}

function drop(step: Step, drag: Drag): void {
  const { state } = step;
  const target = find(state.windows, drag.target?.window);
  const window = windowOfTab(state, drag.tab);
  const hasLeftStrip = !isNearStrip(state, window, drag.pointer, TEAR_DISTANCE);
  if (target) {
    moveTabTo(step, drag.tab, target, drag.target?.index);
    target.activeTab = drag.tab;
    requestFocus(step, target);
  } else if (drag.carrier) {
    place(step, window, withinReach(state.monitors, window.bounds), true);
    requestFocus(step, window);
  } else if (window.tabs.length > 1 && hasLeftStrip && hasRoomForWindow(state)) {
    // Without positions no window can follow the pointer, so the tab tears off on the drop.
    moveToNewWindow(step, drag.tab, { bounds: boundsForNewWindow(state, window), focus: true });
  }
}

/** Puts the dragged tab back. With `only`, it does so just for a drag of that tab. */
export function cancelDrag(step: Step, only?: TabId): void {
  const { state } = step;
  const { drag } = state;
  if (!drag || (only !== undefined && only !== drag.tab)) return;
  state.drag = null;
  const source = find(state.windows, drag.origin.window);
  if (!source) return;
  if (drag.carrier === source.id) {
    source.maximised = drag.origin.maximised;
    place(step, source, drag.origin.bounds, false);
  }
  moveTabTo(step, drag.tab, source, drag.origin.index);
  source.activeTab = drag.tab;
}

/** Cancels a drag whose source frame, which has the pointer capture, is gone. Clears a target that has closed. */
export function dropStaleDrag(step: Step, { drag, frames, windows }: State): void {
  if (drag && !(drag.origin.frame in frames)) cancelDrag(step);
  else if (drag?.target && !(drag.target.window in windows) && step.state.drag) step.state.drag.target = null;
}

export const dragActions = {
  /** Sizes the next spare like the pressed tab's window, so that a tear-off has nothing to lay out again. */
  tabPressed(step: Step, { tab }: { tab: TabId }): void {
    const window = windowOfTab(step.state, tab);
    window.activeTab = tab;
    const spare = nextSpare(step.state);
    if (!spare || window.tabs.length === 1) return;
    emit(step, { kind: 'placeFrame', frame: spare.id, bounds: { ...window.bounds }, maximised: false });
  },

  dragStarted(step: Step, { tab, grab, pointer }: { tab: TabId; grab: Point; pointer: Point }): void {
    cancelDrag(step);
    const { id, frame, tabs, bounds, maximised, overlay } = windowOfTab(step.state, tab);
    if (overlay) return;
    const origin = { window: id, frame, index: tabs.indexOf(tab), bounds: { ...bounds }, maximised };
    const drag: Drag = { tab, origin, grab, pointer, carrier: null, target: null };
    step.state.drag = drag;
    follow(step, drag, pointer);
  },

  dragMoved(step: Step, { pointer }: { pointer: Point }): void {
    if (step.state.drag) follow(step, step.state.drag, pointer);
  },

  dragReleased(step: Step, { pointer }: { pointer: Point }): void {
    const { drag } = step.state;
    if (!drag) return;
    follow(step, drag, pointer);
    step.state.drag = null;
    drop(step, drag);
  },

  dragCancelled(step: Step): void {
    cancelDrag(step);
  },
};
