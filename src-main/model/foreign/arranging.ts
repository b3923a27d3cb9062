// How attached windows take part in tiling and in Undo.
import { withinReach } from '../monitors';
import type { SharedState } from '../queries';
import type { FormerWindow, State } from '../state';
import type { Step } from '../step';
import { SINGLE, type Tile } from '../tiling';
import { leaveTiling, moveAttached } from './placing';
import { attachedWindows } from './queries';
import type { Attached } from './state';

/** One that has a cell keeps it while it is full screen, and after a restart until it has been observed. */
export function attachedTiles(state: SharedState): Tile[] {
  return attachedWindows(state).flatMap(({ id, nativeId, bounds, cell, floating }) => {
    const window = state.foreign.windows[nativeId];
    const isInView = window ? window.shown && (cell || !window.fullscreen) : cell;
    return isInView && !floating ? { id, bounds: { ...(cell ?? bounds) }, span: SINGLE } : [];
  });
}

export function formerAttached(state: State): FormerWindow[] {
  return attachedWindows(state).map(({ id, bounds, maximised, floating }) => ({
    ...{ id, bounds: { ...bounds }, maximised, tiled: state.tilings !== undefined && !floating },
    ...{ pinned: false, activeTab: '', tabs: [] },
  }));
}

export function restoreAttached(
  step: Step,
  attached: Attached,
  { bounds, maximised, tiled }: FormerWindow,
): void {
  if (tiled) delete attached.floating;
  else leaveTiling(step.state, attached);
  moveAttached(step, attached, withinReach(step.state.monitors, { ...bounds }), maximised);
}
