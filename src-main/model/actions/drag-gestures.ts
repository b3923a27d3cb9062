// The source strip keeps the pointer for the whole drag and reports screen points; everything else is decided
// here. Merging waits for the release, because closing the source would end the pointer capture.
// A dragged pane stays in its split until it leaves its window. From then on it is the only pane of a dragged tab.
import { STRIP_HEIGHT, STRIP_INSET, boundsAround, gapNearest, stripGeometryOf, stripOf } from '../chrome';
import { contains, fitInside, inflate, type Point, type Rect } from '../geometry';
import { areaForPointer, landingIn, paneRectsOf } from '../landing';
import { LIMITS } from '../limits';
import { monitorOf, withinReach } from '../monitors';
import {
  find,
  frameOf,
  isOutOfView,
  paneOf,
  recentWindows,
  terminalTabOf,
  windowOfTab,
  windowOf,
} from '../queries';
import { tabsByRecency } from '../recency';
import type { Drag, PaneId, State, TabId, Window } from '../state';
import { emit, type Step } from '../step';
import { cancelDrag, putBack } from './drag';
import { nextSpare } from './frames';
import { moveToNewWindow, moveTabTo, requestFocus } from './tab-membership';
import { breakOut, paneMoveActions } from './pane-moves';
import { boundsForNewWindow, place } from './placing';
import { formerSplitsOf } from './splits';

/** How far a tab may move from its strip before it tears off. */
const TEAR_DISTANCE = 24;
const MERGE_MARGIN = 6;
/** Over a strip or a pane's edge the dragged window moves down by this much, or it would hide the drop marker. */
const MERGE_OFFSET = STRIP_HEIGHT + MERGE_MARGIN;
/** A torn-off pane hangs from the middle of its new tab. */
const PANE_GRAB = { x: 100, y: STRIP_HEIGHT / 2 };

function underPointer({ pointer, grab, origin, target, landing }: Drag): Rect {
  const y = pointer.y - grab.y + (target || landing ? MERGE_OFFSET : 0);
  return { ...origin.bounds, x: Math.round(pointer.x - grab.x - STRIP_INSET), y: Math.round(y) };
}

function isNearStrip(state: State, window: Window, point: Point, margin: number): boolean {
  return contains(inflate(stripOf(areaForPointer(state, window)), margin), point);
}

/** The front one of our windows under the pointer. */
function windowAt(state: State, { pointer, carrier, origin }: Drag): Window | undefined {
  const depth = ({ frame }: Window): number => state.reconciler.stacking.indexOf(frame);
  return recentWindows(state)
    .filter(({ id }) => id !== carrier && (state.knowsPositions || id === origin.window))
    .filter((candidate) => !isOutOfView(frameOf(state, candidate)))
    .sort((a, b) => depth(a) - depth(b))
    .find((candidate) => contains(inflate(areaForPointer(state, candidate), MERGE_MARGIN), pointer));
}

/** Finds the strip or the pane that a release would drop it on. */
function aim(state: State, drag: Drag): void {
  const window = windowAt(state, drag);
  const isOnStrip = window && isNearStrip(state, window, drag.pointer, MERGE_MARGIN);
  const landing = window && !isOnStrip ? landingIn(state, window, drag) : undefined;
  if (landing) drag.landing = landing;
  else delete drag.landing;
  drag.target = null;
  if (!isOnStrip) return;
  const { x, width } = areaForPointer(state, window);
  drag.target = { window: window.id, index: gapNearest(stripGeometryOf(window, width), drag.pointer.x - x) };
}

/** A refusal would leave the drag unfinished, so at a limit what is dragged just stays where it is. */
function hasRoomForWindow({ focus }: State): boolean {
  return focus.recent.length < LIMITS.windows;
}

function hasRoomForTab({ tabs }: State): boolean {
  return Object.keys(tabs).length < LIMITS.tabs;
}

function mayTearOffPane(state: State, { tab, origin, pointer }: Drag): boolean {
  const isOutside = !contains(areaForPointer(state, windowOf(state, origin.window)), pointer);
  const isSplit = !('leaf' in terminalTabOf(state, tab).splits);
  return isOutside && isSplit && hasRoomForWindow(state) && hasRoomForTab(state);
}

function followPane(step: Step, drag: Drag, pane: NonNullable<Drag['pane']>): void {
  aim(step.state, drag);
  if (!step.state.knowsPositions || !mayTearOffPane(step.state, drag)) return;
  pane.from = formerSplitsOf(step.state, drag.tab);
  const { tab, window } = breakOut(step, pane.id, { newWindow: true, bounds: underPointer(drag) });
  Object.assign(drag, { tab, carrier: window });
}

function reorder(step: Step, drag: Drag, source: Window): void {
  const bounds = areaForPointer(step.state, source);
  const strip = stripGeometryOf(source, bounds.width);
  moveTabTo(step, drag.tab, source, gapNearest(strip, drag.pointer.x - drag.grab.x - bounds.x));
}

