// The shortcuts that move panes and windows, and that choose a tab directly.
import { paneToward, windowToward } from '../../src-main/model/arrange';
import type { Direction } from '../../src-main/model/geometry';
import { activePaneIn, paneOf, windowOf, windowOfTab } from '../../src-main/model/queries';
import { tabsByRecency } from '../../src-main/model/recency';
import type { PaneId, TabId, WindowId } from '../../src-main/model/state';
import { attempt } from '../host/commands';
import { showNotice } from '../host/notices';
import { sharedState } from '../host/shared-state';

interface Target {
  window: WindowId;
  tab: TabId;
}

/** The next pane in the tab, or else the active pane of the next window. */
function neighbourOf(id: PaneId, direction: Direction): PaneId | undefined {
  const state = sharedState();
  const window = windowOfTab(state, paneOf(state, id).tab);
  const next = windowToward(state, window, direction);
  return paneToward(state, window, direction) ?? (next && activePaneIn(state, next)?.id);
}

const swap = (direction: Direction) => (id: PaneId) => {
  const other = neighbourOf(id, direction);
  return other && attempt('pane.swap', { id, with: other, focus: true });
};
const resize = (direction: Direction) => (id: PaneId) => attempt('pane.resize', { id, direction });

function joinLastTab(pane: PaneId): unknown {
  const id = paneOf(sharedState(), pane).tab;
  const last = tabsByRecency(sharedState()).find((tab) => tab.id !== id && tab.kind === 'terminal');
  if (last?.kind !== 'terminal') return showNotice('There is no other tab to join.');
  return attempt('tab.join', { id, to: last.activePane, focus: true });
}

export const PANE_MOVES = {
  swapLeft: swap('left'),
  swapDown: swap('down'),
  swapUp: swap('up'),
  swapRight: swap('right'),
  tearOffPane: (id: PaneId): unknown => attempt('pane.tear-off', { id, focus: true }),
  joinTab: joinLastTab,
  resizeLeft: resize('left'),
  resizeDown: resize('down'),
  resizeUp: resize('up'),
  resizeRight: resize('right'),
};

const tabNumbered =
  (number: number) =>
  ({ window }: Target) => {
    const id = windowOf(sharedState(), window).tabs[number - 1];
    return id && attempt('tab.select', { id });
  };

const send =
  (to: 'next-monitor' | 'previous-monitor') =>
  ({ window }: Target) =>
    attempt('window.send', { id: window, to });

export const WINDOW_MOVES = {
  tab1: tabNumbered(1),
  tab2: tabNumbered(2),
  tab3: tabNumbered(3),
  tab4: tabNumbered(4),
  tab5: tabNumbered(5),
  tab6: tabNumbered(6),
  tab7: tabNumbered(7),
  tab8: tabNumbered(8),
  tab9: tabNumbered(9),
  lastUsedTab({ tab }: Target): unknown {
    const last = tabsByRecency(sharedState()).find(({ id }) => id !== tab);
    return last && attempt('tab.select', { id: last.id, focus: true });
  },
  nextMonitor: send('next-monitor'),
  previousMonitor: send('previous-monitor'),
};
