// Which tab holds which pane. A pane belongs to its tab's task, and its program is never touched by a move.
import { checkLimit } from '../limits';
import { find, paneOf, taskOf, terminalTabOf, windowOfTab } from '../queries';
import { leavesOf, withoutLeaf, type Tree } from '../splits';
import type { FormerSplits, PaneId, State, TabId, TerminalTab } from '../state';
import { log, type Step } from '../step';
import { removeIfUnused } from '../tasks';
import { detachTab } from './tab-membership';

export function formerSplitsOf(state: State, id: TabId, window = windowOfTab(state, id).id): FormerSplits {
  const tab = terminalTabOf(state, id);
  return JSON.parse(JSON.stringify({ tab, owner: taskOf(state, tab.task), window })) as FormerSplits;
}

/** Gives a tab these panes. With none left it closes, and nothing ends. */
export function setSplits(step: Step, tab: TerminalTab, splits: Tree<PaneId> | null): void {
  if (!splits) {
    detachTab(step, tab.id);
    delete step.state.tabs[tab.id];
    log(step, 'tab.closed', { tab: tab.id });
    return removeIfUnused(step, tab.task);
  }
  if (JSON.stringify(tab.splits) === JSON.stringify(splits)) return;
  const panes = leavesOf(splits);
  checkLimit('panes in a tab', panes.length - 1);
  Object.assign(tab, { splits, zoomed: false });
  if (!panes.includes(tab.activePane)) tab.activePane = panes[0] as PaneId;
}

export function without(tree: Tree<PaneId>, panes: PaneId[]): Tree<PaneId> | null {
  return panes.reduce<Tree<PaneId> | null>((rest, pane) => rest && withoutLeaf(rest, pane), tree);
}

/** `extras` go to the right, with a share of the width for each pane. */
export function withExtras(splits: Tree<PaneId>, extras: Tree<PaneId> | null): Tree<PaneId> {
  if (!extras) return splits;
  const count = leavesOf(splits).length;
  return {
    direction: 'right',
    ratio: count / (count + leavesOf(extras).length),
    first: splits,
    second: extras,
  };
}

/** Panes that have closed since are left out, and those that have opened since stay in their tabs. */
export function restoreSplits(step: Step, formers: FormerSplits[]): void {
  const { state } = step;
  const wanted = new Map<TabId, Tree<PaneId>>();
  for (const { tab, owner, window } of formers) {
    const closed = leavesOf(tab.splits).filter((pane) => !(pane in state.panes));
    const splits = without(tab.splits, closed);
    // A task that was finished stays so.
    if (!splits || !(owner.implicit || owner.id in state.tasks)) continue;
    wanted.set(tab.id, splits);
    if (tab.id in state.tabs) continue;
    const holder = paneOf(state, leavesOf(splits)[0] as PaneId).tab;
    (find(state.windows, window) ?? windowOfTab(state, holder)).tabs.push(tab.id);
    state.tasks[owner.id] ??= { ...owner };
    state.tabs[tab.id] = { ...tab, splits, activePane: leavesOf(splits)[0] as PaneId };
  }

  const returning = [...wanted.values()].flatMap(leavesOf);
  for (const id of new Set([...wanted.keys(), ...returning.map((pane) => paneOf(state, pane).tab)])) {
    const tab = terminalTabOf(state, id);
    const [splits, rest] = [wanted.get(id), without(tab.splits, returning)];
    setSplits(step, tab, splits ? withExtras(splits, rest) : rest);
  }
  for (const [tab, splits] of wanted) for (const pane of leavesOf(splits)) paneOf(state, pane).tab = tab;
}
