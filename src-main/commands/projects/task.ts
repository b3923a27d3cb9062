import { z } from 'zod';
import { paneAgentId } from '../../coordination/identity/panes';
import { specOf } from '../../model/actions/lifecycle';
import { lastSegment } from '../../model/queries';
import type { Pane, PaneId, Task } from '../../model/state';
import { mainPanesOf, panesOfTask, statusOf, taskTitle, type TaskState } from '../../model/task-status';
import { counted } from '../../shared/counted';
import { MullionError, messageOf } from '../../shared/errors';
import { existingFolder } from '../../shared/typed-paths';
import { branchOf, changesIn } from '../../workspace/projects/checkout';
import { atStake, refuseIfWorkIsAtStake, removeWorktree } from '../../workspace/worktrees/remove';
import { appCommand, type AppContext } from '../app-context';
import { whenPlaced } from '../desk/arrange';
import { focusFlag, panesStarted, wishOf } from '../common';
import type { LockJson } from '../coordination/formats';
import { processEnded } from '../process-ended';
import { lastLineOf } from './last-line';
import {
  checkoutOf,
  endTasks,
  projectCalled,
  projectWord,
  requiredTask,
  taskWord,
  tasksIn,
  thisWindow,
} from './shared';
import { newTaskCommand } from './task-new';

export interface TaskSummary {
  id: string;
  name: string;
  project: string;
  cwd: string;
  state: TaskState;
  branch: string | null;
  worktree: boolean;
  changed: string[];
  holds: string[];
  panes: PaneId[];
  /** Null for a pane that asks about another task, as reading its text takes a grant. */
  lastLine: string | null;
}

async function summarise(context: AppContext, task: Task, locks: LockJson[]): Promise<TaskSummary> {
  const { state } = context.store;
  const panes = panesOfTask(state, task.id).map(({ id }) => id);
  const owners = panes.map(paneAgentId);
  const status = statusOf(state, task.id);
  const checkout = checkoutOf(task);
  const mayRead = context.pane === null || panes.includes(context.pane);
  // A task whose folder has gone is still listed, so that it can be finished.
  const [branch, changes, lastLine] = await Promise.all([
    checkout && branchOf(checkout, context.signal).catch(() => null),
    checkout ? changesIn(checkout, context.signal).catch(() => []) : [],
    mayRead && status.pane ? lastLineOf(context, status.pane.id) : null,
  ]);
  return {
    id: task.id,
    name: taskTitle(state, task),
    project: task.project,
    cwd: task.cwd,
    state: status.state,
    branch,
    worktree: task.worktree !== null,
    changed: changes.map(({ path }) => path),
    holds: locks.filter(({ owner }) => owners.includes(owner)).map(({ pattern }) => pattern),
    panes,
    lastLine,
  };
}

function printTask({ id, name, project, state, branch, changed, holds, lastLine }: TaskSummary): string {
  const facts = [
    lastSegment(project),
    branch,
    changed.length > 0 && `${changed.length} changed`,
    holds.length > 0 && `holds ${holds.join(' ')}`,
  ];
  const heading = `${id}  ${state.replace('-', ' ').padEnd(9)}  ${name}  (${facts.filter(Boolean).join(', ')})`;
  return lastLine ? `${heading}\n    ${lastLine}` : heading;
}

/** A running pane gives way to a new one, so that no late report of its end can be taken for the new one's. */
function restart({ store }: AppContext, pane: Pane, fresh: boolean): PaneId {
  if (pane.status === 'exited' || pane.status === 'waiting') {
    store.dispatch({ kind: 'restartPane', pane: pane.id, fresh });
    return pane.id;
  }
  const heir = store.dispatch({ kind: 'splitPane', pane: pane.id, direction: 'right', spec: specOf(pane) });
  store.dispatch({ kind: 'closePane', pane: pane.id });
  return heir;
}

/** A task whose tabs were closed gets its last one back, or else a shell. */
async function reopen(context: AppContext, task: Task): Promise<PaneId[]> {
  const { store } = context;
  const { cwd, project } = task;
  const closed = store.state.closedTabs.findLast((tab) => tab.task === task.id);
  const { panes } = store.dispatch({
    kind: 'openTab',
    layout: closed?.layout ?? { leaf: { command: null, resume: null, cwd, project } },
    title: closed?.title ?? task.name,
    task: task.id,
    window: thisWindow(context),
  });
  await panesStarted(context, panes);
  return panes;
}

function tasksOf(context: AppContext, project: string | undefined): Task[] {
  const { state } = context.store;
  return project === undefined
    ? Object.values(state.tasks)
    : tasksIn(state, projectCalled(context, project).root);
}

const one = { input: z.strictObject({ id: taskWord }), positional: ['id'] } as const;

