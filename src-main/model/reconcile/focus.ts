// Does the model know who has the keyboard? The operating system is always right, so only the model moves.
import { setFocus } from '../actions/focus';
import { find, frameOf, windowInFrame } from '../queries';
import type { FrameId, Window } from '../state';
import { emit, type Step } from '../step';
import type { Fault } from './incidents';
import { windowManagerTimeout } from './delays';

/** A change of focus passes through the window manager and Chromium, and a busy machine delays each. */
const FOCUS_MS = 500;

function describe(window: Window | undefined): string {
  return `focus on ${window?.id ?? 'another program'}`;
}

export function focusFault(step: Step, foreground: FrameId | null): Fault | null {
  const { state } = step;
  const actual = windowInFrame(state, foreground);
  const believed = find(state.windows, state.focus.window);
  const concerned = actual ?? believed;
  if (!concerned || actual?.id === believed?.id) return null;

  const correct = (): string => {
    setFocus(step, foreground);
    if (!actual || actual.frame !== foreground) return 'corrected the model';
    emit(step, { kind: 'refocusContent', frame: actual.frame });
    return 'corrected the model, and gave the keyboard to the active pane';
  };
  return {
    kind: 'FocusDiverged',
    window: concerned.id,
    nativeId: frameOf(state, concerned).nativeId,
    expected: { state: describe(believed) },
    observed: { state: describe(actual) },
    patienceMs: windowManagerTimeout(step, FOCUS_MS),
    repair: correct,
    concede: correct,
  };
}
