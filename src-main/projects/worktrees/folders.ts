import { basename, isAbsolute, join, relative, sep } from 'node:path';
import { digest } from '../../coordination/identity/names';
import { REMOTE_WORKTREES_SUFFIX, projectKey, realPath } from '../../git/project-identity';
import { gitIn } from '../../git/run';
import type { Task } from '../../model/state';
import { existsAt, joinAt, onSameHost, pathOnHost } from '../../remote/files';
import { entriesAt } from '../../remote/shell';
import { isRemote } from '../../shared/is-remote';
import { KeyedQueue } from '../../shared/keyed-queue';
import type { Paths } from '../../shared/paths';
import { RecentProjects } from '../recent';
import { conditionOf } from './condition';

export type Worktree = NonNullable<Task['worktree']>;

/** Only a branch under this prefix is ours to delete. */
export const BRANCH_PREFIX = 'task/';
const MAX_SLUG_LENGTH = 48;

const repositoryQueue = new KeyedQueue();
/** Worktrees that are half made, or half removed. */
const changing = new Set<string>();
const listeners = new Set<() => void>();

/** A task's name in a form that is valid as a folder and as a branch on every system. */
export function slugOf(name: string): string {
  const words =
    name
      .normalize('NFC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const slug = [...words.join('-')].slice(0, MAX_SLUG_LENGTH).join('').replace(/-$/, '');
  return /^(|con|prn|aux|nul|com\d|lpt\d)$/.test(slug)
    ? `${slug || 'task'}-${digest(name).slice(0, 6)}`
    : slug;
}

/** The root as ssh must be given it. A root has its host in lower case, and ssh's config is case-sensitive. */
export function addressOfRoot(paths: Paths, root: string): string {
  const typed = isRemote(root) && RecentProjects.of(paths).find(root)?.address;
  return typed ? onSameHost(typed, pathOnHost(root)) : root;
}

/** Outside the repository, so that its tools and `git status` do not scan them. */
function worktreesFolder(paths: Paths, root: string): string {
  return isRemote(root)
    ? addressOfRoot(paths, root) + REMOTE_WORKTREES_SUFFIX
    : join(paths.data, 'worktrees', projectKey(root));
}

/** Where the worktree of a task with this name is made. */
export function worktreePathFor(paths: Paths, root: string, name: string): string {
  return joinAt(worktreesFolder(paths, root), slugOf(name));
}

/** A root with its host spelled as in the address of one of its working trees. */
export function rootBeside(root: string, path: string): string {
  return isRemote(path) ? onSameHost(path, pathOnHost(root)) : root;
}

/** The worktrees that were made for a project's tasks, and are still there. */
export async function worktreesOf(paths: Paths, root: string): Promise<string[]> {
  const folder = worktreesFolder(paths, root);
  const found: string[] = [];
  for (const { name } of await entriesAt(folder)) {
    const path = joinAt(folder, name);
    if ((await existsAt(joinAt(path, '.git'))) && !changing.has(path)) found.push(path);
  }
  return found;
}

/** A worktree with the branch that git says it is on, or else the one that it would have been given. */
export async function worktreeAt(root: string, path: string): Promise<Worktree> {
  const { record } = await conditionOf(root, path);
  const current = record && (await gitIn(record, ['branch', '--show-current']).catch(() => '')).trim();
  return { path, branch: current || BRANCH_PREFIX + basename(path) };
}

/** Whether a folder is `top` or below it, however either is spelled. */
export function isWithin(top: string, folder: string): boolean {
  if (isRemote(top)) return `${folder}/`.toLowerCase().startsWith(`${top}/`.toLowerCase());
  if (!isAbsolute(folder)) return false;
  const inside = relative(realPath(top), realPath(folder));
  return inside.split(sep)[0] !== '..' && !isAbsolute(inside);
}

export function onWorktreesChanged(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/**
 * Runs one change at a time: git reads every worktree's record as it adds or removes one, and fails on a
 * half-written one.
 */
export function withRepositoryLock<Result>(
  root: string,
  path: string,
  work: () => Promise<Result>,
): Promise<Result> {
  return repositoryQueue.run(root, async () => {
    changing.add(path);
    try {
      return await work();
    } finally {
      changing.delete(path);
      // Deferred, so that the task that requested the worktree has claimed it first.
      for (const listener of listeners) setImmediate(listener);
    }
  });
}
