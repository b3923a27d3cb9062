import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, rmSync, readdirSync, rmdirSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { WIRED_AGENTS } from '../agents';
import { MullionError, messageOf } from '../shared/errors';
import { replaceFile } from '../shared/replace-file';

/** All changes are worked out before any is made, so a file that cannot be understood stops them all. */
export type FileEdit =
  | { action: 'create' | 'update'; file: string; content: string | Buffer; executable?: boolean }
  | { action: 'update'; file: string; gitConfig: string[][] }
  | { action: 'remove'; file: string }
  | { action: 'move'; file: string; to: string };

/** An agent's folder in a project, its plugins, and the hooks that run husky's. */
const OURS_WHEN_EMPTY = [...WIRED_AGENTS.map(({ id }) => `.${id}`), 'plugins', 'mullion-hooks'];

export function applyFileEdit(change: FileEdit): void {
  const { file } = change;
  try {
    if (change.action === 'move') renameSync(file, change.to);
    else if (change.action === 'remove') remove(file);
    else if ('gitConfig' in change) editGitConfig(file, change.gitConfig);
    else replace(file, change.content, change.executable);
  } catch (cause) {
    if (cause instanceof MullionError) throw cause;
    throw new MullionError('unwritable', `Cannot ${change.action} ${file}: ${messageOf(cause)}`, { cause });
  }
}

/** Git and the user rewrite this file at any time, so only git edits it. */
function editGitConfig(file: string, commands: string[][]): void {
  for (const args of commands) {
    execFileSync('git', ['config', '--file', file, ...args], { stdio: 'pipe', windowsHide: true });
  }
}

function remove(file: string): void {
  rmSync(file);
  for (let folder = dirname(file); OURS_WHEN_EMPTY.includes(basename(folder)); folder = dirname(folder)) {
    if (readdirSync(folder).length > 0) return;
    rmdirSync(folder);
  }
}

/** A file that exists keeps its mode. */
function replace(file: string, content: string | Buffer, executable = false): void {
  mkdirSync(dirname(file), { recursive: true });
  const kept = statSync(file, { throwIfNoEntry: false })?.mode;
  replaceFile(file, content, kept ?? (executable ? 0o755 : undefined));
}