function follow(step: Step, drag: Drag, pointer: Point): void {
  const { state } = step;
  drag.pointer = pointer;
  if (drag.carrier) {
    aim(state, drag);
    return place(step, windowOf(state, drag.carrier), underPointer(drag), false);
  }
  if (drag.pane) return followPane(step, drag, drag.pane);
  const source = windowOf(state, drag.origin.window);
  if (source.tabs.length === 1 && state.knowsPositions) {
    drag.carrier = source.id;
    source.maximised = false;
  }
  if (!drag.carrier && isNearStrip(state, source, pointer, TEAR_DISTANCE)) return reorder(step, drag, source);
  if (!state.knowsPositions) return;

  aim(state, drag);
  if (drag.carrier) place(step, windowOf(state, drag.carrier), underPointer(drag), false);
  else if (hasRoomForWindow(state)) {
    drag.carrier = moveToNewWindow(step, drag.tab, { bounds: underPointer(drag), focus: false }).id;
    // The press hid the tab that was in use, which is the likeliest one to be joined.
    const used = tabsByRecency(state).find(({ id, lastUse }) => lastUse && source.tabs.includes(id));
    if (used) source.activeTab = used.id;
  }
}

/** Drops on panes, and drops of panes, start from where things were, so that they are undone as the commands are. */
function dropOnPane(step: Step, drag: Drag, { pane: to, side }: NonNullable<Drag['landing']>): void {
  const focusRequest = 'operator';
  putBack(step, drag);
  if (side === 'middle') {
    if (drag.pane) paneMoveActions.swapPanes(step, { pane: drag.pane.id, other: to, focusRequest });
  } else if (drag.pane) paneMoveActions.movePane(step, { pane: drag.pane.id, to, side, focusRequest });
  else paneMoveActions.joinTab(step, { tab: drag.tab, to, side, focusRequest });
}

function dropPane(step: Step, drag: Drag, pane: PaneId): void {
  const { state } = step;
  putBack(step, drag);
  if (drag.target && hasRoomForTab(state))
    paneMoveActions.breakOutPane(step, { pane, ...drag.target, focusRequest: 'operator' });
  else if (!drag.target && mayTearOffPane(state, drag))
    paneMoveActions.tearOffPane(step, { pane, focusRequest: 'operator' });
}

/** A new window is fitted, since its last lines hold the prompt. One that was only moved stays where it is put. */
function restingPlace({ monitors }: State, { carrier, origin, pointer }: Drag, bounds: Rect): Rect {
  if (carrier === origin.window) return withinReach(monitors, bounds);
  return fitInside(bounds, monitorOf(monitors, { ...pointer, width: 1, height: 1 }).workArea);
}

function drop(step: Step, drag: Drag): void {
  const { state } = step;
  if (drag.landing) return dropOnPane(step, drag, drag.landing);
  if (drag.pane && (drag.target || !drag.carrier)) return dropPane(step, drag, drag.pane.id);
  const target = find(state.windows, drag.target?.window);
  const window = windowOfTab(state, drag.tab);
  const hasLeftStrip = !isNearStrip(state, window, drag.pointer, TEAR_DISTANCE);
  if (target) {
    moveTabTo(step, drag.tab, target, drag.target?.index);
    target.activeTab = drag.tab;
    requestFocus(step, target);
  } else if (drag.carrier) {
    place(step, window, restingPlace(state, drag, window.bounds), true);
    requestFocus(step, window);
  } else if (window.tabs.length > 1 && hasLeftStrip && hasRoomForWindow(state)) {
    // Without positions no window can follow the pointer, so the tab tears off on the drop.
    moveToNewWindow(step, drag.tab, { bounds: boundsForNewWindow(state, window), focus: true });
  }
}

/** The bounds of a window that fits around the pane. Null for a pane that is hidden, or is all that its tab shows. */
function boundsAroundPane(state: State, pane: PaneId): Rect | null {
  const tab = terminalTabOf(state, paneOf(state, pane).tab);
  const window = windowOfTab(state, tab.id);
  const rects = paneRectsOf(state, window, tab);
  const rect = rects.size > 1 && rects.get(pane);
  return rect ? { ...window.bounds, ...boundsAround(rect) } : null;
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

  handlePressed(step: Step, { pane }: { pane: PaneId }): void {
    const [spare, bounds] = [nextSpare(step.state), boundsAroundPane(step.state, pane)];
    if (spare && bounds) emit(step, { kind: 'placeFrame', frame: spare.id, bounds, maximised: false });
  },

  handleDragged(step: Step, { pane, pointer }: { pane: PaneId; pointer: Point }): void {
    cancelDrag(step);
    const bounds = boundsAroundPane(step.state, pane);
    if (!bounds) return;
    const { tab } = paneOf(step.state, pane);
    const { id, frame, tabs, maximised } = windowOfTab(step.state, tab);
    const origin = { window: id, frame, index: tabs.indexOf(tab), bounds, maximised };
    const drag: Drag = {
      tab,
      pane: { id: pane },
      origin,
      grab: PANE_GRAB,
      pointer,
      carrier: null,
      target: null,
    };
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
