import { MIN_WINDOW, OVERLAY_WINDOW, stripGeometryOf, type Panel } from '../chrome';
import { centredIn, clamp, type Point, type Rect } from '../geometry';
import { monitorOf } from '../monitors';
import { currentBoundsOf, frameOf, recentWindows, windowOf } from '../queries';
import type { State, Window, WindowId } from '../state';
import { emit, log, refuse, type Step } from '../step';
import { cancelDrag } from './drag';
import { confirmEndsUpTo } from './exits';
import { openWindow, moveTabTo, requestFocus } from './tab-membership';
import { place, rememberPlacement } from './placing';
import { closeTab, generateTabId, ordinaryWindow } from './lifecycle';

interface Target {
  window: WindowId;
}

/** `signalled`: the system asked for it, as in a logout, and may have ended programs too. */
export function quit(step: Step, { signalled = false }: { signalled?: boolean } = {}): void {
  if (step.state.phase === 'quitting') return;
  cancelDrag(step);
  if (!signalled) confirmEndsUpTo(step, step.now);
  step.state.phase = 'quitting';
  emit(step, { kind: 'quit', signalled });
}

function overlayOf(state: State): Window | undefined {
  return Object.values(state.windows).find((window) => window.overlay);
}

/** Scrolls each overflowing strip just enough to show a tab that has become active. */
export function revealActiveTabs(step: Step, before: State, after: State): void {
  for (const window of Object.values(after.windows)) {
    const old = before.windows[window.id];
    if (old?.activeTab === window.activeTab && old.tabs === window.tabs && old.bounds === window.bounds)
      continue;
    const { first, count } = stripGeometryOf(window, currentBoundsOf(after, window).width);
    const index = window.tabs.indexOf(window.activeTab);
    const firstShown = clamp(first, index - count + 1, index);
    if (firstShown !== window.firstShown) windowOf(step.state, window.id).firstShown = firstShown;
  }
}

/** Closes the quick launcher when it loses focus. */
export function closeBlurredOverlay(step: Step, before: State, after: State): void {
  const overlay = overlayOf(after);
  const left = overlay && before.focus.window === overlay.id && after.focus.window !== overlay.id;
  if (left) closeTab(step, overlay.activeTab);
}

/** Throws for a window that is being dragged. */
function undraggedWindow({ state }: Step, id: WindowId): Window {
  if (state.drag?.carrier === id) refuse('being-dragged', `Window "${id}" is being dragged.`);
  return windowOf(state, id);
}

export const windowActions = {
  moveWindow(step: Step, input: Target & { bounds: Partial<Rect> }): void {
    const window = undraggedWindow(step, input.window);
    const {
      x = window.bounds.x,
      y = window.bounds.y,
      width = window.bounds.width,
      height = window.bounds.height,
    } = input.bounds;
    window.maximised = false;
    place(
      step,
      window,
      { x, y, width: Math.max(width, MIN_WINDOW.width), height: Math.max(height, MIN_WINDOW.height) },
      true,
    );
  },

  maximiseWindow(step: Step, input: Target & { maximised: boolean }): void {
    const window = ordinaryWindow(step, input.window);
    window.maximised = input.maximised;
    place(step, window, window.bounds, false);
  },

  minimiseWindow(step: Step, input: Target): void {
    const frame = frameOf(step.state, ordinaryWindow(step, input.window));
    if (frame.shownAt !== null) emit(step, { kind: 'minimiseFrame', frame: frame.id });
  },

  raiseWindow(step: Step, input: Target): void {
    const frame = frameOf(step.state, windowOf(step.state, input.window));
    if (frame.shownAt !== null) emit(step, { kind: 'raiseFrame', frame: frame.id });
  },

  pinWindow(step: Step, input: Target & { pinned: boolean }): void {
    const window = ordinaryWindow(step, input.window);
    window.pinned = input.pinned;
    if (input.pinned) rememberPlacement(step.state, window);
    log(step, input.pinned ? 'window.pinned' : 'window.unpinned', { window: window.id });
  },

  showPanel(step: Step, input: Target & { panel: Panel; shown: boolean }): void {
    ordinaryWindow(step, input.window)[input.panel] = input.shown;
  },

  /** Ends the window's tabs, or moves them to another. The last window quits instead, and keeps its tabs. */
  closeWindow(step: Step, input: Target & { moveTabsTo?: WindowId }): void {
    const window = undraggedWindow(step, input.window);
    if (input.moveTabsTo === window.id)
      refuse('same-window', 'Tabs cannot move to the window that is closing.');
    const successor = input.moveTabsTo === undefined ? undefined : ordinaryWindow(step, input.moveTabsTo);
    if (!window.overlay && recentWindows(step.state).length === 1) return quit(step);
    for (const tab of [...window.tabs]) {
      cancelDrag(step, tab);
      if (successor && !window.overlay) moveTabTo(step, tab, successor);
      else closeTab(step, tab);
    }
  },

  stripScrolled(step: Step, input: Target & { by: number }): void {
    const window = windowOf(step.state, input.window);
    const { first, count } = stripGeometryOf(window, currentBoundsOf(step.state, window).width);
    window.firstShown = clamp(first + input.by, 0, window.tabs.length - count);
  },

  /** Opens the quick launcher on the monitor that holds `near`. */
  openOverlay(step: Step, { near }: { near: Point }): WindowId {
    const { state } = step;
    const open = overlayOf(state);
    if (open) {
      requestFocus(step, open);
      return open.id;
    }
    const id = generateTabId(step);
    state.tabs[id] = { kind: 'view', id, title: null, view: 'quick-launcher' };
    const { workArea } = monitorOf(state.monitors, { ...near, width: 1, height: 1 });
    const upperPart = {
      ...workArea,
      height: Math.max(OVERLAY_WINDOW.height, Math.round(workArea.height * 0.75)),
    };
    return openWindow(step, id, { bounds: centredIn(OVERLAY_WINDOW, upperPart), focus: true, overlay: true })
      .id;
  },

  /** The window manager returns focus to whichever window had it, ours or not. */
  closeOverlay(step: Step): void {
    const overlay = overlayOf(step.state);
    if (overlay) closeTab(step, overlay.activeTab);
  },
};
