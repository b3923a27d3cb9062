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
import { ROUNDING, carriedTo, intendedBounds, isReachable, monitorOf, placementOf } from '../monitors';
import type { Frame, ObservedWindow, Window } from '../state';
import { scheduleObservation, type Step } from '../step';
import { unconfirmedSince, type Fault, type Finding } from './incidents';
import { cameWithMonitorChange } from './monitor-change';
import { windowManagerTimeout, hasLasted } from './delays';

/** A window that is on screen, and what was seen of it. */
interface Subject {
  window: Window;
  frame: Frame;
  seen: ObservedWindow;
}

export function positionFault(step: Step, subject: Subject): Fault | null {
  const { window, frame, seen } = subject;
  const inPlace = seen.fullscreen || isInPlace(step, subject);
  if (step.state.drag?.carrier === window.id) {
    // Nothing is judged until the drop. But the pointer may be at rest, and then no new request will come.
    if (!inPlace) awaitsAnswer(step, subject);
    return null;
  }
  if (inPlace) frame.request = null;
  else if (awaitsAnswer(step, subject)) return null;

  if (!step.state.knowsPositions) {
    if (!inPlace) adoptSize(step, subject);
    return null;
  }
  const fillsMonitor = seen.maximised || seen.fullscreen;
  if (!fillsMonitor && !isReachable(step.state.monitors, seen.bounds)) return offMonitor(step, subject);
  return inPlace ? null : boundsDiverged(step, subject);
}

function isInPlace({ state: { monitors, knowsPositions } }: Step, { window, seen }: Subject): boolean {
  if (window.maximised !== seen.maximised) return false;
  if (seen.maximised) {
    return !knowsPositions || monitorOf(monitors, window.bounds).id === monitorOf(monitors, seen.bounds).id;
  }
  const { x, y } = knowsPositions ? seen.bounds : window.bounds;
  return sameRect(window.bounds, { ...seen.bounds, x, y }, ROUNDING);
}

/**
 * Each request is made twice. Between monitors of different scale Windows gets only the second one right, and
 * Openbox pulls a window wholly onto one monitor as it appears.
 */
function awaitsAnswer(step: Step, { window, frame: { request } }: Subject): boolean {
  if (!request) return false;
  if (!hasLasted(step, request.at, windowManagerTimeout(step, PLACEMENT_TIMEOUT_MS))) return true;
  if (request.repeated) return false;
  Object.assign(request, { at: step.now, repeated: true });
  sendPlacement(step, window);
  return true;
}

function offMonitor(step: Step, subject: Subject): Fault {
  const { window, frame, seen } = subject;
  const found = finding('OffMonitor', subject, 'its title bar within reach', 'its title bar out of reach');
  const pushedByHand = !frame.request && !isInPlace(step, subject) && !isForced(step, found);
  const repair = (): string => {
    const { workArea } = monitorOf(step.state.monitors, seen.bounds);
    if (pushedByHand && !window.pinned) place(step, window, fitInside(seen.bounds, workArea), true);
    else putBack(step, window);
    return 'brought it into a work area';
  };
  return { ...found, repair, concede: () => adoptBounds(step, subject, false) };
}

function boundsDiverged(step: Step, subject: Subject): Fault {
  const { window, frame, seen } = subject;
  const { request } = frame;
  const observed = request ? 'placed elsewhere by the window manager' : 'moved';
  const found = finding('BoundsDiverged', subject, window.pinned ? 'pinned' : 'in place', observed);
  const forced = !request && isForced(step, found);

  if (window.maximised !== seen.maximised && !forced) {
    // Maximising and restoring are routine. Where the window has ended up is judged by the next look.
    const adopt = (): null => {
      window.maximised = seen.maximised;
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
    return { ...found, repair, concede: () => adoptBounds(step, subject, false) };
  }
  const adopt = (): string => {
    adoptBounds(step, subject, request?.intended ?? true);
    return 'adopted the new bounds';
  };
  return { ...found, adopt };
}

function finding(kind: Finding['kind'], subject: Subject, expected: string, observed: string): Finding {
  return {
    kind,
    window: subject.window.id,
    nativeId: subject.frame.nativeId,
    expected: { state: expected, bounds: { ...subject.window.bounds } },
    observed: { state: observed, bounds: { ...subject.seen.bounds } },
  };
}

function isForced(step: Step, found: Finding): boolean {
  return cameWithMonitorChange(step, unconfirmedSince(step, found));
}

function putBack(step: Step, window: Window): void {
  place(step, window, intendedBounds(step.state.monitors, window), false);
}

/** A maximised window keeps its own size, and takes it along to the monitor that it now fills. */
function adoptBounds({ state }: Step, { window, frame, seen }: Subject, intended: boolean): void {
  const { monitors } = state;
  frame.request = null;
  window.maximised = seen.maximised;
  window.bounds = seen.maximised
    ? carriedTo(monitorOf(monitors, seen.bounds), placementOf(monitors, window.bounds).rect)
    : { ...seen.bounds };
  if (intended) rememberPlacement(state, window);
}

/** Where the platform withholds positions, the size is all there is to follow, and none of it is drift. */
function adoptSize({ state }: Step, { window, frame, seen }: Subject): void {
  frame.request = null;
  window.maximised = seen.maximised;
  if (seen.maximised) return;
  window.bounds = { ...window.bounds, width: seen.bounds.width, height: seen.bounds.height };
  rememberPlacement(state, window);
}
