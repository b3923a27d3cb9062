// A window's virtual desktop, and whether it is full screen. The model follows the window system in both, except
// after the window was shown anew or put back: then it asks for what it remembers.
import { PLACEMENT_TIMEOUT_MS } from '../actions/placing';
import { isOutOfView } from '../queries';
import type { Frame, ObservedWindow, Window } from '../state';
import { emit, scheduleObservation, type Step } from '../step';
import { hasLasted, windowManagerTimeout } from './delays';

const MAX_REQUESTS = 2;

export function syncMode(step: Step, window: Window, frame: Frame): void {
  const { lastObserved: observed } = frame;
  // A window manager forgets both when a window is hidden from outside.
  if (frame.shownAt === null || !observed?.exists || !(observed.mapped || isOutOfView(frame))) return;
  if (frame.modeRequest && awaitsMode(step, window, frame, observed)) return;
  // It was opened with focus, which it lost by going to its desktop. Otherwise a start might show nothing.
  if (frame.modeRequest?.thenFocus && frame.modeRequest.count > 0 && !observed.onCurrentDesktop)
    emit(step, { kind: 'focusFrame', frame: frame.id });
  delete frame.modeRequest;

  if (observed.fullscreen) window.fullscreen = true;
  else delete window.fullscreen;
  if (observed.desktop === undefined) delete window.desktop;
  else window.desktop = observed.desktop;
}

/** Returns false once the window is as remembered, or the window manager has refused. */
function awaitsMode(step: Step, window: Window, frame: Frame, observed: ObservedWindow): boolean {
  const { desktop = observed.desktop, fullscreen = false } = window;
  const lacksFullscreen = fullscreen && !observed.fullscreen;
  const lacksDesktop = desktop !== undefined && desktop !== observed.desktop;
  // It must first be painted and in place: out of view it is neither, and full screen fills the monitor that it is on.
  if (!isOutOfView(frame) && (!frame.established || frame.request)) return true;
  if (!frame.modeRequest || !(lacksFullscreen || lacksDesktop)) return false;

  const { at, count } = frame.modeRequest;
  if (count > 0 && !hasLasted(step, at, windowManagerTimeout(step, 2 * PLACEMENT_TIMEOUT_MS))) return true;
  if (count === MAX_REQUESTS) return false;
  Object.assign(frame.modeRequest, { at: step.now, count: count + 1 });
  if (lacksFullscreen) emit(step, { kind: 'fullscreenFrame', frame: frame.id });
  if (lacksDesktop) emit(step, { kind: 'sendFrameToDesktop', frame: frame.id, desktop });
  scheduleObservation(step, PLACEMENT_TIMEOUT_MS);
  return true;
}
