// Is each window where the model has it? When it is not, what happens depends on who moved it:
//
//   the operator, or a tiling manager     adopt the move, and remember it
//   the window manager, answering us      adopt the move, and remember it if our request was intent
//   the system, as monitors changed       put the window back
//   anybody, when the window is pinned    put the window back
//
// Whoever moved it, a window whose title bar is out of reach is brought into a work area.
import { PLACEMENT_TIMEOUT_MS, place, rememberPlacement, sendPlacement } from '../actions/placing';
import { fitInside, sameRect } from '../geometry';
import {
  ROUNDING,
  hasPlacementFor,
  movedToMonitor,
  intendedBounds,
  isReachable,
  monitorOf,
  placementOf,
} from '../monitors';
import type { Frame, ObservedWindow, Window } from '../state';
import { scheduleObservation, type Step } from '../step';
import { unconfirmedSince, type Fault, type Finding } from './incidents';
import { cameWithMonitorChange } from './monitor-change';
import { windowManagerTimeout, hasLasted } from './delays';

/** A window that is on screen, and its latest observation. */
interface Subject {
  window: Window;
  frame: Frame;
  observed: ObservedWindow;
}

export function positionFault(step: Step, subject: Subject): Fault | null {
  const { window, frame, observed } = subject;
  // To be full screen somewhere else, a window leaves full screen, moves, and enters it again.
  const isLeavingFullscreen = frame.modeRequest?.count === 0 && frame.request?.repeated === false;
  const inPlace = (observed.fullscreen && !isLeavingFullscreen) || isInPlace(step, subject);
  if (step.state.drag?.carrier === window.id) {
    // No fault is raised until the drop. But a resting pointer sends no new request, so repeat the last one.
    if (!inPlace) awaitsPlacement(step, subject);
    return null;
  }
  if (observed.fullscreen && !frame.request) followFullscreen(step, subject);
  if (inPlace) frame.request = null;
  else if (awaitsPlacement(step, subject)) return null;

  if (!step.state.knowsPositions) {
    if (!inPlace) adoptSize(step, subject);
    return null;
  }
  const fillsMonitor = observed.maximised || observed.fullscreen;
  if (!fillsMonitor && !isReachable(step.state.monitors, observed.bounds)) return offMonitor(step, subject);
  return inPlace ? null : boundsDiverged(step, subject);
}

function isInPlace({ state: { monitors, knowsPositions } }: Step, { window, observed }: Subject): boolean {
  if (window.maximised !== observed.maximised) return false;
  if (observed.maximised) {
    return (
      !knowsPositions || monitorOf(monitors, window.bounds).id === monitorOf(monitors, observed.bounds).id
    );
  }
  const { x, y } = knowsPositions ? observed.bounds : window.bounds;
  return sameRect(window.bounds, { ...observed.bounds, x, y }, ROUNDING);
}

/**
 * Each request is made twice. Between monitors of different scale Windows gets only the second one right, and
 * Openbox pulls a window wholly onto one monitor as it appears.
 */
function awaitsPlacement(step: Step, { window, frame: { request } }: Subject): boolean {
  if (!request) return false;
  if (!hasLasted(step, request.at, windowManagerTimeout(step, PLACEMENT_TIMEOUT_MS))) return true;
  if (request.repeated) return false;
  Object.assign(request, { at: step.now, repeated: true });
  sendPlacement(step, window);
  return true;
}

function offMonitor(step: Step, subject: Subject): Fault {
  const { window, frame, observed } = subject;
  const found = finding('OffMonitor', subject, 'its title bar within reach', 'its title bar out of reach');
  const movedByOperator = !frame.request && !isInPlace(step, subject) && !isForced(step, found);
  const repair = (): string => {
    const { workArea } = monitorOf(step.state.monitors, observed.bounds);
    if (movedByOperator && !window.pinned) place(step, window, fitInside(observed.bounds, workArea), true);
    else putBack(step, window);
    return 'brought it into a work area';
  };
  return { ...found, repair, onGiveUp: () => adoptBounds(step, subject, false) };
}

function boundsDiverged(step: Step, subject: Subject): Fault {
  const { window, frame, observed } = subject;
  const { request } = frame;
  const actual = request ? 'placed elsewhere by the window manager' : 'moved';
  const found = finding('BoundsDiverged', subject, window.pinned ? 'pinned' : 'in place', actual);
  const forced = !request && isForced(step, found);

  if (window.maximised !== observed.maximised && !forced) {
    // Maximising and restoring are routine. The next observation checks the resulting bounds.
    const adopt = (): null => {
      window.maximised = observed.maximised;
      scheduleObservation(step, 0);
      return null;
    };
    return { ...found, adopt };
  }
  if (forced || window.pinned) {
    const repair = (): string => {
      putBack(step, window);
      return 'put it back';
    };
    return { ...found, repair, onGiveUp: () => adoptBounds(step, subject, false) };
  }
  const adopt = (): string => {
    adoptBounds(step, subject, request?.intended ?? true);
    return 'adopted the new bounds';
  };
  return { ...found, adopt };
}

function finding(kind: Finding['kind'], subject: Subject, expected: string, actual: string): Finding {
  return {
    kind,
    window: subject.window.id,
    nativeId: subject.frame.nativeId,
    expected: { state: expected, bounds: { ...subject.window.bounds } },
    observed: { state: actual, bounds: { ...subject.observed.bounds } },
  };
}

function isForced(step: Step, found: Finding): boolean {
  return cameWithMonitorChange(step, unconfirmedSince(step, found));
}

/** A window that an unplug displaced has no placement on these monitors, and returns to the room found for it. */
function putBack(step: Step, window: Window): void {
  const { monitors } = step.state;
  const isDisplaced = !hasPlacementFor(monitors, window) && isReachable(monitors, window.bounds);
  place(step, window, isDisplaced ? window.bounds : intendedBounds(monitors, window), false);
}

/** A maximised window keeps its own size, and takes it along to the monitor that it now fills. */
function adoptBounds({ state }: Step, { window, frame, observed }: Subject, intended: boolean): void {
  const { monitors } = state;
  frame.request = null;
  window.maximised = observed.maximised;
  window.bounds = observed.maximised
    ? movedToMonitor(monitorOf(monitors, observed.bounds), placementOf(monitors, window.bounds).rect)
    : { ...observed.bounds };
  if (intended) rememberPlacement(state, window);
}

/** A full-screen window that was sent to another monitor must be restored there. */
function followFullscreen(step: Step, { window, observed }: Subject): void {
  const { monitors, knowsPositions, reconciler } = step.state;
  const monitor = monitorOf(monitors, observed.bounds);
  if (!knowsPositions || monitor.id === monitorOf(monitors, window.bounds).id) return;
  if (cameWithMonitorChange(step, reconciler.observedAt)) return;
  window.bounds = movedToMonitor(monitor, placementOf(monitors, window.bounds).rect);
  rememberPlacement(step.state, window);
}

/** Where the platform does not report positions, only the size is followed, and no change is drift. */
function adoptSize({ state }: Step, { window, frame, observed }: Subject): void {
  frame.request = null;
  window.maximised = observed.maximised;
  if (observed.maximised) return;
  window.bounds = { ...window.bounds, width: observed.bounds.width, height: observed.bounds.height };
  rememberPlacement(state, window);
}
