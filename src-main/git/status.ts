import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isRemote } from '../shared/is-remote';
import { entriesOf, git } from './run';
import { gitFolderOf } from './project-identity';

export interface FileChange {
  path: string;
  status: 'added' | 'deleted' | 'modified' | 'conflicted';
}

/** The branch, or the short commit hash when HEAD is detached. */
export async function branchOf(checkout: string, signal?: AbortSignal): Promise<string> {
  // Starting a process stalls main, and every window asks this as it opens. With reftables HEAD names `.invalid`.
  const head = isRemote(checkout)
    ? ''
    : await readFile(join(gitFolderOf(checkout) ?? checkout, 'HEAD'), 'utf8');
  const named = /^ref: refs\/heads\/([^.].*)/.exec(head)?.[1];
  if (named) return named;
  const branch = (await git(checkout, ['branch', '--show-current'], signal)).trim();
  return branch || (await git(checkout, ['rev-parse', '--short', 'HEAD'], signal)).trim();
}

/** Every uncommitted change. The flags override any git config that would hide some. */
export async function changesIn(checkout: string, signal?: AbortSignal): Promise<FileChange[]> {
  const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none'];
  return entriesOf(await git(checkout, ['status', ...flags], signal)).map((entry) => ({
    path: entry.slice(3),
    status: statusOf(entry.slice(0, 2)),
  }));
}

function statusOf(code: string): FileChange['status'] {
  if (/U|AA|DD/.test(code)) return 'conflicted';
  if (code.includes('D')) return 'deleted';
  return /[A?]/.test(code) ? 'added' : 'modified';
}
