import { z } from 'zod';
import type { Restart } from '../../model/actions/panes';
import { paneOf } from '../../model/queries';
import type { PaneId, Task } from '../../model/state';
import { isPlainShell, mainPanesOf, statusOf } from '../../model/task-status';
import { counted } from '../../shared/counted';
import { MullionError } from '../../shared/errors';
import { isRemote } from '../../shared/is-remote';
import { existingFolder } from '../../shared/user-paths';
import { appCommand, type AppContext } from '../app-context';
import { whenPlaced } from '../windows/arrange';
import { focusFlag, panesStarted, focusRequestOf } from '../common';
import { restartFlags, restartOf } from '../restart';
import { resolveProject, projectArgument, requiredTask, taskArgument, tasksIn, thisWindow } from './common';
import { drivingCommands } from './task-drive';
import { finishingCommands } from './task-finish';
import { newTaskCommand } from './task-new';
import { printTask, summarise } from './task-row';

const START_MS = 15_000;

/** A task whose tabs were closed gets its last one back, or else a shell. */
async function reopen(
  context: AppContext,
  task: Task,
  restart: Restart,
): Promise<{ panes: PaneId[]; resumed: boolean }> {
  const { store } = context;
  const { cwd, project } = task;
  const closed = store.state.closedTabs.findLast((tab) => tab.task === task.id);
  const { panes } = store.dispatch({
    kind: 'openTab',
    splits: closed?.splits ?? { leaf: { command: null, resume: null, cwd, project } },
    title: closed?.title ?? task.name,
    task: task.id,
    window: thisWindow(context),
    cautious: true,
  });
  const resumes = panes
    .filter((pane) => paneOf(store.state, pane).status === 'waiting')
    .map((pane) => store.dispatch({ kind: 'restartPane', pane, ...restart, how: restart.how ?? 'fresh' }));
  await panesStarted(context, panes);
  return { panes, resumed: resumes.includes(true) };
}

function tasksOf(context: AppContext, project: string | undefined): Task[] {
  const { state } = context.store;
  return project === undefined
    ? Object.values(state.tasks)
    : tasksIn(state, resolveProject(context, project).root);
}

export const taskCommands = [
  newTaskCommand,

  appCommand({
    name: 'task.list',
    summary: 'List tasks, with their state, branch, changed files, reservations and last line.',
    grant: 'read',
    input: z.strictObject({
      project: projectArgument.describe("Only this project's."),
      all: z.boolean().default(false).describe('Also the plain shells, which were opened without a task.'),
    }),
    run({ project, all }, context) {
      const tasks = tasksOf(context, project).filter(
        (task) => all || !isPlainShell(context.store.state, task),
      );
      return summarise(context, tasks);
    },
    print: (tasks) =>
      tasks.map(printTask).join('\n') || 'There are no tasks. Start one with: mullion task new',
  }),

  ...drivingCommands,

  appCommand({
    name: 'task.select',
    summary: "Go to a task's pane: the one that needs you, if any does.",
    grant: 'arrange',
    targets: ({ id }) => ({ task: id }),
    input: z.strictObject({
      id: taskArgument,
      focus: focusFlag,
    }),
    positional: ['id'],
    run({ id, focus }, context) {
      const task = requiredTask(context, id);
      const { pane } = statusOf(context.store.state, task.id);
      if (!pane) throw new MullionError('no-panes', `"${task.name}" has no tab. Restart it to get one.`);
      const to = { tab: pane.tab, pane: pane.id, focusRequest: focusRequestOf(context), raise: focus };
      return { selected: context.store.dispatch({ kind: 'select', ...to }) };
    },
    isNo: ({ selected }) => !selected,
  }),

  appCommand({
    name: 'task.spread',
    summary: 'Give each named task a window, and tile all windows over every monitor.',
    grant: 'arrange',
    targets: 'all',
    input: z.strictObject({ project: projectArgument.describe("Only this project's tasks.") }),
    run({ project }, context) {
      const tasks = tasksOf(context, project).flatMap(({ id, implicit }) => (implicit ? [] : id));
      return whenPlaced(context, context.store.dispatch({ kind: 'spreadTasks', tasks }));
    },
    print: ({ windows }) => `Arranged ${counted(windows.length, 'window')}.`,
  }),

  appCommand({
    name: 'task.restart',
    summary: "Run a task's program again. One that was cut off resumes, if its preset knows how.",
    grant: 'close',
    targets: ({ id }) => ({ task: id }),
    input: z.strictObject({ id: taskArgument, ...restartFlags }),
    positional: ['id'],
    async run({ id, ...flags }, context) {
      const { store } = context;
      const task = requiredTask(context, id);
      const restart = { ...restartOf(flags), replace: true };
      if (task.worktree && !isRemote(task.cwd)) existingFolder(task.cwd, task.cwd);
      await store.until(
        (state) => mainPanesOf(state, task.id).every(({ status }) => status !== 'starting'),
        START_MS,
      );
      const all = mainPanesOf(store.state, task.id);
      if (all.length === 0) return reopen(context, task, restart);
      // While some pane has ended, those that still run are left alone.
      const ended = all.filter(({ status }) => status === 'exited' || status === 'waiting');
      const panes = (ended.length > 0 ? ended : all).map((pane) => pane.id);
      const resumes = panes.map((pane) => store.dispatch({ kind: 'restartPane', pane, ...restart }));
      await panesStarted(context, panes);
      return { panes, resumed: resumes.includes(true) };
    },
    print: ({ resumed }) => (resumed ? 'Resumed.' : 'Started afresh.'),
  }),

  ...finishingCommands,
] as const;
