import { join } from 'node:path';
import type { BrowserWindow, BrowserWindowConstructorOptions } from 'electron';
import { MIN_WINDOW } from '../../model/chrome';
import type { Rect } from '../../model/geometry';
import type { FrameId } from '../../model/state';
import { THEMES } from '../../shared/theme';
import type { Appearance } from '../bridge';

/**
 * Before a window is destroyed, the renderer should have moved its terminals out and painted the window
 * that they merged into. No event reports either: patches are not acknowledged, `painted` follows only
 * `shown`, and a crashed renderer sends nothing. The window is hidden at once, so nobody waits for this.
 */
const DESTROY_DELAY_MS = 100;

/** The native windows, by the id that the model gave each before it existed. */
export class Frames {
  private readonly requested = new Map<FrameId, { bounds: Rect; overlay: boolean }>();
  private readonly windows = new Map<FrameId, BrowserWindow>();
  private readonly filled = new Set<FrameId>();

  all(): ReadonlyMap<FrameId, BrowserWindow> {
    return this.windows;
  }

  get(frame: FrameId): BrowserWindow | undefined {
    return this.windows.get(frame);
  }

  hasContent(frame: FrameId): boolean {
    return this.filled.has(frame) && this.windows.get(frame)?.isDestroyed() === false;
  }

  setFilled(frame: FrameId, isFilled: boolean): void {
    if (isFilled && this.windows.has(frame)) this.filled.add(frame);
    else this.filled.delete(frame);
  }

  /** Allows the host page to open this frame, once. */
  request(frame: FrameId, bounds: Rect, overlay: boolean): void {
    this.requested.set(frame, { bounds, overlay });
  }

  optionsFor(frame: FrameId, theme: Appearance['theme']): BrowserWindowConstructorOptions | null {
    const request = this.requested.get(frame);
    if (!request) return null;
    return {
      ...request.bounds,
      minWidth: MIN_WINDOW.width,
      minHeight: MIN_WINDOW.height,
      title: 'Mullion',
      icon: join(__dirname, 'icon.png'),
      backgroundColor: THEMES[theme].background,
      show: false,
      frame: false,
      // A shadow would be part of the native window, whose bounds would then not be the ones that are visible.
      hasShadow: false,
      roundedCorners: false,
      ...(request.overlay && { alwaysOnTop: true, skipTaskbar: true, resizable: false, minimizable: false }),
    };
  }

  /** Returns false for a window whose frame was discarded while it was being created. */
  adopt(frame: FrameId, window: BrowserWindow): boolean {
    if (!this.requested.delete(frame)) {
      destroySoon(window);
      return false;
    }
    this.windows.set(frame, window);
    window.once('closed', () => this.forget(frame));
    return true;
  }

  destroy(frame: FrameId): void {
    const window = this.windows.get(frame);
    this.forget(frame);
    window?.hide();
    if (window) destroySoon(window);
  }

  private forget(frame: FrameId): void {
    for (const table of [this.requested, this.windows, this.filled]) table.delete(frame);
  }
}

function destroySoon(window: BrowserWindow): void {
  setTimeout(() => window.isDestroyed() || window.destroy(), DESTROY_DELAY_MS);
}
