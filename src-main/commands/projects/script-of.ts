import { recordedBase } from '../../git/base';
import { scriptCommand, scriptVariables, type ScriptOwner } from '../../launch/task-scripts';
import { approvedCommands } from '../../projects/scripts';
import type { ScriptName } from '../../projects/scripts/schema';
import type { Environment } from '../../shared/environment';
import type { AppContext } from '../app-context';

export interface TaskScript {
  /** As the operator wrote it, for messages. */
  text: string;
  /** The program and its arguments. */
  command: string[];
  /** A folder, or `ssh://host/folder`. */
  cwd: string;
  /** To be added to the login environment. */
  variables: Environment;
}

/** A project's script as it runs for a task, or null if there is none. Throws `unapproved-scripts` without consent. */
export async function scriptOf(
  context: AppContext,
  owner: ScriptOwner,
  name: ScriptName,
): Promise<TaskScript | null> {
  const commands = await approvedCommands(context.paths, owner.project, name);
  if (!commands) return null;
  const cwd = owner.worktree?.path ?? owner.cwd;
  const command = scriptCommand(commands, cwd, await context.loginEnvironment());
  return {
    text: commands.join(' && '),
    command,
    cwd,
    variables: scriptVariables(owner, await baseOf(owner)),
  };
}

async function baseOf({ worktree }: ScriptOwner): Promise<string | undefined> {
  const ref = worktree && (await recordedBase(worktree.path, worktree.branch));
  return ref?.replace(/^refs\/(heads|remotes\/[^/]+)\//, '');
}
