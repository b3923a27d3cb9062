// Which window holds which tab. Everything that opens, moves or closes a tab comes through here,
// so a tab is always in exactly one window and no window is ever empty.
import { clamp, type Rect } from '../geometry';
import { checkLimit } from '../limits';
import { frameOf, isOutOfView, windowOfTab } from '../queries';
import type { TabId, Window } from '../state';
import { emit, log, generateId, type Step } from '../step';
import { discardFrame, assignFrame, showAgain } from './frames';
import { rememberPlacement } from './placing';

export interface WindowOptions {
  bounds: Rect;
  focus: boolean;
  overlay?: boolean;
}

/** Opens a window around a tab that is in no other. */
export function openWindow(
  step: Step,
  tab: TabId,
  { bounds, focus, overlay = false }: WindowOptions,
): Window {
  const { state } = step;
  checkLimit('windows', state.focus.recent.length);
  const window: Window = {
    id: generateId(step, 'w', state.windows),
    frame: '',
    overlay,
    tabs: [tab],
    activeTab: tab,
    firstShown: 0,
    bounds: { ...bounds },
    maximised: false,
    pinned: false,
    placements: [],
  };
  state.windows[window.id] = window;
  state.focus.recent.push(window.id);
  rememberPlacement(state, window);
  assignFrame(step, window, { focus });
  log(step, 'window.opened', { window: window.id });
  return window;
}

/** Takes a tab out of its window, and closes the window if that empties it. */
export function detachTab(step: Step, tab: TabId): void {
  const window = windowOfTab(step.state, tab);
  const index = window.tabs.indexOf(tab);
  window.tabs.splice(index, 1);
  const successor = window.tabs[Math.min(index, window.tabs.length - 1)];
  if (successor === undefined) removeWindow(step, window);
  else if (window.activeTab === tab) window.activeTab = successor;
}

function removeWindow(step: Step, { id, frame }: Window): void {
  const { focus, windows } = step.state;
  if (focus.window === id) focus.window = null;
  focus.recent = focus.recent.filter((other) => other !== id);
  delete windows[id];
  discardFrame(step, frame);
  log(step, 'window.closed', { window: id });
}

/** Moves a tab within its strip or into another, where it stays in the background. */
export function moveTabTo(step: Step, tab: TabId, to: Window, index = Infinity): void {
  const from = to.tabs.indexOf(tab);
  if (from >= 0 && from === clamp(index, 0, to.tabs.length - 1)) return;
  if (from >= 0) to.tabs.splice(from, 1);
  else detachTab(step, tab);
  to.tabs.splice(clamp(index, 0, to.tabs.length), 0, tab);
  log(step, 'tab.moved', { tab, window: to.id, index: to.tabs.indexOf(tab) });
}

export function moveToNewWindow(step: Step, tab: TabId, options: WindowOptions): Window {
  detachTab(step, tab);
  const window = openWindow(step, tab, options);
  log(step, 'tab.torn-off', { tab, window: window.id });
  return window;
}

/** Focus is a request: the model follows only when the operating system says that it moved. */
export function requestFocus(step: Step, window: Window): void {
  const frame = frameOf(step.state, window);
  if (!frame.established) frame.takesFocus = true;
  // An explicit request shows the window even when its repair budget is exhausted.
  else if (!frame.lastObserved?.mapped && !isOutOfView(frame)) showAgain(step, window);
  if (frame.shownAt !== null) emit(step, { kind: 'focusFrame', frame: frame.id });
}
