import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, rmSync, readdirSync, rmdirSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { WIRED_AGENTS } from '../agents';
import { MullionError, messageOf } from '../shared/errors';
import { replaceFile } from '../shared/replace-file';

/** All edits are planned before any is applied, so an invalid file stops them all. */
export type FileEdit =
  | { action: 'create' | 'update'; file: string; content: string | Buffer; executable?: boolean }
  | { action: 'update'; file: string; gitConfig: string[][] }
  | { action: 'remove'; file: string }
  | { action: 'move'; file: string; to: string };

/** Folders that are deleted with their last file: an agent's, its plugins', and the forwarding hooks'. */
const REMOVED_WHEN_EMPTY = [...WIRED_AGENTS.map(({ id }) => `.${id}`), 'plugins', 'mullion-hooks'];

export function applyFileEdit(edit: FileEdit): void {
  const { file } = edit;
  try {
    if (edit.action === 'move') renameSync(file, edit.to);
    else if (edit.action === 'remove') remove(file);
    else if ('gitConfig' in edit) editGitConfig(file, edit.gitConfig);
    else replace(file, edit.content, edit.executable);
  } catch (cause) {
    if (cause instanceof MullionError) throw cause;
    throw new MullionError('unwritable', `Cannot ${edit.action} ${file}: ${messageOf(cause)}`, { cause });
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
  for (let folder = dirname(file); REMOVED_WHEN_EMPTY.includes(basename(folder)); folder = dirname(folder)) {
    if (readdirSync(folder).length > 0) return;
    rmdirSync(folder);
  }
}

/** A file that exists keeps its mode. */
function replace(file: string, content: string | Buffer, executable = false): void {
  mkdirSync(dirname(file), { recursive: true });
  const mode = statSync(file, { throwIfNoEntry: false })?.mode;
  replaceFile(file, content, mode ?? (executable ? 0o755 : undefined));
}
