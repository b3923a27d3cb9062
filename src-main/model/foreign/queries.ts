import type { SharedState } from '../queries';
import type { TaskId } from '../state';
import { refuse } from '../step';
import type { Attached, ForeignWindow } from './state';

type WithForeign = Pick<SharedState, 'foreign'>;

/** Front first. */
export function foreignWindows({ foreign }: WithForeign): ForeignWindow[] {
  return foreign.order.flatMap((nativeId) => foreign.windows[nativeId] ?? []);
}

export function foreignWindowOf({ foreign }: WithForeign, nativeId: number): ForeignWindow {
  return (
    foreign.windows[nativeId] ??
    refuse(
      'unknown-window',
      `No other program has a window ${nativeId}. List them with: mullion window others`,
    )
  );
}

export function attachedWindows({ foreign }: WithForeign): Attached[] {
  return Object.values(foreign.attached);
}

export function attachmentOf(state: WithForeign, nativeId: number | null): Attached | undefined {
  return attachedWindows(state).find((attached) => attached.nativeId === nativeId);
}

/** The attached windows that can be arranged: those in view and not full screen. */
export function shownAttached(state: WithForeign): Attached[] {
  return attachedWindows(state).filter(({ nativeId }) => {
    const window = state.foreign.windows[nativeId];
    return window?.shown && !window.fullscreen;
  });
}

/** The task whose attached window has focus. */
export function taskOfFocusedAttached(state: SharedState): TaskId | undefined {
  return state.focus.window === null ? attachmentOf(state, state.foreign.focused)?.task : undefined;
}
