import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Environment } from '../agents/adapter';

/** Whether Claude Code would find Git for Windows' shell: where a variable says, or beside the `git` on the PATH. */
export function hasGitBash(env: Environment): boolean {
  if (env.CLAUDE_CODE_GIT_BASH_PATH) return true;
  const path = Object.entries(env).find(([name]) => name.toUpperCase() === 'PATH')?.[1] ?? '';
  return path
    .split(delimiter)
    .filter((folder) => existsSync(join(folder, 'git.exe')))
    .some((folder) => ['..', '../..'].some((root) => existsSync(join(folder, root, 'bin', 'bash.exe'))));
}
