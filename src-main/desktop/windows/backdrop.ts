// Chromium takes a frame or two to draw a window that has just appeared. X11 fills the window by itself meanwhile,
// and if it is handed a picture of what is coming, there is no blank flash.
import type { BrowserWindow } from 'electron';
import type { Picture } from '../../../native';
import type { Backdrop } from '../bridge';
import type { WindowInspector } from '../observing/window-inspector';
import { nativeIdOf } from '../observing/readings';
import type { Frames } from './frames';

export async function setBackdrop(
  inspector: WindowInspector,
  frames: Frames,
  colour: string,
  { frame, from }: Backdrop,
): Promise<void> {
  const [window, source] = [frames.get(frame), from && frames.get(from)];
  if (!window || !inspector.hasBackdrops) return;
  if (source === window) inspector.setBackdrop(window, colour, await capture(window));
  else inspector.setBackdrop(window, colour, source ? { window: nativeIdOf(source) } : null);
}

/** Null when it has closed meanwhile, or has drawn nothing yet. */
async function capture(window: BrowserWindow): Promise<Picture | null> {
  try {
    const image = await window.webContents.capturePage(undefined, { stayHidden: true });
    return image.isEmpty() ? null : { width: image.getSize().width, bgra: image.toBitmap() };
  } catch {
    return null;
  }
}
