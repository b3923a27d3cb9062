import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import { isRemote } from '../shared/is-remote';

export interface ProjectIdentity {
  /** The same for every spelling of a folder and every worktree of a repository. `ssh://host/dir` if remote. */
  root: string;
  /** The last part of the root. Two projects may share it. */
  name: string;
  /** The top of the working tree that the directory is in; the root itself outside a linked worktree. */
  checkout: string;
  isRepository: boolean;
}

/** Where a project's files are, as far as that is known: clients may name a project and never its folder. */
export interface Location {
  name: string;
  root: string | null;
  /** The working tree that the caller is in. */
  checkout?: string;
}

/** On another host a project's worktrees are in a folder beside it, so that a path alone tells whose they are. */
export const REMOTE_WORKTREES_SUFFIX = '.mullion-worktrees';
const REMOTE_WORKTREE = /^(.+?)\.mullion-worktrees\/[^/]+/;
/** In a worktree's record. */
const PROJECT_MARKER = 'mullion-project';

/** The project that a directory belongs to. It reads git's own files, as starting git would slow every edit. */
export function identifyProject(directory: string): ProjectIdentity {
  if (isRemote(directory)) {
    const [, host = '', path = ''] = /^ssh:\/\/([^/]*)(.*)$/is.exec(directory) ?? [];
    const folder = posix.resolve('/', path);
    const address = `ssh://${host.replace(/[^@]*$/, (name) => name.toLowerCase())}`;
    const [worktree = folder, top = folder] = REMOTE_WORKTREE.exec(folder) ?? [];
    const name = posix.basename(top) || host;
    return { root: address + top, name, checkout: address + worktree, isRepository: false };
  }
  const start = realPath(directory);
  for (let checkout = start; ; checkout = dirname(checkout)) {
    const root = repositoryRoot(checkout);
    if (root) return { root, name: basename(root) || root, checkout, isRepository: true };
    if (dirname(checkout) === checkout) break;
  }
  return { root: start, name: basename(start) || start, checkout: start, isRepository: false };
}

/** A unique key for a root, in characters that need no quoting in a URL or a shell. */
export function projectKey(root: string): string {
  const digest = createHash('sha256').update(root).digest('hex').slice(0, 10);
  return `${basename(root).replace(/[^\w.-]+/g, '-')}--${digest}`;
}

/** The readable part of a project key, or null for any other text. */
export function nameInKey(text: string): string | null {
  return /^([\w.-]*)--[0-9a-f]{10}$/.exec(text)?.[1] ?? null;
}

/** Every working tree of a project that is on this machine. */
export function checkoutsOf(root: string): string[] {
  if (isRemote(root)) return [];
  const linked = linkedWorktreesOf(root).map(({ checkout }) => checkout);
  return [...(isBare(root) ? [] : [root]), ...linked].filter((checkout) => existsSync(checkout));
}

/** The folder in which a repository keeps its record of a linked worktree, whose own folder may be gone. */
export function worktreeRecordOf(root: string, path: string): string | undefined {
  const real = realPath(path);
  const record = linkedWorktreesOf(root).find(({ checkout }) => checkout === real)?.record;
  return record && realPath(record);
}

const isBare = (root: string): boolean => !existsSync(join(root, '.git')) && existsSync(join(root, 'HEAD'));

function linkedWorktreesOf(root: string): { checkout: string; record: string }[] {
  const records = join(isBare(root) ? root : (gitFolderOf(root) ?? join(root, '.git')), 'worktrees');
  return (attempt(() => readdirSync(records)) ?? []).flatMap((name) => {
    const marker = pathIn(join(records, name, 'gitdir'));
    return marker ? [{ checkout: dirname(marker), record: join(records, name) }] : [];
  });
}

/** Makes an absolute path relative to the project's working tree that contains it. Null if none does. */
export function pathInProject(path: string, { root, checkout }: Location): string | null {
  if (root !== null && isRemote(root)) {
    const [host = ''] = /^ssh:\/\/[^/]*/.exec(root) ?? [];
    const nearest = identifyProject(host + posix.resolve('/', path));
    const inside = posix.relative((nearest.root === root ? nearest.checkout : root).slice(host.length), path);
    return inside.split('/')[0] === '..' ? null : inside;
  }
  if (!isAbsolute(path)) return null;
  const real = realPath(path);
  const nearest = identifyProject(real);
  for (const top of [nearest.root === root ? nearest.checkout : null, checkout, root]) {
    const inside = top ? relative(top, real) : '..';
    if (inside.split(sep)[0] !== '..' && !isAbsolute(inside)) return inside.replaceAll(sep, '/');
  }
  return null;
}

/** Whether the volume under a root is case-insensitive. */
export function volumeFoldsCase(root: string | null): boolean {
  if (root !== null && isRemote(root)) return false;
  for (const path of root === null ? [] : [join(root, '.git'), root]) {
    const name = basename(path);
    const otherCase = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase();
    const [one, other] = [name, otherCase].map((spelling) =>
      attempt(() => statSync(join(dirname(path), spelling), { bigint: true }).ino),
    );
    if (one !== undefined && otherCase !== name) return one === other;
  }
  return process.platform !== 'linux';
}

/** Follows links as far as the path exists. */
export function realPath(path: string): string {
  const missing: string[] = [];
  for (let existing = resolve(path); ; existing = dirname(existing)) {
    const real = existsSync(existing) ? attempt(() => realpathSync.native(existing)) : undefined;
    if (real !== undefined || dirname(existing) === existing) return join(real ?? existing, ...missing);
    missing.unshift(basename(existing));
  }
}

function repositoryRoot(checkout: string): string | undefined {
  const own = gitFolderOf(checkout);
  if (!own) return bareRootOf(checkout);
  const common = pathIn(join(own, 'commondir'));
  if (!common) return checkout;
  if (basename(common) === '.git') return dirname(common);
  // A submodule's git folder says where its files are. A bare repository has none, and is its own root.
  const files = pathIn(join(common, 'config'), /^\s*worktree = (.+)$/m);
  return files ?? pathIn(join(own, PROJECT_MARKER)) ?? rootOfGitFolder(common);
}

/** A bare repository may be reached through a `.git` file beside it, whose folder is then the root. */
const rootOfGitFolder = (folder: string): string =>
  gitFolderOf(dirname(folder)) === folder ? dirname(folder) : folder;

function bareRootOf(folder: string): string | undefined {
  if (!existsSync(join(folder, 'HEAD'))) return undefined;
  const config = attempt(() => readFileSync(join(folder, 'config'), 'utf8')) ?? '';
  return /^\s*bare\s*=\s*true/im.test(config) ? rootOfGitFolder(folder) : undefined;
}

/** A repository that was made with `--separate-git-dir` does not record where its files are, so its worktree must. */
export function markProjectOf(worktree: string, record: string, root: string): void {
  if (identifyProject(worktree).root !== root) writeFileSync(join(record, PROJECT_MARKER), `${root}\n`);
}

export function gitFolderOf(checkout: string): string | undefined {
  const marker = join(checkout, '.git');
  if (!existsSync(marker)) return undefined;
  return existsSync(join(marker, 'HEAD')) ? marker : pathIn(marker, /^gitdir: (.+)$/m);
}

/** The path that one of git's small files holds, which is relative to that file. */
function pathIn(file: string, line = /^(.+)$/m): string | undefined {
  const path = line.exec(attempt(() => readFileSync(file, 'utf8')) ?? '')?.[1];
  return path === undefined ? undefined : realPath(resolve(dirname(file), path));
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
