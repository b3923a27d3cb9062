// The command line and the variables with which a project's script runs for a task.
import { gitBashOf } from '../hook-setup/git-bash';
import { lastSegment } from '../model/queries';
import type { Task } from '../model/state';
import { pathOnHost } from '../remote/files';
import type { Environment } from '../shared/environment';
import { MullionError } from '../shared/errors';
import { isRemote } from '../shared/is-remote';

/** A worktree that a finished task left has no ports. */
export type ScriptOwner = Pick<Task, 'project' | 'cwd' | 'worktree' | 'port'>;

/** Bash on every system, so that one file serves a whole team. A list stops at its first failure. */
export function scriptCommand(commands: string[], cwd: string, env: Environment): string[] {
  const bash = process.platform === 'win32' && !isRemote(cwd) ? gitBashOf(env) : 'bash';
  if (!bash) throw new MullionError('no-such-program', "Scripts need Git for Windows' bash. Install Git.");
  // The line ends let a command end in a comment or an ampersand.
  const groups = commands.map((command) => `{ ${command}\n}`);
  // Without `exit` bash would exec the last command, and one that closes its terminal before it ends is hung up on.
  return [bash, '-c', `${groups.join(' && ')}; exit`];
}

/** What every pane of a task gets. */
export function portVariables({ port }: Pick<Task, 'port'>, isScript: boolean): Environment {
  const names = ['PORT', 'MULLION_PORT', ...(isScript ? ['CONDUCTOR_PORT', 'EMDASH_PORT'] : [])];
  return port === undefined ? {} : Object.fromEntries(names.map((name) => [name, String(port)]));
}

/** Scripts that were written for Conductor or Emdash, and the files that they call, find those tools' names too. */
export function scriptVariables(owner: ScriptOwner, base: string | undefined): Environment {
  const { project, cwd, worktree } = owner;
  const path = pathOnHost(worktree?.path ?? cwd);
  const values: [names: string[], value: string | undefined][] = [
    [['MULLION_ROOT_PATH', 'CONDUCTOR_ROOT_PATH', 'EMDASH_ROOT_PATH'], pathOnHost(project)],
    [['MULLION_TASK_PATH', 'CONDUCTOR_WORKSPACE_PATH', 'EMDASH_TASK_PATH'], path],
    [
      ['MULLION_TASK_SLUG', 'CONDUCTOR_WORKSPACE_NAME', 'EMDASH_TASK_NAME', 'EMDASH_TASK_ID'],
      lastSegment(path),
    ],
    [['MULLION_BASE_BRANCH', 'CONDUCTOR_DEFAULT_BRANCH', 'EMDASH_DEFAULT_BRANCH'], base],
  ];
  const entries = values.flatMap(([names, value]) =>
    value === undefined ? [] : names.map((name) => [name, value] as const),
  );
  return { ...portVariables(owner, true), ...Object.fromEntries(entries) };
}
