import { join } from 'node:path';
import type { BrowserWindow, BrowserWindowConstructorOptions } from 'electron';
import { MIN_WINDOW } from '../../model/chrome';
import type { Rect } from '../../model/geometry';
import type { FrameId } from '../../model/state';
import { THEMES } from '../../shared/theme';
import type { Appearance } from '../bridge';

/** Long enough for the renderer to have moved a live terminal out, and for a merge to have painted. */
const DESTROY_DELAY_MS = 100;

/** The native windows, by the id that the model gave each before it existed. */
export class Frames {
  private readonly ordered = new Map<FrameId, { bounds: Rect; overlay: boolean }>();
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
  order(frame: FrameId, bounds: Rect, overlay: boolean): void {
    this.ordered.set(frame, { bounds, overlay });
  }

  optionsFor(frame: FrameId, theme: Appearance['theme']): BrowserWindowConstructorOptions | null {
    const order = this.ordered.get(frame);
    if (!order) return null;
    return {
      ...order.bounds,
      minWidth: MIN_WINDOW.width,
      minHeight: MIN_WINDOW.height,
      title: 'Mullion',
      icon: join(__dirname, 'icon.png'),
      backgroundColor: THEMES[theme].background,
      show: false,
      frame: false,
      // A shadow would be part of the native window, whose bounds would then not be the ones that are seen.
      hasShadow: false,
      roundedCorners: false,
      ...(order.overlay && { alwaysOnTop: true, skipTaskbar: true, resizable: false, minimizable: false }),
    };
  }

  /** False for a window that the model gave up on while it was being made. */
  adopt(frame: FrameId, window: BrowserWindow): boolean {
    if (!this.ordered.delete(frame)) {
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
    for (const table of [this.ordered, this.windows, this.filled]) table.delete(frame);
  }
}

function destroySoon(window: BrowserWindow): void {
  setTimeout(() => window.isDestroyed() || window.destroy(), DESTROY_DELAY_MS);
}
