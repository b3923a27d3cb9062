// Level-triggered: whatever event led here, the whole actual state is read again and compared with the model.
import { frameActions } from '../actions/frames';
import { foreignFaults, isAttachedSettled } from '../foreign/reconcile';
import { find, isOutOfView, isSettled, sparesOf, windowInFrame } from '../queries';
import type { Frame, Observation, ObservedWindow, State } from '../state';
import type { Step } from '../step';
import { handleFaults, type Fault } from './incidents';
import { focusFault } from './focus';
import { syncMode } from './mode';
import { syncMonitors } from './monitor-change';
import { positionFault } from './position';
import { lossFault, spareFault, strayFault, visibilityFault } from './presence';
import { putBack } from './put-back';

/** An observation also substitutes for lifecycle reports that were lost. */
function applyObserved(step: Step, frame: Frame, reported: ObservedWindow | undefined): void {
  const observed =
    reported ?? (frame.lastObserved && { ...frame.lastObserved, exists: false, mapped: false });
  if (JSON.stringify(frame.lastObserved) !== JSON.stringify(observed)) frame.lastObserved = observed;
  if (!observed?.exists || !observed.hasContent) return;
  const wasShown = frame.shownAt !== null;
  frameActions.frameReady(step, { frame: frame.id, nativeId: observed.nativeId });
  if (!wasShown || !(observed.mapped || isOutOfView(frame))) return;
  frameActions.windowOpened(step, { frame: frame.id });
  if (frame.painted) frame.established = true;
}

/** At most one fault for each frame: there is no point in placing a window that is not there. */
function frameFault(step: Step, frame: Frame, monitorsAreSteady: boolean): Fault | null {
  const window = windowInFrame(step.state, frame.id);
  if (!window) return spareFault(step, frame);
  const absence = lossFault(step, window, frame) ?? visibilityFault(step, window, frame);
  if (absence) return absence;
  const { lastObserved: observed } = frame;
  const onScreen = frame.shownAt !== null && observed?.mapped === true && !isOutOfView(frame);
  return onScreen && monitorsAreSteady ? positionFault(step, { window, frame, observed }) : null;
}

function isHealthy(state: State, id: string | null): boolean {
  if (id === null) return sparesOf(state).filter((spare) => spare.ready).length >= state.pool.size;
  const attached = find(state.foreign.attached, id);
  if (attached) return isAttachedSettled(state, attached);
  const window = find(state.windows, id);
  return !window || isSettled(state, window);
}

export const reconcileActions = {
  putBack,

  observed(step: Step, { observation }: { observation: Observation }): void {
    const { state } = step;
    const { takenAt, frames, stacking, foreground, overloaded } = observation;
    if (takenAt < state.reconciler.observedAt || state.phase === 'quitting') return;
    Object.assign(state.reconciler, { observedAt: takenAt, stacking });
    if (overloaded !== state.reconciler.overloaded) state.reconciler.overloaded = overloaded;
    // An observation taken before a frame's latest request is stale for that frame.
    const coveredFrames = (): Frame[] =>
      Object.values(state.frames).filter(({ request }) => takenAt >= (request?.at ?? 0));

    for (const frame of coveredFrames()) applyObserved(step, frame, find(frames, frame.id));
    const monitorsAreSteady = syncMonitors(step, observation);
    const strays = Object.entries(frames).filter(([id]) => !find(state.frames, id));
    const faults = [
      ...strays.map(([id, observed]) => strayFault(step, id, observed)),
      ...coveredFrames().map((frame) => frameFault(step, frame, monitorsAreSteady)),
      focusFault(step, foreground),
      ...foreignFaults(step, observation.foreign, monitorsAreSteady),
    ].filter((fault) => fault !== null);
    handleFaults(step, faults, (window) => isHealthy(state, window));
    for (const frame of monitorsAreSteady ? coveredFrames() : []) {
      const window = windowInFrame(state, frame.id);
      if (window) syncMode(step, window, frame);
    }
  },
};
