// Is each frame there at all: created, filled, on screen?
import { discardFrame, replaceFrame, showAgain } from '../actions/frames';
import { isAway } from '../queries';
import type { Frame, FrameId, ObservedWindow, Window } from '../state';
import { emit, type Step } from '../step';
import type { Fault, Finding } from './incidents';
import { CONFIRM_MS, windowManagerTimeout, hasLasted } from './delays';

/** The open transient: how long the window manager gets to put a shown window on screen. */
const MAP_MS = 650;
/** The renderer may be busy with many windows at once, so its part gets far longer. */
export const CONTENT_MS = 8000;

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

function spareTrouble(step: Step, { lastObserved: seen, ready, waitingSince }: Frame): string | null {
  if (seen?.exists === false) return 'destroyed';
  if (!ready) return hasLasted(step, waitingSince, CONTENT_MS) ? 'it never became ready' : null;
  if (seen?.hasContent === false) return 'its content is gone';
  return seen?.mapped ? 'on screen' : null;
}

export function spareFault(step: Step, frame: Frame): Fault | null {
  const trouble = spareTrouble(step, frame);
  if (!trouble) return null;
  return {
    kind: 'PoolStale',
    window: null,
    nativeId: frame.nativeId,
    expected: { state: 'hidden and ready' },
    observed: { state: trouble },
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

/** Whatever goes wrong with a promotion is the pool's fault, and a cold window is the way out. */
function failedPromotion(step: Step, window: Window, frame: Frame, trouble: string): Fault {
  const repair = (): string => {
    replaceFrame(step, window, { cold: true });
    return 'opened a cold window in its place';
  };
  return { ...finding('PoolStale', window, frame, trouble), repair };
}

function isBeingPromoted({ promotion, established }: Frame): boolean {
  return promotion !== null && !established;
}

/** The native window is gone, or its content is. */
export function lossFault(step: Step, window: Window, frame: Frame): Fault | null {
  const { lastObserved: seen, ready } = frame;
  if (!seen || (seen.exists && (seen.hasContent || !ready))) return null;
  if (isBeingPromoted(frame)) {
    return { ...failedPromotion(step, window, frame, 'dead when it was promoted'), patienceMs: 0 };
  }
  if (!seen.exists) {
    const repair = (): string => {
      replaceFrame(step, window, { cold: false });
      return 'rebuilt it with its tabs';
    };
    // The window system may not have heard yet of a frame that is not ready.
    return {
      ...finding('OrphanDestroy', window, frame, 'destroyed'),
      patienceMs: ready ? 0 : CONFIRM_MS,
      repair,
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

/** Why a frame that is opening counts as having failed to, if it does. */
function openingTrouble(
  step: Step,
  { shownAt, waitingSince, lastObserved: seen, promotion }: Frame,
): string | null {
  if (shownAt === null) return hasLasted(step, waitingSince, CONTENT_MS) ? 'it never became ready' : null;
  if (seen?.mapped) return hasLasted(step, shownAt, CONTENT_MS) ? 'never painted' : null;
  // Replacing a promoted window costs the operator more than showing a cold one again, so it gets longer.
  const patienceMs = windowManagerTimeout(step, promotion ? 3 * MAP_MS : MAP_MS);
  return hasLasted(step, shownAt, patienceMs) ? 'not on screen' : null;
}

/** The window is whole, but cannot be seen. */
export function visibilityFault(step: Step, window: Window, frame: Frame): Fault | null {
  if (isAway(frame) || step.state.reconciler.monitorChange?.asleep) {
    // Nothing need be painted where nobody can see it, so the open transient starts over.
    if (!frame.established && frame.shownAt !== null) frame.shownAt = step.now;
    return null;
  }
  const show = (): string => {
    showAgain(step, window);
    return 'showed it again';
  };
  if (frame.established) {
    const patienceMs = windowManagerTimeout(step, CONFIRM_MS);
    return frame.lastObserved?.mapped
      ? null
      : { ...finding('Unmapped', window, frame, 'hidden'), patienceMs, repair: show };
  }

  const trouble = openingTrouble(step, frame);
  if (!trouble) return null;
  if (isBeingPromoted(frame)) return failedPromotion(step, window, frame, trouble);
  const repair = (attempt: number): string => {
    if (attempt === 1 && frame.shownAt !== null) {
      const action = show();
      // On a busy machine the window manager is merely late, and hiding the window loses the focus that it asked for.
      if (frame.takesFocus && !frame.lastObserved?.mapped)
        emit(step, { kind: 'focusFrame', frame: frame.id });
      return action;
    }
    // A new window has fared no better, so the fault is in the renderer that they share.
    if (attempt === 3 && (!frame.ready || (frame.lastObserved?.mapped && !frame.painted))) {
      emit(step, { kind: 'restartRenderer' });
      return 'restarted the renderer';
    }
    replaceFrame(step, window, { cold: true });
    return 'replaced it';
  };
  return { ...finding('HiddenSinceOpen', window, frame, trouble), repair };
}
