// Converts Electron's and the native probe's data to the model's types, in DIPs.
import { screen, type BrowserWindow } from 'electron';
import type { NativeWindow, Panel, PixelRect } from '../../../native';
import type { Rect } from '../../model/geometry';
import type { Monitor, ObservedWindow } from '../../model/state';
import { workAreaOf } from '../../model/work-area';
import { FrameInsets } from './insets';

const nativeIds = new WeakMap<BrowserWindow, number>();
const insets = new WeakMap<BrowserWindow, FrameInsets>();

/** The X11 window id or HWND. It is cached, so it is still known after the window has been destroyed. */
export function nativeIdOf(window: BrowserWindow): number {
  // Only the low 32 bits of an HWND are significant.
  if (!nativeIds.has(window) && !window.isDestroyed()) {
    nativeIds.set(window, window.getNativeWindowHandle().readUInt32LE(0));
  }
  return nativeIds.get(window) ?? 0;
}

/** Sorted left to right, since the system's order is not stable. */
export function readMonitors(): Monitor[] {
  const primary = screen.getPrimaryDisplay().id;
  return screen
    .getAllDisplays()
    .filter(({ bounds }) => bounds.width > 0 && bounds.height > 0)
    .map(({ id, label, internal, scaleFactor, bounds, workArea }) => {
      return {
        id: String(id),
        label,
        internal,
        primary: id === primary,
        scale: scaleFactor,
        bounds,
        workArea,
      };
    })
    .sort((a, b) => a.bounds.x - b.bounds.x || a.bounds.y - b.bounds.y);
}

/** On X11 Electron applies every panel to the primary monitor, whichever monitor it is on. */
export function withPanels(monitors: Monitor[], panels: Panel[]): Monitor[] {
  if (panels.length === 0) return monitors;
  const reserved = panels.map(({ edge, bounds }) => ({ edge, bounds: toDips(bounds, monitors) }));
  return monitors.map((monitor) => ({ ...monitor, workArea: workAreaOf(monitor.bounds, reserved) }));
}

export function toDips(pixels: PixelRect, monitors: Monitor[]): Rect {
  if (process.platform === 'win32') return screen.screenToDipRect(null, pixels);
  // On X11, Chromium scales the whole screen by one factor.
  const scale = monitors.find((monitor) => monitor.primary)?.scale ?? 1;
  const dips = (length: number): number => Math.round(length / scale);
  return { x: dips(pixels.x), y: dips(pixels.y), width: dips(pixels.width), height: dips(pixels.height) };
}

type NativeState = Omit<ObservedWindow, 'nativeId' | 'hasContent'>;

const GONE: NativeState = {
  exists: false,
  mapped: false,
  minimised: false,
  maximised: false,
  fullscreen: false,
  onCurrentDesktop: true,
  bounds: { x: 0, y: 0, width: 0, height: 0 },
};

export function stateFromProbe(
  window: BrowserWindow,
  native: NativeWindow | undefined,
  monitors: Monitor[],
): NativeState {
  if (!native) return GONE;
  const { desktop, bounds, ...flags } = native;
  const dips = toDips(bounds, monitors);
  const mayBePadded =
    process.platform === 'linux' && !flags.maximised && !flags.fullscreen && !window.isDestroyed();
  return {
    exists: true,
    ...flags,
    desktop: desktop ?? undefined,
    bounds: mayBePadded ? withoutInsets(window, dips) : dips,
  };
}

function withoutInsets(window: BrowserWindow, native: Rect): Rect {
  const its = insets.get(window) ?? new FrameInsets();
  insets.set(window, its);
  return its.removeFrom(native, window.getBounds());
}

/** Electron returns the values that were last set, so it misses changes made by other programs. */
export function stateFromElectron(window: BrowserWindow): NativeState {
  if (window.isDestroyed()) return GONE;
  return {
    exists: true,
    mapped: window.isVisible(),
    minimised: window.isMinimized(),
    maximised: window.isMaximized(),
    fullscreen: window.isFullScreen(),
    onCurrentDesktop: true,
    bounds: window.getBounds(),
  };
}
