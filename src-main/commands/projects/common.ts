// What the project, task and preset commands have in common.
import { z } from 'zod';
import { identifyProject } from '../../git/project-identity';
import { findTask } from '../../model/tasks';
import { find, lastSegment, tabOf, windowOfTab } from '../../model/queries';
import { isRemote } from '../../shared/is-remote';
import type { State, Task, WindowId } from '../../model/state';
import { panesOfTask } from '../../model/task-status';
import { MullionError } from '../../shared/errors';
import { presetsFor, type Presets } from '../../launch/presets';
import { locateProject, type LocatedProject } from '../../projects/locate';
import { RecentProjects } from '../../projects/recent';
import { preflight } from '../../remote';
import type { AppContext } from '../app-context';
import { writeOrReport } from '../bookkeeping';
import { nameArgument } from '../fields';
import { focusFlag, idOf } from '../common';
import type { releasePanesCommand } from '../coordination/admin';

export const taskArgument = nameArgument('task').describe("The task's name or id.");
export const projectArgument = nameArgument('project')
  .optional()
  .describe("The project's folder, or a recent project's name. By default, the current folder.");
export const destination = {
  window: idOf('window').optional().describe('The window to open it in. By default, this one.'),
  newWindow: z.boolean().default(false).describe('Open it in a new window.'),
  focus: focusFlag,
};

/** The caller's own window if it is a pane. Otherwise the model picks the one focused last. */
export function thisWindow({ store: { state }, pane }: AppContext): WindowId | undefined {
  const tab = find(state.panes, pane)?.tab;
  return tab && windowOfTab(state, tab).id;
}

/** The root of the known project with this name, whether or not its folder is still there. */
function knownRoot({ paths, store }: AppContext, word: string | undefined): string | undefined {
  const roots = new Set([
    ...RecentProjects.of(paths).list.map(({ root }) => root),
    ...Object.values(store.state.tasks).map(({ project }) => project),
  ]);
  const matches = [...roots].filter((root) => root === word || lastSegment(root) === word);
  if (matches.length <= 1) return matches[0];
  throw new MullionError('ambiguous-project', `"${word}" may be ${matches.join(' or ')}. Give the folder.`);
}

export function resolveProject(context: AppContext, word = '.'): LocatedProject {
  const locate = (place: string): LocatedProject =>
    locateProject(RecentProjects.of(context.paths).find(place)?.address ?? place, context.caller.cwd);
  try {
    return locate(word);
  } catch (error) {
    const root = knownRoot(context, word);
    if (root === undefined) throw error;
    return locate(root);
  }
}

/** A project whose folder has gone can still be closed and forgotten, and its worktrees removed. */
export function resolveRoot(context: AppContext, word: string | undefined): string {
  return knownRoot(context, word) ?? resolveProject(context, word).root;
}

export function rememberProject(
  { store, paths }: AppContext,
  project: LocatedProject,
  preset?: string,
): void {
  const recent = RecentProjects.of(paths);
  recent.remember(project, preset ? { preset } : {});
  writeOrReport(store, {
    subject: 'projects',
    consequence: 'The list of recent projects is not being saved.',
    write: () => recent.save(),
  });
}

/** A project that panes are about to start in. A remote one is checked over ssh first, and `notes` say what its host lacks. */
export async function preflightProject(
  context: AppContext,
  word?: string,
): Promise<LocatedProject & { notes: string[] }> {
  const project = resolveProject(context, word);
  if (!isRemote(project.root)) return { ...project, notes: [] };
  const { root, notes } = await preflight(project.folder, context);
  return { ...locateProject(root, context.caller.cwd), notes };
}

export function requiredTask({ store, caller, pane }: AppContext, word: string): Task {
  // A pane's own project decides, as it does for its grants, whatever folder its shell is in now.
  const project = find(store.state.panes, pane)?.project ?? identifyProject(caller.cwd).root;
  const task = findTask(store.state, word, project);
  if (task) return task;
  throw new MullionError('unknown-task', `There is no task "${word}". See them with: mullion task list`);
}

export function tasksIn(state: Pick<State, 'tasks'>, root: string): Task[] {
  return Object.values(state.tasks).filter(({ project }) => project === root);
}

/** The working tree whose branch and changes are the task's, if it is in a repository on this machine. */
export function checkoutOf({ cwd, worktree }: Task): string | null {
  if (worktree) return worktree.path;
  const identity = isRemote(cwd) ? null : identifyProject(cwd);
  return identity?.isRepository ? identity.checkout : null;
}

export async function presetsIn(context: AppContext, folder: string | null): Promise<Presets> {
  return presetsFor(folder, context.settings.current.presets, await context.loginEnvironment());
}

/** Ends tasks, and resolves once their panes are closed and their reservations released. On Windows `pids` may exit later. */
export async function endTasks(context: AppContext, tasks: Task[]): Promise<{ pids: number[] }> {
  const { store } = context;
  const panes = tasks.flatMap(({ id }) => panesOfTask(store.state, id));
  const outlives = (id: string): boolean => {
    const tab = tabOf(store.state, id);
    return (
      !(tab.kind === 'view' && tab.view === 'quick-launcher') && !tasks.some((task) => task.id === tab.task)
    );
  };
  // Closing the last tab would quit.
  if (!Object.keys(store.state.tabs).some(outlives)) store.dispatch({ kind: 'openView', view: 'launcher' });
  for (const { id } of tasks) store.dispatch({ kind: 'finishTask', task: id });
  const keeper = context.keeper();
  // The reservations are released even if the keeper hangs.
  if (keeper) await Promise.allSettled(panes.map(({ id }) => keeper.close(id)));
  // Not the caller's signal, which has fired if the caller ran in one of these panes.
  const uncancelled = new AbortController().signal;
  await context.call<typeof releasePanesCommand>(
    'coordination.release-panes',
    { panes: panes.map(({ id }) => id) },
    uncancelled,
  );
  return { pids: panes.flatMap(({ pid }) => pid ?? []) };
}
