// The panes whose folder would be deleted under them if a worktree were removed.
import { readdirSync } from 'node:fs';
import { realPath } from '../../git/project-identity';
import { taskOf, terminalTabOf } from '../../model/queries';
import type { Pane, PaneId, TaskId } from '../../model/state';
import { taskTitle } from '../../model/task-status';
import { isWithin } from '../../projects/worktrees/folders';
import { MullionError } from '../../shared/errors';
import { processInfo, workingFolderOf } from '../../shared/linux-processes';
import type { AppContext } from '../app-context';

export interface WorktreeUser {
  pane: PaneId;
  /** The title of its task. */
  task: string;
  /** What it runs in there. Empty for a pane that is paused. */
  program: string;
  cwd: string;
}

type Use = Pick<WorktreeUser, 'program' | 'cwd'>;

/** The panes of every task but `owner` that are in the folder, would resume in it, or run any program in it. */
export async function usersOf(context: AppContext, path: string, owner?: TaskId): Promise<WorktreeUser[]> {
  const { state } = context.store;
  const taskOfPane = ({ tab }: Pane): TaskId => terminalTabOf(state, tab).task;
  const panes = Object.values(state.panes).filter(
    (pane) => pane.status !== 'exited' && taskOfPane(pane) !== owner,
  );
  const programs = programsIn(path);
  const users = await Promise.all(
    panes.map(async (pane): Promise<WorktreeUser[]> => {
      const front = await foregroundOf(context, pane);
      const use = isWithin(path, front.cwd) ? front : pane.pid !== null && programs.get(pane.pid);
      return use ? [{ pane: pane.id, task: taskTitle(state, taskOf(state, taskOfPane(pane))), ...use }] : [];
    }),
  );
  return users.flat();
}

export function describeUser({ pane, task, program, cwd }: WorktreeUser): string {
  return `pane ${pane} of "${task}"${program && `, running ${program}`}, in ${cwd}`;
}

export async function refuseIfInUse(context: AppContext, path: string, owner?: TaskId): Promise<void> {
  const users = await usersOf(context, path, owner);
  if (users.length === 0) return;
  const lines = users.map((user) => `  ${describeUser(user)}`);
  throw new MullionError(
    'worktree-in-use',
    ['The worktree is in use by:', ...lines, 'Close those panes, or keep the worktree.'].join('\n'),
  );
}

/** Asks the keeper, since the model may not have the latest `cd` yet. */
async function foregroundOf(context: AppContext, pane: Pane): Promise<Use> {
  const asked = pane.status === 'running' ? context.keeper()?.inspect(pane.id) : undefined;
  const report = await asked?.catch(() => undefined);
  return { program: report?.program ?? pane.program, cwd: report?.cwd || pane.cwd };
}

/** The programs in a folder, under the pid of each of their ancestors and session leaders. Only Linux tells. */
function programsIn(path: string): Map<number, Use> {
  const found = new Map<number, Use>();
  if (process.platform !== 'linux') return found;
  const top = realPath(path);
  for (const pid of readdirSync('/proc').map(Number).filter(Number.isInteger)) {
    const cwd = workingFolderOf(pid);
    // Compared as text, since looking at another program's folder could block on a dead network mount.
    if (cwd === undefined || !`${cwd}/`.startsWith(`${top}/`)) continue;
    const own = processInfo(pid);
    if (!own) continue;
    // An app that was started from a pane is not part of that pane, and nor is the git that it runs.
    for (
      let info: typeof own | undefined = own;
      info && info.pid !== process.pid;
      info = processInfo(info.parent)
    ) {
      for (const each of [info.pid, info.session]) found.set(each, { program: own.name, cwd });
    }
  }
  return found;
}
