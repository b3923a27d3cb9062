import { needOf, type Reason } from '../../src-main/model/pane-state';
import {
  byLongestWait,
  find,
  panesOf,
  tabOf,
  shortTitleOf,
  windowOf,
  type SharedState,
} from '../../src-main/model/queries';
import type { TabId, WindowId } from '../../src-main/model/state';
import { namedTaskOf } from '../../src-main/model/tasks';

/** How much of a label the narrowest tab shows. */
const SHOWN_LETTERS = 5;

/** Why the pane that has waited longest in these tabs needs the operator. */
export function oldestNeedIn(state: SharedState, tabs: TabId[]): Reason | undefined {
  const panes = tabs.flatMap((id) => panesOf(state, tabOf(state, id)));
  const [oldest] = panes.filter(needOf).sort(byLongestWait);
  return (oldest && needOf(oldest)?.reason) ?? undefined;
}

/** Its place in the strip, if another tab there starts with the same letters. */
export function numberOf(state: SharedState, window: WindowId, id: TabId): number | undefined {
  const { tabs } = windowOf(state, window);
  const start = (tab: TabId): string =>
    (find(state.tasks, namedTaskOf(state, tab))?.name ?? shortTitleOf(state, tabOf(state, tab))).slice(
      0,
      SHOWN_LETTERS,
    );
  const own = start(id);
  return tabs.some((other) => other !== id && start(other) === own) ? tabs.indexOf(id) + 1 : undefined;
}
