import { DEFAULT_WINDOW } from '../chrome';
import { centredIn, fitInside, translate, type Rect } from '../geometry';
import { monitorOf, monitorSetKey, placementOf, primaryMonitor } from '../monitors';
import { frameOf, recentWindows } from '../queries';
import type { Frame, State, Window } from '../state';
import { emit, scheduleObservation, type Step } from '../step';

const MAX_MONITOR_SETS = 16;
const CASCADE = { x: 36, y: 36 };

/** How long a window manager gets to apply a move. */
export const PLACEMENT_TIMEOUT_MS = 250;

/** Asks for a window to move. Only an `intended` move is saved as its placement. */
export function place(step: Step, window: Window, bounds: Rect, intended: boolean): void {
  window.bounds = { ...bounds };
  if (intended) rememberPlacement(step.state, window);
  if (intended) delete window.fullscreen;
  const frame = frameOf(step.state, window);
  if (frame.shownAt === null) return;
  expectInPlace(step, frame, intended);
  // A move ends full screen. Until it has, the window's mode must not be read from the system.
  if (frame.lastObserved?.fullscreen) frame.modeRequest = { at: step.now, count: 0, thenFocus: false };
  sendPlacement(step, window);
}

/** Until the frame is observed in place, any other position counts as the window manager's response. */
export function expectInPlace(step: Step, frame: Frame, intended: boolean): void {
  frame.request = { at: step.now, intended, repeated: false };
}

/** Has the reconciler give the frame its window's virtual desktop and full screen, once it is in place. */
export function restoreMode(
  step: Step,
  frame: Frame,
  { fullscreen, desktop }: Window,
  thenFocus = false,
): void {
  if (fullscreen || desktop !== undefined) frame.modeRequest = { at: step.now, count: 0, thenFocus };
}

export function sendPlacement(step: Step, { frame, bounds, maximised }: Window): void {
  emit(step, { kind: 'placeFrame', frame, bounds: { ...bounds }, maximised });
  scheduleObservation(step, PLACEMENT_TIMEOUT_MS);
}

export function rememberPlacement(
  { monitors }: State,
  window: Pick<Window, 'bounds' | 'placements' | 'suspendedMode'>,
): void {
  delete window.suspendedMode;
  if (monitors.length === 0) return;
  const set = monitorSetKey(monitors);
  const others = window.placements.filter((placement) => placement.monitors !== set);
  const latest = { monitors: set, ...placementOf(monitors, window.bounds) };
  window.placements = [...others, latest].slice(-MAX_MONITOR_SETS);
}

/** A step down and to the right of `beside`, which is the most recent window unless one is named. */
export function boundsForNewWindow(state: State, beside = recentWindows(state)[0]): Rect {
  if (!beside) return centredIn(DEFAULT_WINDOW, primaryMonitor(state.monitors).workArea);
  const { workArea } = monitorOf(state.monitors, beside.bounds);
  const taken = Object.values(state.windows).map((window) => window.bounds);
  let bounds = beside.bounds;
  for (let steps = 0; steps <= taken.length; steps++) {
    bounds = fitInside(translate(bounds, CASCADE), workArea);
    if (!taken.some(({ x, y }) => x === bounds.x && y === bounds.y)) break;
  }
  return bounds;
}
