import { withUndo } from '../actions/arrange';
import { ordinaryWindow } from '../actions/lifecycle';
import { place, restoreMode } from '../actions/placing';
import { float } from '../actions/tiling';
import { leaveTiling, moveAttached } from '../foreign/placing';
import { translate } from '../geometry';
import { monitorWithKey, withinReach } from '../monitors';
import type { Place } from '../moves';
import { find, frameOf } from '../queries';
import type { Placement, WindowId } from '../state';
import { refuse, type Step } from '../step';

/** A former place. It is relative to its monitor, which may have been rearranged since. */
export type FormerPlace = { window: WindowId } & Placement & Omit<Place, 'bounds'>;

function putWindowBack(step: Step, { window: id, monitor: key, rect, fills, desktop }: FormerPlace): void {
  const { state } = step;
  const monitor =
    monitorWithKey(state.monitors, key) ??
    refuse('monitor-gone', 'That place is on a monitor that is not connected. Plug it in, and try again.');
  const bounds = withinReach(state.monitors, translate(rect, monitor.bounds));
  const attached = find(state.foreign.attached, id);
  if (attached) {
    leaveTiling(state, attached);
    return moveAttached(step, attached, bounds, fills === 'maximised');
  }
  const window = ordinaryWindow(step, id);
  const frame = frameOf(state, window);
  window.maximised = fills === 'maximised';
  float(state, window);
  place(step, window, bounds, true);
  if (fills === 'fullscreen') window.fullscreen = true;
  if (desktop !== undefined) window.desktop = desktop;
  restoreMode(step, frame, window);
}

/** It can be undone like an arrangement. */
export function putBack(step: Step, { places }: { places: FormerPlace[] }): void {
  if (!step.state.knowsPositions)
    refuse('unsupported', 'On native Wayland a program cannot place its windows.');
  withUndo(step, () => places.forEach((former) => putWindowBack(step, former)));
}
