// Level-triggered: whatever event led here, the whole truth is read again and compared with the model.
import { frameActions } from '../actions/frames';
import { find, isAway, isSettled, sparesOf, windowInFrame } from '../queries';
import type { Frame, Observation, ObservedWindow, State } from '../state';
import type { Step } from '../step';
import { handleFaults, type Fault } from './incidents';
import { focusFault } from './focus';
import { followMonitors } from './monitor-change';
import { positionFault } from './position';
import { lossFault, spareFault, strayFault, visibilityFault } from './presence';

/** A sighting also stands in for the reports that never came. */
function absorb(step: Step, frame: Frame, sighting: ObservedWindow | undefined): void {
  const seen = sighting ?? (frame.lastObserved && { ...frame.lastObserved, exists: false, mapped: false });
  if (JSON.stringify(frame.lastObserved) !== JSON.stringify(seen)) frame.lastObserved = seen;
  if (!seen?.exists || !seen.hasContent) return;
  const wasShown = frame.shownAt !== null;
  frameActions.frameReady(step, { frame: frame.id, nativeId: seen.nativeId });
  if (!wasShown || !(seen.mapped || isAway(frame))) return;
  frameActions.windowOpened(step, { frame: frame.id });
  if (frame.painted) frame.established = true;
}

/** At most one fault for each frame: there is no point in placing a window that is not there. */
function frameFault(step: Step, frame: Frame, monitorsAreSteady: boolean): Fault | null {
  const window = windowInFrame(step.state, frame.id);
  if (!window) return spareFault(step, frame);
  const absence = lossFault(step, window, frame) ?? visibilityFault(step, window, frame);
  if (absence) return absence;
  const { lastObserved: seen } = frame;
  const onScreen = frame.shownAt !== null && seen?.mapped === true && !isAway(frame);
  return onScreen && monitorsAreSteady ? positionFault(step, { window, frame, seen }) : null;
}

function isSound(state: State, id: string | null): boolean {
  if (id === null) return sparesOf(state).filter((spare) => spare.ready).length >= state.pool.size;
  const window = find(state.windows, id);
  return !window || isSettled(state, window);
}

export const reconcileActions = {
  observed(step: Step, { observation }: { observation: Observation }): void {
    const { state } = step;
    const { takenAt, frames, monitors, stacking, foreground, overloaded } = observation;
    if (takenAt < state.reconciler.observedAt || state.phase === 'quitting') return;
    Object.assign(state.reconciler, { observedAt: takenAt, stacking });
    if (overloaded !== state.reconciler.overloaded) state.reconciler.overloaded = overloaded;
    // What was seen before our latest request says nothing about how that request went.
    const framesInView = (): Frame[] =>
      Object.values(state.frames).filter(({ request }) => takenAt >= (request?.at ?? 0));

    for (const frame of framesInView()) absorb(step, frame, find(frames, frame.id));
    const monitorsAreSteady = followMonitors(step, monitors);
    const strays = Object.entries(frames).filter(([id]) => !find(state.frames, id));
    const faults = [
      ...strays.map(([id, seen]) => strayFault(step, id, seen)),
      ...framesInView().map((frame) => frameFault(step, frame, monitorsAreSteady)),
      focusFault(step, foreground),
    ].filter((fault) => fault !== null);
    handleFaults(step, faults, (window) => isSound(state, window));
  },
};
