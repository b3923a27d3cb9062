// Compares attached windows with the model, as `reconcile/position.ts` does ours. They are another program's, so
// any move is adopted, except one that the system made as the monitors changed.
import { original } from 'immer';
import { PLACEMENT_TIMEOUT_MS, rememberPlacement } from '../actions/placing';
import { sameRect, translate, type Rect } from '../geometry';
import { hasPlacementFor, intendedBounds, isReachable, monitorOf, monitorWithKey } from '../monitors';
import { recentWindows } from '../queries';
import { hasLasted, windowManagerTimeout } from '../reconcile/delays';
import { recordRepair, unconfirmedSince, type Fault, type Finding } from '../reconcile/incidents';
import { cameWithMonitorChange } from '../reconcile/monitor-change';
import type { State } from '../state';
import { emit, scheduleObservation, type Step } from '../step';
import { uncover } from '../uncover';
import { forget } from './actions';
import {
  describeMonitors,
  isInPlace,
  leaveTiling,
  placeAttached,
  sendAttachedPlacement,
  withinLimits,
} from './placing';
import { attachedWindows, shownAttached } from './queries';
import type { Attached, ForeignObservation, ForeignWindow } from './state';

interface Subject {
  attached: Attached;
  observed: ForeignWindow;
}

const differs = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);

/** Stores only what changed, since each change is sent to the renderer. */
function store({ foreign }: State, { windows, focused }: ForeignObservation): void {
  // Reading through the draft would make a proxy of every window.
  const before = original(foreign) ?? foreign;
  const order = windows.map(({ nativeId }) => nativeId);
  for (const nativeId of before.order) if (!order.includes(nativeId)) delete foreign.windows[nativeId];
  for (const window of windows)
    if (differs(before.windows[window.nativeId], window)) foreign.windows[window.nativeId] = window;
  if (differs(before.order, order)) foreign.order = order;
  foreign.focused = focused;
  const open = before.offers.filter(({ nativeId, pid }) => foreign.windows[nativeId]?.pid === pid);
  if (open.length < before.offers.length) foreign.offers = open;
}

/** Without an observation, as when the probe has failed, no window is listed and every attachment is kept. */
export function foreignFaults(
  step: Step,
  observation: ForeignObservation | undefined,
  monitorsAreSteady: boolean,
): Fault[] {
  const { state } = step;
  store(state, observation ?? { windows: [], focused: null });
  if (!observation) return [];
  return attachedWindows(state).flatMap((attached) => {
    // An observation from before our latest request is stale for this window.
    if (!hasLasted(step, Math.max(attached.markedAt ?? 0, attached.request?.at ?? 0), 1)) return [];
    const observed = observation.windows.find(({ nativeId }) => nativeId === attached.nativeId);
    if (observed?.mark !== attached.mark) {
      forget(step, attached, 'gone');
      return [];
    }
    attached.markedAt = null;
    const canBePlaced = monitorsAreSteady && observed.shown && !observed.fullscreen;
    return (canBePlaced && positionFault(step, { attached, observed })) || [];
  });
}

/** No move is pending, or none can be observed. */
export function isAttachedSettled({ foreign }: State, { nativeId, request, markedAt }: Attached): boolean {
  const window = foreign.windows[nativeId];
  return !window || (markedAt === null && (request === null || !window.shown || window.fullscreen));
}

function positionFault(step: Step, subject: Subject): Fault | null {
  const { attached, observed } = subject;
  const { monitors } = step.state;
  if (attached.placedOn !== describeMonitors(monitors) && followMonitors(step, subject)) return null;
  if (isInPlace(monitors, attached, observed)) {
    attached.request = null;
    return null;
  }
  const { request } = attached;
  if (request && awaitsPlacement(step, attached, request)) return null;

  const found = finding('BoundsDiverged', subject, request ? 'kept its own place or size' : 'moved');
  const isStranded = request !== null && !observed.maximised && !isReachable(monitors, observed.bounds);
  if (isStranded || (!request && cameWithMonitorChange(step, unconfirmedSince(step, found)))) {
    const repair = (): string => {
      placeAttached(step, attached, destination(step.state, attached), false);
      return 'put it back';
    };
    const kind = isStranded ? 'OffMonitor' : 'BoundsDiverged';
    return { ...found, kind, repair, onGiveUp: () => adoptBounds(step, subject, false) };
  }
  const adopt = (): string | null => {
    const isRoutine = !request && attached.maximised !== observed.maximised;
    adoptBounds(step, subject, request?.intended ?? true);
    return isRoutine ? null : 'adopted the new bounds';
  };
  return { ...found, adopt };
}

/** Each request is made twice, since a window's decorations change as it stops being maximised. */
function awaitsPlacement(step: Step, attached: Attached, request: NonNullable<Attached['request']>): boolean {
  if (!hasLasted(step, request.at, windowManagerTimeout(step, PLACEMENT_TIMEOUT_MS))) return true;
  if (request.repeated) return false;
  Object.assign(request, { at: step.now, repeated: true });
  sendAttachedPlacement(step, attached);
  return true;
}

/** Returns whether it moved the window. One that was out of view, or saved, follows when it is next seen. */
function followMonitors(step: Step, subject: Subject): boolean {
  const { attached } = subject;
  const { monitors } = step.state;
  attached.placedOn = describeMonitors(monitors);
  attached.bounds = destination(step.state, attached);
  if (isInPlace(monitors, attached, subject.observed)) return false;
  const found = finding('MonitorChanged', subject, 'its monitors have changed');
  recordRepair(step, 'moved it to its place for these monitors', found);
  placeAttached(step, attached, attached.bounds, false);
  emit(step, { kind: 'raiseForeign', nativeId: attached.nativeId, mark: attached.mark });
  return true;
}

/** It stays if its monitor has, and a window whose monitor is gone gets a place that hides no other. */
function destination(state: State, attached: Attached): Rect {
  const { monitors } = state;
  const intended = withinLimits(state, attached, intendedBounds(monitors, attached));
  const last = attached.placements.at(-1);
  if (!last || hasPlacementFor(monitors, attached)) return intended;
  const home = monitorWithKey(monitors, last.monitor);
  if (home) {
    const isUnaffected = sameRect(translate(last.rect, home.bounds), attached.bounds);
    return isUnaffected && isReachable(monitors, attached.bounds) ? { ...attached.bounds } : intended;
  }
  const others = [...recentWindows(state).reverse(), ...shownAttached(state)].filter(
    ({ id }) => id !== attached.id,
  );
  const { workArea } = monitorOf(monitors, intended);
  const [free = intended] = uncover(
    workArea,
    others.map(({ bounds }) => bounds),
    [intended],
  );
  return withinLimits(state, attached, free);
}

function finding(kind: Finding['kind'], { attached, observed }: Subject, actual: string): Finding {
  return {
    kind,
    window: attached.id,
    nativeId: attached.nativeId,
    expected: { state: 'in place', bounds: { ...attached.bounds } },
    observed: { state: actual, bounds: { ...observed.bounds } },
  };
}

/** A window that was maximised where it stood keeps its own size. */
function adoptBounds(step: Step, subject: Subject, intended: boolean): void {
  const { attached, observed } = subject;
  if (!observed.maximised && !attached.maximised) leaveTiling(step.state, attached);
  Object.assign(attached, { request: null, maximised: observed.maximised });
  if (!observed.maximised || !isInPlace(step.state.monitors, attached, observed))
    attached.bounds = { ...observed.bounds };
  if (intended) rememberPlacement(step.state, attached);
  scheduleObservation(step, 0);
}
