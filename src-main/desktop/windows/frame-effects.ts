import type { BrowserWindow } from 'electron';
import type { FrameEffect } from '../../model/effects';
import type { Rect } from '../../model/geometry';
import type { Store } from '../../model/store';
import type { Frames } from './frames';
import type { HostPage } from './host-page';

const FOCUS_TIMEOUT_MS = 300;

interface Parts {
  store: Store;
  frames: Frames;
  page: HostPage;
}

/** An effect on a frame that no longer exists is ignored: the reconciler will notice. */
export function runFrameEffect(parts: Parts, effect: FrameEffect): void {
  const { frames, page } = parts;
  const { frame } = effect;
  if (effect.kind === 'createFrame') return frames.request(frame, effect.bounds, effect.overlay);
  if (effect.kind === 'destroyFrame') return frames.destroy(frame);
  const window = frames.get(frame);
  if (!window) return;

  switch (effect.kind) {
    case 'showFrame':
      return show(parts, window, effect);
    case 'showFrameAgain':
      // Electron considers it visible already, so showing it alone would do nothing.
      window.hide();
      window.showInactive();
      return page.send({ type: 'shown', frame });
    case 'placeFrame':
      return place(window, effect.bounds, effect.maximised);
    case 'focusFrame':
      return requestFocus(window);
    case 'raiseFrame':
      if (window.isMinimized()) unminimise(window);
      return window.moveTop();
    case 'minimiseFrame':
      return window.minimize();
    case 'attachContent':
      return page.send({ type: 'attach', frame });
    case 'refocusContent':
      window.webContents.focus();
      return page.send({ type: 'refocus', frame });
    default:
      return effect satisfies never;
  }
}

function show(
  { store, page }: Parts,
  window: BrowserWindow,
  { frame, bounds, maximised, focus, promoting }: Extract<FrameEffect, { kind: 'showFrame' }>,
): void {
  if (promoting) store.dispatch({ kind: 'poolWindowRemoved', frame });
  window.setBounds(bounds);
  if (promoting) store.dispatch({ kind: 'poolWindowPromoted', frame });
  if (focus) window.show();
  else window.showInactive();
  // A window manager puts a window that did not ask for focus behind the one that has it.
  if (!focus && store.state.focus.window !== null) window.moveTop();
  if (maximised) window.maximize();
  page.send({ type: 'shown', frame });
}

function requestFocus(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.focus();
  if (process.platform !== 'win32') return;
  // Windows lets only the program that had the last input take the foreground. Others may flash their button.
  setTimeout(() => window.isDestroyed() || window.flashFrame(!window.isFocused()), FOCUS_TIMEOUT_MS);
}

/** Chromium activates a window that it restores, unless it is unfocusable. On Windows that flag has side effects. */
function withoutFocus(window: BrowserWindow, change: () => void): void {
  if (process.platform !== 'linux') return change();
  window.setFocusable(false);
  change();
  window.setFocusable(true);
}

function unminimise(window: BrowserWindow): void {
  if (process.platform === 'win32') window.showInactive();
  else withoutFocus(window, () => window.restore());
}

function place(window: BrowserWindow, bounds: Rect, maximised: boolean): void {
  if (!maximised && !window.isMaximized() && !window.isFullScreen()) return window.setBounds(bounds);
  withoutFocus(window, () => {
    if (window.isFullScreen()) window.setFullScreen(false);
    if (window.isMaximized()) window.unmaximize();
    window.setBounds(bounds);
    if (maximised) window.maximize();
  });
}
