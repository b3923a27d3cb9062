// Windows whose monitor is gone are given room on the others. None of these places is saved as intent.
import type { Rect } from '../geometry';
import { hasPlacementFor, intendedBounds, monitorOf, monitorWithKey } from '../monitors';
import { modeOf } from '../queries';
import type { Monitor, Window } from '../state';
import { uncover } from '../uncover';

export interface Target {
  window: Window;
  bounds: Rect;
  displaced: boolean;
  /** The monitor that it was on is gone, though it may have a saved place on those that are left. */
  lostMonitor: boolean;
}

/** Its own monitor is gone, and the operator has never placed it on those that are left. */
export function isDisplaced(monitors: Monitor[], window: Window): boolean {
  const last = window.placements.at(-1);
  return last !== undefined && !hasPlacementFor(monitors, window) && !monitorWithKey(monitors, last.monitor);
}

/** Only one window can fill a monitor and be seen, so those that lost their own monitor give way. */
function shareMonitor(here: Target[]): void {
  const filling = here.filter(({ window }) => modeOf(window) ?? window.suspendedMode);
  const arriving = filling.filter(({ window, lostMonitor }) => lostMonitor || window.suspendedMode);
  const remaining = arriving.length === filling.length ? arriving[0] : undefined;
  for (const target of arriving) {
    const { window } = target;
    const mode = modeOf(window) ?? window.suspendedMode;
    if (target === remaining) {
      if (mode) window[mode] = true;
      delete window.suspendedMode;
    } else {
      Object.assign(window, { suspendedMode: mode, maximised: false });
      delete window.fullscreen;
      target.displaced ||= target.lostMonitor;
    }
  }
}

/** Changes the bounds of the displaced targets, which run from back to front. Returns the windows to raise, in order. */
export function makeRoom(monitors: Monitor[], targets: Target[]): Window[] {
  return monitors.flatMap((monitor) => {
    const here = targets.filter(({ bounds }) => monitorOf(monitors, bounds).id === monitor.id);
    shareMonitor(here);
    if (here.length < 2 || !here.some(({ displaced }) => displaced)) return [];
    // A window that fills the monitor can only go behind the others.
    const filling = here.filter(({ window }) => modeOf(window));
    const others = here.filter((target) => !filling.includes(target));
    const staying = others.filter(({ displaced }) => !displaced);
    const arriving = others.filter(({ displaced }) => displaced);
    const places = uncover(
      monitor.workArea,
      [...filling.map(() => monitor.workArea), ...staying.map(({ bounds }) => bounds)],
      arriving.map(({ bounds }) => bounds),
    );
    arriving.forEach((target, index) => (target.bounds = places[index] ?? target.bounds));
    const raised = filling.some(({ displaced }) => displaced) ? [...staying, ...arriving] : arriving;
    return raised.map(({ window }) => window);
  });
}

/** Sets the bounds of a saved session's windows, which run from back to front, for the monitors of today. */
export function placeSavedWindows(monitors: Monitor[], windows: Window[]): void {
  const targets = windows.map((window) => ({
    window,
    bounds: intendedBounds(monitors, window),
    displaced: isDisplaced(monitors, window),
    lostMonitor: isDisplaced(monitors, window),
  }));
  for (const desktop of new Set(windows.map((window) => window.desktop)))
    makeRoom(
      monitors,
      targets.filter(({ window }) => window.desktop === desktop),
    );
  for (const { window, bounds } of targets) window.bounds = bounds;
}
