// Which worktree is a task's own. The saved session may not say: it can be lost, and a layout holds only folders.
import { existsSync } from 'node:fs';
import { identifyProject } from '../../git/project-identity';
import type { Task } from '../../model/state';
import { panesOfTask } from '../../model/task-status';
import { isWithin, worktreeAt, worktreePathFor, type Worktree } from '../../projects/worktrees/folders';
import { isRemote } from '../../shared/is-remote';
import type { AppContext } from '../app-context';

type Context = Pick<AppContext, 'store' | 'paths'>;

/** The one on record, or else the one that Mullion made under the task's name, if the task works in it. */
export function worktreePathOf({ store: { state }, paths }: Context, task: Task): string | null {
  if (task.worktree) return task.worktree.path;
  if (task.implicit || isRemote(task.project)) return null;
  const path = worktreePathFor(paths, task.project, task.name);
  if (!existsSync(path) || Object.values(state.tasks).some(({ worktree }) => worktree?.path === path))
    return null;
  return [task, ...panesOfTask(state, task.id)].some(({ cwd }) => isWithin(path, cwd)) ? path : null;
}

export async function worktreeOf(context: Context, task: Task): Promise<Worktree | null> {
  const path = worktreePathOf(context, task);
  return task.worktree ?? (path === null ? null : worktreeAt(task.project, path));
}

/** What to tell someone who asks about the worktree of a task that has none. */
export function noWorktreeNote({ cwd }: Task): string {
  const folder = isRemote(cwd) ? cwd : identifyProject(cwd).checkout;
  return `Mullion made no worktree for it, so ${folder} stays as it is.`;
}
