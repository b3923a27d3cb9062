import type { ExternalActions, Screen, ReportedWindow } from '../desktop-types';
import type { Rect } from '../geometry';
import { ELECTRON_PADS, padded } from './padding';
import type { RunTool } from './tools';
import type { Xlib } from './xlib';

export function x11Screen(xlib: Xlib, run: RunTool): Screen {
  const rootList = (property: string): number[] =>
    (run('xprop', '-root', property).match(/0x[0-9a-f]+/g) ?? []).map(Number);

  /** Null when the window has gone. */
  const describe = (id: number): string | null => {
    try {
      const properties = run('xprop', '-id', id, '_NET_WM_STATE', '_NET_WM_NAME', 'WM_NAME', 'WM_CLASS');
      return properties + run('xwininfo', '-id', id);
    } catch (error) {
      if (/BadWindow|Bad ?Drawable|No such window/i.test(String(error))) return null;
      throw error;
    }
  };

  return {
    window(id) {
      const description = describe(id);
      return description === null ? null : parseWindow(description);
    },
    foreground: () => rootList('_NET_ACTIVE_WINDOW')[0] || null,
    stacking: () => rootList('_NET_CLIENT_LIST_STACKING').reverse(),
    taskbar: () =>
      rootList('_NET_CLIENT_LIST').filter((id) => describe(id)?.includes('_SKIP_TASKBAR') === false),
    pixel: (at) => xlib.capture({ ...at, width: 1, height: 1 }).colourAt(0, 0),
    capture: (region) => xlib.capture(region ?? parseBounds(run('xwininfo', '-root'))),
  };
}

export function x11Outside(run: RunTool): ExternalActions {
  const xdotool = (...args: (string | number)[]): void => void run('xdotool', ...args);
  const outer = (id: number, part: Partial<Rect>): Rect => {
    const by = ELECTRON_PADS && isPadded(run('xprop', '-id', id, '_NET_WM_STATE', 'WM_CLASS')) ? 1 : 0;
    return padded({ x: 0, y: 0, width: 0, height: 0, ...part }, by);
  };
  return {
    move(id, to) {
      const { x, y } = outer(id, to);
      xdotool('windowmove', '--', id, x, y);
    },
    resize(id, to) {
      const { width, height } = outer(id, to);
      xdotool('windowsize', id, width, height);
    },
    activate: (id) => xdotool('windowactivate', id),
    minimise: (id) => xdotool('windowminimize', id),
    maximise: (id) => void run('wmctrl', '-i', '-r', id, '-b', 'add,maximized_vert,maximized_horz'),
    unmap: (id) => xdotool('windowunmap', id),
    close: (id) => void run('wmctrl', '-i', '-c', id),
    destroy: (id) => xdotool('windowclose', id),
    sendToDesktop: (id, desktop) => xdotool('set_desktop_for_window', id, desktop),
    switchDesktop: (desktop) => xdotool('set_desktop', desktop),
  };
}

/** Tests speak of a window's bounds, which leave out Electron's padding. */
function isPadded(properties: string): boolean {
  return (
    ELECTRON_PADS && /WM_CLASS.*"mullion"/i.test(properties) && !/_MAXIMIZED_|_FULLSCREEN/.test(properties)
  );
}

function parseWindow(description: string): ReportedWindow {
  return {
    mapped: description.includes('Map State: IsViewable'),
    minimised: description.includes('_NET_WM_STATE_HIDDEN'),
    maximised: description.includes('_MAXIMIZED_VERT') && description.includes('_MAXIMIZED_HORZ'),
    bounds: padded(parseBounds(description), isPadded(description) ? -1 : 0),
    title: /WM_NAME\(\w+\) = "(.*)"/.exec(description)?.[1] ?? '',
  };
}

function parseBounds(description: string): Rect {
  const field = (label: string) => Number(new RegExp(`^ +${label}: +(-?\\d+)`, 'm').exec(description)?.[1]);
  return {
    x: field('Absolute upper-left X'),
    y: field('Absolute upper-left Y'),
    width: field('Width'),
    height: field('Height'),
  };
}
