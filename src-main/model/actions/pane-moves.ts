// Moving panes, by command, key or drag. Each move is one step that `arrange undo` takes back.
import { boundsAround, MIN_WINDOW } from '../chrome';
import { clamp, fitInside, type Direction, type Point } from '../geometry';
import { paneRectsOf } from '../landing';
import { monitorOf } from '../monitors';
import { paneOf, terminalTabOf, windowOfTab } from '../queries';
import { MIN_RATIO, insertBeside, leavesOf, mapLeaves, splitAround, type Tree } from '../splits';
import type { PaneId, TabId, WindowId } from '../state';
import { log, refuse, type Step } from '../step';
import { withUndo } from './arrange';
import { cancelDrag } from './drag';
import { bringToFront, grantFocusOrFlag, type FocusRequest } from './focus';
import {
  addTab,
  generateTabId,
  removeFromSplits,
  terminalTab,
  type Opened,
  type TabDestination,
} from './lifecycle';
import { boundsForNewWindow } from './placing';
import { setSplits, without } from './splits';
import { tabActions } from './tabs';

const RESIZE_STEP = 0.05;

interface Beside {
  to: PaneId;
  side: Direction;
  focusRequest?: FocusRequest;
}

/** Takes a pane out of its split, into a tab of its own in the same task. A tab's only pane stays. */
export function breakOut(step: Step, id: PaneId, to: TabDestination): Opened {
  const pane = paneOf(step.state, id);
  const from = terminalTabOf(step.state, pane.tab);
  if (!removeFromSplits(from, id)) return { tab: from.id, window: windowOfTab(step.state, from.id).id };
  pane.tab = generateTabId(step);
  return addTab(step, terminalTab(pane.tab, from.task, null, { leaf: id }), to);
}

/** `moved` is all or part of the tab `from`. */
function moveBeside(step: Step, from: TabId, moved: Tree<PaneId>, input: Beside, active: PaneId): Opened {
  const { state } = step;
  const panes = leavesOf(moved);
  if (panes.includes(input.to)) refuse('same-pane', `Pane "${input.to}" cannot be moved beside itself.`);
  const [source, target] = [terminalTabOf(state, from), terminalTabOf(state, paneOf(state, input.to).tab)];
  const focus = grantFocusOrFlag(step, input.focusRequest ?? null);
  withUndo(step, () => {
    const rest = without(target.splits, panes) as Tree<PaneId>;
    if (source.id !== target.id) setSplits(step, source, without(source.splits, panes));
    setSplits(step, target, insertBeside(rest, input.to, input.side, moved));
    for (const pane of panes) paneOf(state, pane).tab = target.id;
  });
  for (const pane of panes) log(step, 'pane.moved', { pane, tab: target.id });
  if (focus) bringToFront(step, target.id, active);
  return { tab: target.id, window: windowOfTab(state, target.id).id };
}

export const paneMoveActions = {
  movePane(step: Step, input: { pane: PaneId } & Beside): Opened {
    return moveBeside(step, paneOf(step.state, input.pane).tab, { leaf: input.pane }, input, input.pane);
  },

  /** The tab's panes keep their splits. */
  joinTab(step: Step, input: { tab: TabId } & Beside): Opened {
    const { id, splits, activePane } = terminalTabOf(step.state, input.tab);
    return moveBeside(
      step,
      id,
      mapLeaves(splits, (pane) => pane),
      input,
      activePane,
    );
  },

  swapPanes(step: Step, input: { pane: PaneId; other: PaneId; focusRequest?: FocusRequest }): void {
    const { state } = step;
    const [a, b] = [paneOf(state, input.pane), paneOf(state, input.other)];
    if (a.id === b.id) refuse('same-pane', `Pane "${a.id}" cannot be swapped with itself.`);
    const swapped = (pane: PaneId): PaneId => (pane === a.id ? b.id : pane === b.id ? a.id : pane);
    const focus = grantFocusOrFlag(step, input.focusRequest ?? null);
    withUndo(step, () => {
      for (const id of new Set([a.tab, b.tab])) {
        const tab = terminalTabOf(state, id);
        if (a.tab !== b.tab) tab.activePane = swapped(tab.activePane);
        setSplits(step, tab, mapLeaves(tab.splits, swapped));
      }
      [a.tab, b.tab] = [b.tab, a.tab];
    });
    for (const { id, tab } of [a, b]) log(step, 'pane.moved', { pane: id, tab });
    if (focus) bringToFront(step, a.tab, a.id);
  },

  breakOutPane(
    step: Step,
    input: { pane: PaneId; window?: WindowId; index?: number; focusRequest?: FocusRequest },
  ): Opened {
    const { index, focusRequest } = input;
    cancelDrag(step, paneOf(step.state, input.pane).tab);
    const { tab: from } = paneOf(step.state, input.pane);
    const window = input.window ?? windowOfTab(step.state, from).id;
    const move = (): void => {
      const { tab } = breakOut(step, input.pane, { window, focusRequest });
      if (input.window !== undefined) tabActions.moveTab(step, { tab, window, index, focusRequest });
    };
    // Nothing can be recorded for undo while another tab is being dragged.
    if (step.state.drag) move();
    else withUndo(step, move);
    return { tab: paneOf(step.state, input.pane).tab, window };
  },

  /** The new window fits around the pane, so that its program need not redraw. */
  tearOffPane(step: Step, input: { pane: PaneId; at?: Partial<Point>; focusRequest?: FocusRequest }): Opened {
    const { state } = step;
    const pane = paneOf(state, input.pane);
    const source = windowOfTab(state, pane.tab);
    const tab = terminalTabOf(state, pane.tab);
    withUndo(step, () => {
      if ('leaf' in tab.splits) return void tabActions.tearOff(step, { ...input, tab: tab.id });
      const { width, height } = boundsAround(paneRectsOf(state, source, tab).get(pane.id) ?? MIN_WINDOW);
      const usual = boundsForNewWindow(state, source);
      const wanted = { x: input.at?.x ?? usual.x, y: input.at?.y ?? usual.y, width, height };
      const bounds = fitInside(wanted, monitorOf(state.monitors, wanted).workArea);
      breakOut(step, pane.id, { newWindow: true, bounds, focusRequest: input.focusRequest });
    });
    return { tab: pane.tab, window: windowOfTab(state, pane.tab).id };
  },

  /** Moves the nearest divider that runs across this direction. Returns false when there is none. */
  resizePane(step: Step, { pane, direction }: { pane: PaneId; direction: Direction }): boolean {
    const tab = terminalTabOf(step.state, paneOf(step.state, pane).tab);
    const split = splitAround(
      tab.splits,
      pane,
      direction === 'left' || direction === 'right' ? 'right' : 'down',
    );
    if (!split) return false;
    const by = direction === 'left' || direction === 'up' ? -RESIZE_STEP : RESIZE_STEP;
    split.ratio = clamp(split.ratio + by, MIN_RATIO, 1 - MIN_RATIO);
    return true;
  },
};
