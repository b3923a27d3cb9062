import { scheduleObservation, type Step } from '../step';

/** A difference must last this long, unchanged. A shorter one is an event in flight, or a drag in progress. */
export const CONFIRM_MS = 150;
const OVERLOAD_FACTOR = 4;

/**
 * Whether the latest observation was taken at least `ms` after `since`; if not, asks for one that will be.
 * It uses the time when the observation was taken, since one that arrives late is stale.
 */
export function hasLasted(step: Step, since: number, ms: number): boolean {
  const lasted = step.state.reconciler.observedAt >= since + ms;
  if (!lasted) scheduleObservation(step, Math.max(0, since + ms - step.now));
  return lasted;
}

/** How long to wait for a window manager that usually needs `ms`. Repairing what is only late would undo it. */
export function windowManagerTimeout({ state }: Step, ms: number): number {
  return state.reconciler.overloaded ? OVERLOAD_FACTOR * ms : ms;
}