export const taskCommands = [
  newTaskCommand,

  appCommand({
    name: 'task.list',
    summary: 'List tasks, with their state, branch, changed files, holds and last line.',
    grant: 'read',
    input: z.strictObject({ project: projectWord.describe("Only this project's.") }),
    async run({ project }, context) {
      const locks = (await context.call('coordination.list', { active: true })) as LockJson[];
      const summaries: TaskSummary[] = [];
      // One at a time, since each starts git.
      for (const task of tasksOf(context, project)) summaries.push(await summarise(context, task, locks));
      return summaries;
    },
    print: (tasks) =>
      tasks.map(printTask).join('\n') || 'There are no tasks. Start one with: mullion task new',
  }),

  appCommand({
    name: 'task.select',
    summary: "Go to a task's pane: the one that needs you, if any does.",
    grant: 'arrange',
    input: z.strictObject({
      id: taskWord,
      focus: focusFlag,
    }),
    positional: ['id'],
    run({ id, focus }, context) {
      const task = requiredTask(context, id);
      const { pane } = statusOf(context.store.state, task.id);
      if (!pane) throw new MullionError('no-panes', `"${task.name}" has no tab. Restart it to get one.`);
      const to = { tab: pane.tab, pane: pane.id, wish: wishOf(context), raise: focus };
      return { selected: context.store.dispatch({ kind: 'select', ...to }) };
    },
    isNo: ({ selected }) => !selected,
  }),

  appCommand({
    name: 'task.spread',
    summary: 'Give each named task a window, and tile all windows over every monitor.',
    grant: 'arrange',
    input: z.strictObject({ project: projectWord.describe("Only this project's tasks.") }),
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
    input: z.strictObject({
      id: taskWord,
      fresh: z.boolean().default(false).describe('Start afresh rather than resume.'),
    }),
    positional: ['id'],
    async run({ id, fresh }, context) {
      const task = requiredTask(context, id);
      if (task.worktree) existingFolder(task.cwd, task.cwd);
      const all = mainPanesOf(context.store.state, task.id);
      if (all.length === 0) return { panes: await reopen(context, task), resumed: false };
      // While some pane has ended, those that still run are left alone.
      const ended = all.filter(({ status }) => status === 'exited' || status === 'waiting');
      const resumed = !fresh && ended.some(({ status, resume }) => status === 'waiting' && resume !== null);
      const panes = (ended.length > 0 ? ended : all).map((pane) => restart(context, pane, fresh));
      await panesStarted(context, panes);
      return { panes, resumed };
    },
    print: ({ resumed }) => (resumed ? 'Resumed.' : 'Started afresh.'),
  }),

  appCommand({
    ...one,
    name: 'task.unsaved',
    summary: "List the uncommitted files and unmerged commits in a task's worktree.",
    grant: 'read',
    run({ id }, context) {
      const { project, worktree } = requiredTask(context, id);
      return worktree ? atStake(project, worktree) : { uncommitted: [], unmerged: [], ignored: [] };
    },
    print: ({ uncommitted, unmerged }) =>
      [
        ...uncommitted.map(({ status, path }) => `${status.padEnd(10)}  ${path}`),
        ...unmerged.map((commit) => `${'unmerged'.padEnd(10)}  ${commit}`),
      ].join('\n') || 'Nothing would be lost with its worktree.',
  }),

  appCommand({
    name: 'task.finish',
    summary: "End a task's panes and release its holds. Its worktree stays unless you say otherwise.",
    grant: 'close',
    input: z.strictObject({
      id: taskWord,
      removeWorktree: z
        .boolean()
        .default(false)
        .describe('Remove its worktree and its branch, if no work would be lost.'),
      discard: z.boolean().default(false).describe('Remove them even with uncommitted or unmerged work.'),
    }),
    positional: ['id'],
    async run({ id, discard, ...input }, context) {
      if (discard && context.pane !== null) {
        throw new MullionError(
          'operator-only',
          'Only the operator may discard work: in the Launcher, or from a terminal outside Mullion.',
        );
      }
      const { project, worktree } = requiredTask(context, id);
      const removes = worktree !== null && (input.removeWorktree || discard);
      if (removes && !discard) await refuseIfWorkIsAtStake(project, worktree);
      if (context.signal.aborted) throw new MullionError('cancelled', 'Cancelled. Nothing was changed.');
      const task = requiredTask(context, id);
      // A caller that ends with the task has not changed its mind.
      const endsCaller = panesOfTask(context.store.state, task.id).some((pane) => pane.id === context.pane);
      const { pids } = await endTasks(context, [task]);
      if (!removes) return { kept: worktree?.path ?? null, removed: null };
      try {
        // A program may still write as it ends, and Windows will not delete a folder that one is in.
        await Promise.all(pids.map((pid) => processEnded('Its program', pid)));
        await removeWorktree(project, worktree, discard, endsCaller ? undefined : context.signal);
      } catch (cause) {
        throw new MullionError(
          'worktree-kept',
          `The task is finished, but its worktree stays. ${messageOf(cause)}`,
          { cause },
        );
      }
      return { kept: null, removed: worktree.path };
    },
    print: ({ kept, removed }) =>
      `Finished.${kept ? ` Its worktree stays in ${kept}` : ''}${removed ? ' Its worktree is removed.' : ''}`,
  }),
] as const;
