import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Environment } from '../agents/adapter';

/** Git for Windows' shell, beside the `git` on the PATH. A `bash` on the PATH may be WSL's. */
export function gitBashOf(env: Environment): string | undefined {
  const path = Object.entries(env).find(([name]) => name.toUpperCase() === 'PATH')?.[1] ?? '';
  return path
    .split(delimiter)
    .filter((folder) => existsSync(join(folder, 'git.exe')))
    .flatMap((folder) => ['..', '../..'].map((root) => join(folder, root, 'bin', 'bash.exe')))
    .find((bash) => existsSync(bash));
}

/** Whether Claude Code would find that shell, or the one that its variable names. */
export function hasGitBash(env: Environment): boolean {
  return Boolean(env.CLAUDE_CODE_GIT_BASH_PATH || gitBashOf(env));
}
