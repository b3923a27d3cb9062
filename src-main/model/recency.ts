// The order in which the operator has used the tabs.
import { find, recentWindows, tabOf, type SharedState } from './queries';
import type { State, Tab } from './state';
import type { Step } from './step';

function focusedTab({ windows, tabs, focus }: SharedState): Tab | undefined {
  const window = find(windows, focus.window);
  return window?.overlay ? undefined : find(tabs, window?.activeTab);
}

export function noteUsedTab(step: Step, before: State, after: State): void {
  const tab = focusedTab(after);
  if (!tab || tab.id === focusedTab(before)?.id) return;
  const latest = Math.max(...Object.values(after.tabs).map(({ lastUse = 0 }) => lastUse));
  if (tab.lastUse !== latest) tabOf(step.state, tab.id).lastUse = latest + 1;
}

/** The most recent first. Those that were never used follow, window by window. */
export function tabsByRecency(state: SharedState): Tab[] {
  return recentWindows(state)
    .flatMap(({ tabs, activeTab }) => [activeTab, ...tabs.filter((id) => id !== activeTab)])
    .map((id) => tabOf(state, id))
    .sort((a, b) => (b.lastUse ?? 0) - (a.lastUse ?? 0));
}
