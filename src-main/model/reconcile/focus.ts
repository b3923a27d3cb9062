// Compares the model's focus with the system's. The system is authoritative, so only the model is corrected.
import { setFocus } from '../actions/focus';
import { find, frameOf, windowInFrame } from '../queries';
import type { FrameId, Window } from '../state';
import { emit, type Step } from '../step';
import type { Fault } from './incidents';
import { windowManagerTimeout } from './delays';

/** A change of focus passes through the window manager and Chromium, and a busy machine delays each. */
const FOCUS_TIMEOUT_MS = 500;

function describe(window: Window | undefined): string {
  return `focus on ${window?.id ?? 'another program'}`;
}

export function focusFault(step: Step, foreground: FrameId | null): Fault | null {
  const { state } = step;
  const actual = windowInFrame(state, foreground);
  const expected = find(state.windows, state.focus.window);
  const subject = actual ?? expected;
  if (!subject || actual?.id === expected?.id) return null;

  const correct = (): string => {
    setFocus(step, foreground);
    if (!actual || actual.frame !== foreground) return 'corrected the model';
    emit(step, { kind: 'refocusContent', frame: actual.frame });
    // A replay compares this sentence with the one in the export, so it must not change.
    return 'corrected the model, and gave the keyboard to the active pane';
  };
  return {
    kind: 'FocusDiverged',
    window: subject.id,
    nativeId: frameOf(state, subject).nativeId,
    expected: { state: describe(expected) },
    observed: { state: describe(actual) },
    confirmMs: windowManagerTimeout(step, FOCUS_TIMEOUT_MS),
    repair: correct,
    onGiveUp: correct,
  };
}
