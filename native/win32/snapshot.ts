import type { NativeWindow, PixelRect, WindowSnapshot } from '../probe';
import type { Rect, Win32 } from './api';

const GA_ROOT = 2;
const MONITOR_DEFAULTTONEAREST = 2;
const DWMWA_EXTENDED_FRAME_BOUNDS = 9;
const DWMWA_CLOAKED = 14;
const DWM_CLOAKED_APP = 1;
const DWM_CLOAKED_SHELL = 2;
const S_OK = 0;

/** None of these calls sends a message, so a window whose thread hangs cannot hang us. */
export function snapshotWindows(win32: Win32, ids: readonly number[]): WindowSnapshot {
  const windows = new Map<number, NativeWindow>();
  for (const id of ids) {
    const window = inspect(win32, id);
    if (window) windows.set(id, window);
  }

  const stacking: number[] = [];
  win32.EnumWindows((id) => {
    if (win32.IsWindowVisible(id)) stacking.push(id);
    return 1;
  }, 0);

  const foreground = win32.GetForegroundWindow();
  return { windows, stacking, foreground: (foreground && win32.GetAncestor(foreground, GA_ROOT)) || null };
}

export function inspect(win32: Win32, id: number): NativeWindow | null {
  const outer = new Int32Array(4);
  if (!win32.IsWindow(id) || !win32.GetWindowRect(id, outer)) return null;
  // GetWindowRect includes the invisible resize borders; the compositor knows what is drawn.
  const drawn = compositorAttribute(win32, id, DWMWA_EXTENDED_FRAME_BOUNDS, 4);
  const cloak = compositorAttribute(win32, id, DWMWA_CLOAKED, 1)?.[0] ?? 0;
  const visible = win32.IsWindowVisible(id) !== 0;
  const maximised = win32.IsZoomed(id) !== 0;
  return {
    mapped: visible && (cloak & DWM_CLOAKED_APP) === 0,
    minimised: visible && win32.IsIconic(id) !== 0,
    maximised,
    fullscreen: !maximised && fillsMonitor(win32, id, outer),
    // Windows gives desktops GUIDs and no order. The shell cloaks the windows of the other ones.
    desktop: null,
    onCurrentDesktop: (cloak & DWM_CLOAKED_SHELL) === 0,
    bounds: toPixelRect(drawn ?? outer),
  };
}

function compositorAttribute(win32: Win32, id: number, attribute: number, words: number): Int32Array | null {
  const value = new Int32Array(words);
  return win32.DwmGetWindowAttribute(id, attribute, value, value.byteLength) === S_OK ? value : null;
}

function fillsMonitor(win32: Win32, id: number, outer: Rect): boolean {
  // MONITORINFO: its own size, the monitor's RECT, the work area's RECT, flags.
  const info = new Int32Array(10);
  info[0] = info.byteLength;
  if (!win32.GetMonitorInfoW(win32.MonitorFromWindow(id, MONITOR_DEFAULTTONEAREST), info)) return false;
  return outer.every((edge, index) => edge === info[1 + index]);
}

function toPixelRect([left = 0, top = 0, right = 0, bottom = 0]: Rect): PixelRect {
  return { x: left, y: top, width: right - left, height: bottom - top };
}
