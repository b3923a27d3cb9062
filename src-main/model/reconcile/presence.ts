// Checks that each frame exists, has content and is on screen.
import { discardFrame, replaceFrame, showAgain } from '../actions/frames';
import { isOutOfView } from '../queries';
import type { Frame, FrameId, ObservedWindow, Window } from '../state';
import { emit, type Step } from '../step';
import type { Fault, Finding } from './incidents';
import { CONFIRM_MS, windowManagerTimeout, hasLasted } from './delays';

/** How long the window manager gets to put a shown window on screen. */
const MAP_TIMEOUT_MS = 650;
/** The renderer may be busy with many windows at once, so its part gets far longer. */
export const CONTENT_TIMEOUT_MS = 8000;
/** A compositor freezes a window in every resize, but only until its next frame. */
const FREEZE_TIMEOUT_MS = 1000;

export function strayFault(step: Step, frame: FrameId, { nativeId, bounds }: ObservedWindow): Fault {
  return {
    kind: 'HwndWithoutBrowser',
    window: null,
    nativeId,
    expected: { state: 'no such window' },
    observed: { state: 'a native window with no content of ours', bounds },
    repair: () => {
      emit(step, { kind: 'destroyFrame', frame });
      return 'destroyed it';
    },
  };
}

function spareProblem(step: Step, { lastObserved: observed, ready, waitingSince }: Frame): string | null {
  if (observed?.exists === false) return 'destroyed';
  if (!ready) return hasLasted(step, waitingSince, CONTENT_TIMEOUT_MS) ? 'it never became ready' : null;
  if (observed?.hasContent === false) return 'its content is gone';
  return observed?.mapped ? 'on screen' : null;
}

export function spareFault(step: Step, frame: Frame): Fault | null {
  const problem = spareProblem(step, frame);
  if (!problem) return null;
  return {
    kind: 'PoolStale',
    window: null,
    nativeId: frame.nativeId,
    expected: { state: 'hidden and ready' },
    observed: { state: problem },
    repair: () => {
      discardFrame(step, frame.id);
      return 'replaced it';
    },
  };
}

function finding(kind: Finding['kind'], window: Window, { nativeId }: Frame, observed: string): Finding {
  const expected = { state: 'on screen', bounds: { ...window.bounds } };
  return { kind, window: window.id, nativeId, expected, observed: { state: observed } };
}

/** Any failure of a promotion counts as `PoolStale`, and the fallback is a cold window. */
function failedPromotion(step: Step, window: Window, frame: Frame, problem: string): Fault {
  const repair = (): string => {
    replaceFrame(step, window, { cold: true });
    return 'opened a cold window in its place';
  };
  return { ...finding('PoolStale', window, frame, problem), repair };
}

function rebuild(step: Step, window: Window): string {
  replaceFrame(step, window, { cold: false });
  return 'rebuilt it with its tabs';
}

function isBeingPromoted({ promotion, established }: Frame): boolean {
  return promotion !== null && !established;
}

/** The native window is gone, or its content is. */
export function lossFault(step: Step, window: Window, frame: Frame): Fault | null {
  const { lastObserved: observed, ready } = frame;
  if (!observed || (observed.exists && (observed.hasContent || !ready))) return null;
  if (isBeingPromoted(frame)) {
    return { ...failedPromotion(step, window, frame, 'dead when it was promoted'), confirmMs: 0 };
  }
  if (!observed.exists) {
    // The window system may not yet know a frame that is not ready.
    return {
      ...finding('OrphanDestroy', window, frame, 'destroyed'),
      confirmMs: ready ? 0 : CONFIRM_MS,
      repair: () => rebuild(step, window),
    };
  }
  const repair = (attempt: number): string => {
    if (attempt === 1) {
      emit(step, { kind: 'attachContent', frame: frame.id });
      return 'attached its content';
    }
    replaceFrame(step, window, { cold: false });
    return 'destroyed it, and rebuilt it with its tabs';
  };
  return { ...finding('HwndWithoutBrowser', window, frame, 'no live content'), repair };
}

/** Why a frame has failed to open, or null if it may still do so. */
function openingProblem(
  step: Step,
  { shownAt, waitingSince, lastObserved: observed, promotion }: Frame,
): string | null {
  if (shownAt === null)
    return hasLasted(step, waitingSince, CONTENT_TIMEOUT_MS) ? 'it never became ready' : null;
  if (observed?.mapped) return hasLasted(step, shownAt, CONTENT_TIMEOUT_MS) ? 'never painted' : null;
  // Replacing a promoted window costs the operator more than showing a cold one again, so it gets longer.
  const confirmMs = windowManagerTimeout(step, promotion ? 3 * MAP_TIMEOUT_MS : MAP_TIMEOUT_MS);
  return hasLasted(step, shownAt, confirmMs) ? 'not on screen' : null;
}

/** Mutter 43 never thaws an XWayland window that is resized before its first frame, so it stays invisible. */
function frozenFault(step: Step, window: Window, frame: Frame, { bounds }: ObservedWindow): Fault {
  return {
    ...finding('Unmapped', window, frame, 'frozen'),
    // With the bounds as evidence, each step of a long resize restarts the timeout.
    observed: { state: 'frozen', bounds: { ...bounds } },
    confirmMs: windowManagerTimeout(step, FREEZE_TIMEOUT_MS),
    repair: () => rebuild(step, window),
  };
}

/** The window exists and has content, but is not visible. */
export function visibilityFault(step: Step, window: Window, frame: Frame): Fault | null {
  if (isOutOfView(frame) || step.state.reconciler.monitorChange?.asleep) {
    // A window that is out of view need not paint, so its timeout for opening restarts.
    if (!frame.established && frame.shownAt !== null) frame.shownAt = step.now;
    return null;
  }
  const show = (): string => {
    showAgain(step, window);
    return 'showed it again';
  };
  if (frame.established) {
    if (frame.lastObserved?.mapped && frame.lastObserved.frozen)
      return frozenFault(step, window, frame, frame.lastObserved);
    const confirmMs = windowManagerTimeout(step, CONFIRM_MS);
    return frame.lastObserved?.mapped
      ? null
      : { ...finding('Unmapped', window, frame, 'hidden'), confirmMs, repair: show };
  }

  const problem = openingProblem(step, frame);
  if (!problem) return null;
  if (isBeingPromoted(frame)) return failedPromotion(step, window, frame, problem);
  const repair = (attempt: number): string => {
    if (attempt === 1 && frame.shownAt !== null) {
      const action = show();
      // On a busy machine the window manager is merely late, and hiding the window loses the focus that it asked for.
      if (frame.takesFocus && !frame.lastObserved?.mapped)
        emit(step, { kind: 'focusFrame', frame: frame.id });
      return action;
    }
    // A replacement window has failed too, so the fault is in the shared renderer.
    if (attempt === 3 && (!frame.ready || (frame.lastObserved?.mapped && !frame.painted))) {
      emit(step, { kind: 'restartRenderer' });
      return 'restarted the renderer';
    }
    replaceFrame(step, window, { cold: true });
    return 'replaced it';
  };
  return { ...finding('HiddenSinceOpen', window, frame, problem), repair };
}
