import { sameRect, type Point, type Rect } from '../geometry';
import { withinReach } from '../monitors';
import { find, tabOf, windowOfTab } from '../queries';
import type { PaneId, TabId, Window, WindowId } from '../state';
import { refuse, type Step } from '../step';
import { cancelDrag } from './drag';
import { bringToFront, grantFocusOrFlag, type FocusRequest } from './focus';
import { moveToNewWindow, moveTabTo } from './tab-membership';
import { closeTab, openTab, openView, ordinaryWindow, type TabDestination, type Opened } from './lifecycle';
import { boundsForNewWindow, place } from './placing';

/** Cancels any drag of the tab first, so that a command never moves a tab in the middle of one. */
function movableTab(step: Step, tab: TabId): Window {
  cancelDrag(step, tab);
  return ordinaryWindow(step, windowOfTab(step.state, tab).id);
}

export const tabActions = {
  openTab,
  openView,

  closeTab(step: Step, { tab }: { tab: TabId }): void {
    closeTab(step, tab);
  },

  reopenTab(step: Step, to: TabDestination): Opened & { panes: PaneId[] } {
    const { title, task, splits } =
      step.state.closedTabs.pop() ?? refuse('nothing-closed', 'No tab has been closed.');
    return openTab(step, {
      ...to,
      splits,
      title: title ?? undefined,
      task: find(step.state.tasks, task)?.id,
      cautious: true,
    });
  },

  renameTab(step: Step, { tab, title }: { tab: TabId; title: string | null }): void {
    tabOf(step.state, tab).title = title;
  },

  moveTab(
    step: Step,
    input: { tab: TabId; window: WindowId; index?: number; focusRequest?: FocusRequest },
  ): void {
    movableTab(step, input.tab);
    const focus = grantFocusOrFlag(step, input.focusRequest ?? null);
    moveTabTo(step, input.tab, ordinaryWindow(step, input.window), input.index);
    if (focus) bringToFront(step, input.tab);
  },

  /** A window's only tab has a window of its own already, which moves if a position is given. */
  tearOff(
    step: Step,
    input: { tab: TabId; at?: Partial<Point>; bounds?: Rect; focusRequest?: FocusRequest },
  ): WindowId {
    const { state } = step;
    const source = movableTab(step, input.tab);
    const alone = source.tabs.length === 1;
    const usual = input.bounds ?? (alone ? source.bounds : boundsForNewWindow(state, source));
    const bounds = withinReach(state.monitors, {
      ...usual,
      x: input.at?.x ?? usual.x,
      y: input.at?.y ?? usual.y,
    });
    const focus = grantFocusOrFlag(step, input.focusRequest ?? null);
    if (!alone) return moveToNewWindow(step, input.tab, { bounds, focus }).id;
    if (!sameRect(bounds, source.bounds)) {
      source.maximised = false;
      place(step, source, bounds, true);
    }
    if (focus) bringToFront(step, input.tab);
    return source.id;
  },
};
