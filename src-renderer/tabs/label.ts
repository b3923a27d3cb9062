import { needOf, type Reason } from '../../src-main/model/pane-state';
import {
  byLongestWait,
  find,
  lastSegment,
  paneOf,
  panesOf,
  tabOf,
  titleOf,
  windowOf,
  type SharedState,
} from '../../src-main/model/queries';
import type { TabId, WindowId } from '../../src-main/model/state';
import { namedTaskOf } from '../../src-main/model/tasks';
import { isRemote } from '../../src-main/shared/is-remote';

/** `user@host: folder`, which most shells set. */
const PROMPT_TITLE = /^[^\s@]+@([^\s:]+): ?(.+)$/;
/** How much of a label the narrowest tab shows. */
const SHOWN_LETTERS = 5;

/** The part of a tab's title that differs from other shells'. */
export function labelOf(state: SharedState, id: TabId): string {
  const tab = tabOf(state, id);
  const title = titleOf(state, tab);
  const [, host, folder] = PROMPT_TITLE.exec(title) ?? [];
  if (tab.kind !== 'terminal' || tab.title || !folder) return title;
  // A busy shell's title may come from another machine, through ssh, or from another user, through su.
  const { cwd, busy } = paneOf(state, tab.activePane);
  return isRemote(cwd) || busy ? `${lastSegment(folder)} on ${host}` : lastSegment(folder);
}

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
    (find(state.tasks, namedTaskOf(state, tab))?.name ?? labelOf(state, tab)).slice(0, SHOWN_LETTERS);
  const own = start(id);
  return tabs.some((other) => other !== id && start(other) === own) ? tabs.indexOf(id) + 1 : undefined;
}
