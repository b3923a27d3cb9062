// Preloads the terminals that are likely to be selected next: those beside the active tab, and the one under the pointer.
import { find, type SharedState } from '../../src-main/model/queries';
import type { PaneId, TabId } from '../../src-main/model/state';
import { sharedState, useSharedState } from '../host/shared-state';
import { terminals } from '../terminal';

/** Long enough for the tab that was just selected to be on the screen. */
const ADJACENT_AFTER_MS = 100;

export function preloadPane(id: PaneId): void {
  // A drag needs the thread for its own frames.
  if (!sharedState().drag) terminals.preload(id);
}

/** Only its active pane, since few hidden terminals are kept. */
export function preloadTab(id: TabId | undefined): void {
  const tab = find(sharedState().tabs, id);
  if (tab?.kind === 'terminal') preloadPane(tab.activePane);
}

const activeTabOf = ({ windows, focus }: SharedState): TabId | undefined =>
  find(windows, focus.window)?.activeTab;

function preloadAround(active: TabId): void {
  const { windows, focus } = sharedState();
  const tabs = find(windows, focus.window)?.tabs ?? [];
  for (const step of [-1, 1]) preloadTab(tabs.at((tabs.indexOf(active) + step) % tabs.length));
}

export function preloadAdjacentTabs(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  useSharedState.subscribe((state, before) => {
    const active = activeTabOf(state);
    if (active === activeTabOf(before)) return;
    clearTimeout(timer);
    if (active) timer = setTimeout(preloadAround, ADJACENT_AFTER_MS, active);
  });
}
