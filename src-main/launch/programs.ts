import { homedir, userInfo } from 'node:os';
import { resolve } from 'node:path';
import which from 'which';
import { agentStateOf } from '../agents/commands';
import { identifyProject } from '../git/project-identity';
import { isRemote } from '../shared/is-remote';
import type { PaneSpec } from '../model/state';
import { MullionError } from '../shared/errors';
import { searchPath } from './environment';
import type { Environment } from '../shared/environment';
import { existingFolder } from '../shared/user-paths';

export function findProgram(name: string, env: Environment, cwd = homedir()): string | null {
  return which.sync(/[\\/]/.test(name) ? resolve(cwd, name) : name, { path: searchPath(env), nothrow: true });
}

export function loginShell(env: Environment): string[] {
  const candidates =
    process.platform === 'win32' ? ['pwsh.exe', 'powershell.exe', env.ComSpec] : [env.SHELL, accountShell()];
  const found = candidates.map((name) => name && findProgram(name, env)).find(Boolean);
  return [found ?? (process.platform === 'win32' ? 'cmd.exe' : '/bin/sh')];
}

function accountShell(): string | null {
  try {
    return userInfo().shell;
  } catch {
    // A container's user may have no entry in the password file.
    return null;
  }
}

export interface LaunchOptions {
  cwd: string;
  command?: string[] | null;
  resume?: string[] | null;
}

/** Validates the folder and program before a pane is created, so that an error changes nothing. */
export function checkedPaneSpec(
  { cwd: typed, command, resume }: LaunchOptions,
  from: string,
  env: Environment,
): PaneSpec {
  const cwd = isRemote(typed) ? typed : existingFolder(typed, from);
  const program = command?.[0];
  // A pane finds `mullion` through its own PATH.
  if (program !== undefined && program !== 'mullion' && !isRemote(cwd) && !findProgram(program, env, cwd)) {
    throw new MullionError(
      'no-such-program',
      `Cannot run "${program}": there is no such program. Install it, or give its path.`,
    );
  }
  const commands = { command: command?.length ? command : null, resume: resume ?? null };
  return { ...commands, agent: agentStateOf(commands), cwd, project: identifyProject(cwd).root };
}
