// Monitor changes come in bursts, during which the system moves windows. After a burst, each window
// goes to its place for the monitors that are left. None of these moves is ever saved as intent.
import { expectInPlace, place, restoreMode } from '../actions/placing';
import { overlap, sameRect, type Rect } from '../geometry';
import {
  ROUNDING,
  hasPlacementFor,
  intendedBounds,
  monitorKey,
  monitorOf,
  monitorWithKey,
} from '../monitors';
import { frameOf, isOutOfView, modeOf, recentWindows } from '../queries';
import type { Monitor, Observation, Window } from '../state';
import { emit, type Step } from '../step';
import { isDisplaced, makeRoom, type Target } from './displaced';
import { recordRepair } from './incidents';
import { CONFIRM_MS, hasLasted } from './delays';

/** A move first observed this soon after the monitors changed is attributed to the system. */
const FORCED_MOVE_MS = 500;

/** Stores the observed monitors. Returns false while they are changing, when positions cannot be checked. */
export function syncMonitors(step: Step, { monitors, monitorEvents }: Observation): boolean {
  const { state } = step;
  const { reconciler } = state;
  // With every monitor asleep the last known ones are kept, so that nothing is placed on a guess.
  const asleep = monitors.length === 0;
  const changed = !asleep && JSON.stringify(monitors) !== JSON.stringify(state.monitors);
  // A monitor may have left and returned since the last observation, as it does while the machine sleeps.
  const reported = monitorEvents !== reconciler.monitorEvents;
  if (reported) reconciler.monitorEvents = monitorEvents;
  if (changed || reported || asleep !== (reconciler.monitorChange?.asleep ?? false)) {
    const before = reconciler.monitorChange?.before ?? [...state.monitors];
    reconciler.monitorChange = { at: reconciler.observedAt, before, asleep };
  }
  if (changed) state.monitors = monitors;

  const change = reconciler.monitorChange;
  if (!change?.before) return true;
  if (asleep || !hasLasted(step, change.at, CONFIRM_MS)) return false;
  if (state.knowsPositions) repositionAll(step, change.before);
  change.before = null;
  return true;
}

export function cameWithMonitorChange({ state }: Step, firstObservedAt: number): boolean {
  const change = state.reconciler.monitorChange;
  return change !== null && firstObservedAt - change.at < FORCED_MOVE_MS;
}

/** A window stays if nothing under it has changed, unless it has another place on the new set of monitors. */
function destination(window: Window, before: Monitor[], after: Monitor[]): Rect {
  const isUnder = ({ bounds }: Monitor): boolean =>
    Object.values(overlap(bounds, window.bounds)).every(Boolean);
  const isUnchanged = (old: Monitor): boolean =>
    after.some(
      ({ bounds, scale, label }) =>
        sameRect(bounds, old.bounds) && scale === old.scale && label === old.label,
    );
  const intended = intendedBounds(after, window);
  const belongsElsewhere =
    hasPlacementFor(after, window) && !sameRect(intended, intendedBounds(before, window));
  const under = before.filter(isUnder);
  return under.length > 0 && under.every(isUnchanged) && !belongsElsewhere ? { ...window.bounds } : intended;
}

function repositionAll(step: Step, before: Monitor[]): void {
  const { state } = step;
  const { monitors, drag, reconciler } = state;
  const targets = recentWindows(state)
    .filter(({ id }) => id !== drag?.carrier)
    .map((window) => {
      const bounds = destination(window, before, monitors);
      const displaced = !sameRect(bounds, window.bounds) && isDisplaced(monitors, window);
      const lostMonitor = !hasSurvived(monitorOf(before, window.bounds), before, monitors);
      return { window, bounds, displaced, lostMonitor, mode: modeOf(window) };
    });
  const depthOf = ({ window }: Target): number => reconciler.stacking.indexOf(window.frame);
  const inView = targets.filter(({ window }) => !isOutOfView(frameOf(state, window)));
  const raised = makeRoom(monitors, inView.sort((a, b) => depthOf(a) - depthOf(b)).reverse());
  for (const { window, bounds, mode } of targets)
    reposition(step, window, before, bounds, mode !== modeOf(window));
  for (const { frame } of raised) emit(step, { kind: 'raiseFrame', frame });
}

function hasSurvived(monitor: Monitor, before: Monitor[], after: Monitor[]): boolean {
  return monitorWithKey(after, monitorKey(before, monitor)) !== undefined;
}

function reposition(step: Step, window: Window, before: Monitor[], target: Rect, changesMode: boolean): void {
  const { monitors } = step.state;
  const frame = frameOf(step.state, window);
  const { lastObserved: observed, nativeId } = frame;
  const isShown = observed?.mapped && !frame.request && !observed.minimised;
  const isOnItsMonitor = (bounds: Rect): boolean =>
    monitorOf(monitors, bounds).id === monitorOf(monitors, window.bounds).id;
  // The bounds of a window that fills a monitor say only which monitor that is.
  const fillsOther = isShown && observed.fullscreen && !isOnItsMonitor(observed.bounds);
  const showsOwnBounds = isShown && !window.maximised && !observed.fullscreen;
  const actual = showsOwnBounds || fillsOther ? observed.bounds : window.bounds;
  const [was, is] = [monitorOf(before, window.bounds), monitorOf(monitors, target)];
  const moves = changesMode || !sameRect(target, actual, ROUNDING) || !sameRect(target, window.bounds);
  if (!moves && was.scale === is.scale) {
    // The system may have moved it while it was out of view, which must not be adopted as intent later.
    if (isOutOfView(frame)) expectInPlace(step, frame, false);
    return;
  }

  const survived = hasSurvived(was, before, monitors);
  recordRepair(step, moves ? 'moved it to its place for these monitors' : 'refreshed its scale', {
    kind: 'MonitorChanged',
    window: window.id,
    nativeId,
    expected: { state: `on ${describe(is)}`, bounds: target },
    observed: {
      state: `${describe(was)} ${survived ? 'is no longer its place' : 'is gone or has changed'}`,
      bounds: { ...actual },
    },
  });
  place(step, window, target, false);
  if (window.fullscreen) restoreMode(step, frame, window);
}

function describe({ label, bounds, scale }: Monitor): string {
  return `${label || 'a monitor'} ${bounds.width}x${bounds.height} at ${bounds.x},${bounds.y}, scale ${scale}`;
}
