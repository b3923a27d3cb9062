import { PLACEMENT_TIMEOUT_MS, rememberPlacement } from '../actions/placing';
import { clamp, sameRect, type Rect } from '../geometry';
import { ROUNDING, monitorOf } from '../monitors';
import type { Monitor, State } from '../state';
import { emit, scheduleObservation, type Step } from '../step';
import type { Attached, ForeignWindow } from './state';

/** Differs whenever a monitor has come, gone, moved or changed its size. */
export function describeMonitors(monitors: Monitor[]): string {
  return monitors.map(({ bounds, scale }) => `${Object.values(bounds).join()}@${scale}`).join(' ');
}

/** The nearest rectangle that the window's size limits allow. What it must grow by stays on the monitor. */
export function withinLimits(state: State, { nativeId }: Attached, wanted: Rect): Rect {
  const { minimum, maximum } = state.foreign.windows[nativeId] ?? {};
  const { workArea } = monitorOf(state.monitors, wanted);
  const fit = (start: 'x' | 'y', side: 'width' | 'height'): [number, number] => {
    const length = clamp(wanted[side], minimum?.[side] ?? 1, maximum?.[side] ?? Infinity);
    if (length <= wanted[side]) return [wanted[start], length];
    return [clamp(wanted[start], workArea[start], workArea[start] + workArea[side] - length), length];
  };
  const [[x, width], [y, height]] = [fit('x', 'width'), fit('y', 'height')];
  return { x, y, width, height };
}

/** A window may be smaller than it was asked to be, by less than one step of its size. */
export function isInPlace(monitors: Monitor[], attached: Attached, observed: ForeignWindow): boolean {
  const [wanted, actual] = [attached.bounds, observed.bounds];
  if (attached.maximised !== observed.maximised) return false;
  if (observed.maximised) return monitorOf(monitors, wanted).id === monitorOf(monitors, actual).id;
  const fits = (side: 'width' | 'height'): boolean =>
    actual[side] <= wanted[side] + ROUNDING && actual[side] > wanted[side] - observed.step[side] - ROUNDING;
  return (
    fits('width') && fits('height') && sameRect(wanted, { ...wanted, x: actual.x, y: actual.y }, ROUNDING)
  );
}

/** An intended move. It does nothing to a window that is there already. */
export function moveAttached(step: Step, attached: Attached, bounds: Rect, maximised = false): void {
  const allowed = withinLimits(step.state, attached, bounds);
  const observed = step.state.foreign.windows[attached.nativeId];
  // The operator's latest move may not have been adopted yet.
  const hasStrayed = observed && !attached.request && !isInPlace(step.state.monitors, attached, observed);
  if (sameRect(attached.bounds, allowed) && attached.maximised === maximised && !hasStrayed) return;
  attached.maximised = maximised;
  placeAttached(step, attached, allowed, true);
}

export function tileAttached(step: Step, attached: Attached, cell: Rect): void {
  moveAttached(step, attached, cell);
  attached.cell = { ...cell };
}

export function leaveTiling({ tilings }: State, attached: Attached): void {
  delete attached.cell;
  if (tilings) attached.floating = true;
}

/** Asks for a window to move. Only an `intended` move is saved as its placement. */
export function placeAttached(step: Step, attached: Attached, bounds: Rect, intended: boolean): void {
  attached.bounds = { ...bounds };
  delete attached.cell;
  attached.placedOn = describeMonitors(step.state.monitors);
  attached.request = { at: step.now, intended, repeated: false };
  if (intended) rememberPlacement(step.state, attached);
  sendAttachedPlacement(step, attached);
}

export function sendAttachedPlacement(step: Step, { nativeId, mark, bounds, maximised }: Attached): void {
  emit(step, { kind: 'placeForeign', nativeId, mark, bounds: { ...bounds }, maximised });
  scheduleObservation(step, PLACEMENT_TIMEOUT_MS);
}
