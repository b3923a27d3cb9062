import { shownWindows, type Shape } from '../arrange';
import { find, paneOf, tabsOfTask, taskOf, windowOfTab } from '../queries';
import type { PaneId, PaneSpec, State, TaskId, WindowId } from '../state';
import { refuse, type Step } from '../step';
import { createTask, removeTask, type TaskSpec } from '../tasks';
import { COMFORTABLE_PANE, spanOf } from '../tiling';
import { arrangeActions, windowForTabs, withUndo } from './arrange';
import { moveToNewWindow, moveTabTo } from './tab-membership';
import { closePane, closeTab, replaceProgram } from './lifecycle';
import { boundsForNewWindow } from './placing';
import { moveTile } from './tiling';

function giveOwnWindow(step: Step, task: TaskId): WindowId[] {
  const { state } = step;
  const tabs = tabsOfTask(state, task).map(({ id }) => id);
  const [first] = tabs;
  const source = windowForTabs(state, tabs);
  if (!source || first === undefined) return [];
  const shown = tabs.includes(source.activeTab) ? source.activeTab : first;
  // Focus stays with the tab that has it.
  const focus = state.focus.window === source.id && shown === source.activeTab;
  const window = source.tabs.every((tab) => tabs.includes(tab))
    ? source
    : moveToNewWindow(step, shown, { bounds: boundsForNewWindow(state), focus });
  for (const tab of tabs) if (windowOfTab(state, tab).id !== window.id) moveTabTo(step, tab, window);
  return [window.id];
}

/** An agent's transcript reads best in a tall window, as long as eighty characters fit across it. */
function shapeFor(state: State): Shape {
  const columns = state.monitors.reduce(
    (sum, { workArea }) => sum + Math.floor(workArea.width / COMFORTABLE_PANE.width),
    0,
  );
  const across = shownWindows(state).reduce((sum, window) => sum + spanOf(state, window).width, 0);
  return across <= columns ? 'columns' : 'grid';
}

/** Swaps the places of windows with like splits, so that they read from the left as the Launcher lists their tasks. */
function putInOrder(step: Step, ids: WindowId[]): void {
  const windows = ids.flatMap((id) => find(step.state.windows, id) ?? []);
  for (const alike of Map.groupBy(windows, (window) => JSON.stringify(spanOf(step.state, window))).values()) {
    const places = alike.map(({ bounds }) => ({ ...bounds })).sort((a, b) => a.x - b.x || a.y - b.y);
    alike.forEach(({ id, bounds }, index) => moveTile(step, id, places[index] ?? bounds));
  }
}

export const taskActions = {
  createTask(step: Step, spec: TaskSpec): TaskId {
    return createTask(step, spec).id;
  },

  assignPorts(step: Step, { task, port }: { task: TaskId; port: number }): void {
    taskOf(step.state, task).port = port;
  },

  /** Runs a set-up again in its pane. Without `setup`, it goes on to what was waiting for it. */
  repeatSetup(step: Step, input: { pane: PaneId; setup?: PaneSpec }): void {
    const pane = paneOf(step.state, input.pane);
    if (pane.script?.name !== 'setup') refuse('no-setup', `Pane "${pane.id}" runs no set-up.`);
    if (pane.status === 'starting' || pane.status === 'running')
      refuse('still-running', `The set-up in pane "${pane.id}" is still running.`);
    const spec = input.setup ? { ...input.setup, next: pane.next } : pane.next;
    if (spec) replaceProgram(step, pane, spec);
    else closePane(step, pane);
  },

  finishTask(step: Step, input: { task: TaskId }): void {
    const { id, implicit } = taskOf(step.state, input.task);
    for (const tab of Object.values(step.state.tabs)) if (tab.task === id) closeTab(step, tab.id);
    if (!implicit) removeTask(step, id);
  },

  /** Gives each task a window, and tiles the windows over every monitor, as one step to undo. */
  spreadTasks(step: Step, { tasks }: { tasks: TaskId[] }): WindowId[] {
    let tiled: WindowId[] = [];
    withUndo(step, () => {
      const earlier = step.state.arrangements;
      const own = tasks.flatMap((task) => giveOwnWindow(step, task));
      if (step.state.knowsPositions)
        tiled = arrangeActions.arrange(step, { shape: shapeFor(step.state), monitor: 'all' });
      putInOrder(
        step,
        tiled.toSorted((a, b) => own.indexOf(a) - own.indexOf(b)),
      );
      step.state.arrangements = earlier;
    });
    return tiled;
  },
};
