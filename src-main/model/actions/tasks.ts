import { shownWindows, type Shape } from '../arrange';
import { paneOf, tabsOfTask, taskOf, windowOfTab, windowOf } from '../queries';
import type { PaneId, PaneSpec, State, TaskId, WindowId } from '../state';
import { refuse, type Step } from '../step';
import { createTask, removeTask, type TaskSpec } from '../tasks';
import { arrangeActions, windowForTabs, moveTo, withUndo } from './arrange';
import { moveToNewWindow, moveTabTo } from './tab-membership';
import { closePane, closeTab, replaceProgram } from './lifecycle';
import { boundsForNewWindow } from './placing';

const MIN_COLUMN_WIDTH = 640;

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
    (sum, { workArea }) => sum + Math.floor(workArea.width / MIN_COLUMN_WIDTH),
    0,
  );
  return shownWindows(state).length <= columns ? 'columns' : 'grid';
}

/** Swaps the windows' places, so that they read from left to right as the Launcher lists their tasks. */
function putInOrder(step: Step, ids: WindowId[]): void {
  const windows = ids.map((id) => windowOf(step.state, id));
  const places = windows.map(({ bounds }) => ({ ...bounds })).sort((a, b) => a.x - b.x || a.y - b.y);
  windows.forEach((window, index) => moveTo(step, window, places[index] ?? window.bounds));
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
