// Ends a drag without a drop. Any action that moves or closes a dragged tab does this first.
import { LIMITS } from '../limits';
import { find } from '../queries';
import { leavesOf } from '../splits';
import type { Drag, State, TabId } from '../state';
import type { Step } from '../step';
import { place } from './placing';
import { restoreSplits } from './splits';
import { moveTabTo } from './tab-membership';

/** Puts the dragged tab or pane back. With `only`, it does so just for a drag of that tab. */
export function cancelDrag(step: Step, only?: TabId): void {
  const { drag } = step.state;
  if (!drag || (only !== undefined && only !== drag.tab)) return;
  step.state.drag = null;
  putBack(step, drag);
}

export function putBack(step: Step, drag: Drag): void {
  const { state } = step;
  if (drag.pane) return returnPane(step, drag.pane);
  const source = find(state.windows, drag.origin.window);
  if (!source) return;
  if (drag.carrier === source.id) {
    source.maximised = drag.origin.maximised;
    place(step, source, drag.origin.bounds, false);
  }
  moveTabTo(step, drag.tab, source, drag.origin.index);
  source.activeTab = drag.tab;
}

/** A pane whose tab has closed meanwhile, or has filled up, keeps its new window. */
function returnPane(step: Step, { id, from }: NonNullable<Drag['pane']>): void {
  const home = find(step.state.tabs, from?.tab.id);
  if (!from || home?.kind !== 'terminal' || leavesOf(home.splits).length >= LIMITS['panes in a tab']) return;
  restoreSplits(step, [from]);
  if (id in step.state.panes) home.activePane = id;
}

/** Cancels a drag whose source frame, which has the pointer capture, is gone. Clears a target that has closed. */
export function dropStaleDrag(step: Step, { drag, frames, windows, panes }: State): void {
  if (!drag || !step.state.drag) return;
  const hasLostPane = drag.pane && panes[drag.pane.id]?.tab !== drag.tab;
  if (hasLostPane || !(drag.origin.frame in frames)) cancelDrag(step);
  else if (drag.target && !(drag.target.window in windows)) step.state.drag.target = null;
}
