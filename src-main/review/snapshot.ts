// A checkout's files as a commit, uncommitted and untracked ones included, so that git can diff and merge them.
import { randomUUID } from 'node:crypto';
import { lstat } from 'node:fs/promises';
import { isAbsolute, posix, sep } from 'node:path';
import { Repository } from '../git/repository';
import { entriesOf } from '../git/run';
import { execute } from '../remote/execute';
import { existsAt, joinAt, makeFolderAt, onSameHost, pathOnHost, removeAt } from '../remote/files';
import { MullionError } from '../shared/errors';
import { isRemote } from '../shared/is-remote';
import type { DirtyPath, WorkStatus } from './work-status';

/** A larger file is listed, but not read: it would be compressed again at each of its changes. */
const MAX_FILE_BYTES = 16 * 1024 * 1024;
const MAX_DIRTY_PATHS = 20_000;

/** Fixed, so that the same files give the same commit, and no identity has to be configured. */
const AUTHORSHIP = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Mullion'],
    [`GIT_${role}_EMAIL`, 'mullion@localhost'],
    [`GIT_${role}_DATE`, '@0 +0000'],
  ]),
);
const PLAIN_INDEX = ['splitIndex', 'fsmonitor', 'safecrlf', 'sparseCheckout'].flatMap((key) => [
  '-c',
  `core.${key}=false`,
]);

export interface Snapshot {
  commit: string;
  /** Uncommitted files that are too large to read, and repositories inside the checkout. */
  unread: DirtyPath[];
  /** Equal while nothing has changed. Null where that cannot be told without reading the files. */
  signature: string | null;
}

/**
 * Snapshots and trial merges write their objects to a folder of their own in the git folder, so that they do not
 * litter the repository. One for each repository.
 */
export class ScratchObjects {
  private constructor(
    /** The git folder that all worktrees share. */
    readonly commonFolder: string,
    private readonly folder: string,
  ) {}

  /** Starts empty. `instance` keeps two apps that work on one repository apart. */
  static async open(checkout: string, instance: string): Promise<ScratchObjects> {
    const path = await new Repository(checkout).line(['rev-parse', '--git-common-dir']);
    const isWhole = isRemote(checkout) ? posix.isAbsolute(path) : isAbsolute(path);
    const common = isWhole ? onSameHost(checkout, path) : joinAt(checkout, path);
    const scratch = new ScratchObjects(common, joinAt(common, `mullion-${instance}`));
    await scratch.remove();
    await makeFolderAt(scratch.folder);
    return scratch;
  }

  /** False if its host cannot say. */
  async isGone(): Promise<boolean> {
    return !(await existsAt(this.folder).catch(() => true));
  }

  remove(): Promise<void> {
    return removeAt(this.folder);
  }

  /** Git in a checkout, where it sees these objects beside the repository's own. */
  in(checkout: string): Repository {
    const objects = pathOnHost(joinAt(this.commonFolder, 'objects'));
    const variables = {
      GIT_OBJECT_DIRECTORY: pathOnHost(this.folder),
      // Quoted, since it is a list.
      GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${objects.replace(/["\\]/g, '\\$&')}"`,
    };
    return new Repository(checkout, { variables });
  }

  /** `parents` start with HEAD. The checkout's own index is neither locked nor changed. */
  async snapshot(
    repository: Repository,
    { dirty }: WorkStatus,
    parents: [string, ...string[]],
    previous?: Snapshot,
  ): Promise<Snapshot> {
    const [head] = parents;
    if (dirty.length === 0 && parents.length === 1) return { commit: head, unread: [], signature: null };
    if (dirty.length > MAX_DIRTY_PATHS) {
      throw new MullionError(
        'too-many-files',
        `${repository.folder} has more than ${MAX_DIRTY_PATHS} uncommitted files. Should .gitignore name some?`,
      );
    }
    const staged = dirty.filter((each) => each.staged !== null);
    const unstaged = dirty.filter((each) => each.staged === null);
    const { huge, stamps } = await inspect(repository.folder, unstaged);
    const signature =
      stamps && JSON.stringify([parents, dirty.map((each) => [each.path, each.staged]), stamps]);
    if (signature !== null && signature === previous?.signature) return previous;

    const isUnread = ({ path }: DirtyPath): boolean => huge.has(path) || path.endsWith('/');
    const index = joinAt(this.folder, `index-${randomUUID()}`);
    const writer = repository.with({
      before: PLAIN_INDEX,
      variables: { GIT_INDEX_FILE: pathOnHost(index), ...AUTHORSHIP },
    });
    const update = async (flags: string[], paths: DirtyPath[]): Promise<void> => {
      if (paths.length === 0) return;
      const entries = paths.flatMap((each) => [
        Buffer.from(each.staged ? `${each.staged}\t` : ''),
        each.bytes,
        NUL,
      ]);
      await writer.output(['update-index', '-z', ...flags], { input: Buffer.concat(entries) });
    };
    try {
      await writer.output(['read-tree', head]);
      await update(['--index-info'], staged);
      await update(
        ['--add', '--remove', '--replace', '--stdin'],
        unstaged.filter((each) => !isUnread(each)),
      );
      const tree = await writer.line(['write-tree']);
      const flags = ['--no-gpg-sign', '-m', 'Snapshot', ...parents.flatMap((parent) => ['-p', parent])];
      const commit = await writer.line(['commit-tree', ...flags, tree]);
      return { commit, unread: unstaged.filter(isUnread), signature };
    } finally {
      await removeAt(index);
    }
  }
}

const NUL = Buffer.from([0]);
/** A file can be written again within one tick of a coarse file system's clock. */
const CLOCK_TICK_MS = 2000;

/** Finds the files that are too large, and stamps that change whenever a file does, if there can be any. */
async function inspect(
  checkout: string,
  paths: DirtyPath[],
): Promise<{ huge: Set<string>; stamps: string[] | null }> {
  if (paths.length === 0) return { huge: new Set(), stamps: [] };
  if (isRemote(checkout)) {
    const find = `find "$@" -prune -type f -size +${MAX_FILE_BYTES}c -print0`;
    const input = paths.map(({ path }) => `./${path}\0`).join('');
    const { stdout } = await execute(checkout, ['xargs', '-0', 'sh', '-c', find, 'sh'], { input });
    return { huge: new Set(entriesOf(stdout.toString()).map((path) => path.slice(2))), stamps: null };
  }
  const top = Buffer.from(checkout + sep);
  const stats = await Promise.all(
    paths.map(({ bytes }) => lstat(Buffer.concat([top, bytes])).catch(() => null)),
  );
  const huge = paths.filter((_, index) => (stats[index]?.size ?? 0) > MAX_FILE_BYTES);
  // A submodule's folder does not change as its commit does.
  const isSettled = stats.every(
    (each) => each && !each.isDirectory() && Date.now() - each.ctimeMs > CLOCK_TICK_MS,
  );
  return {
    huge: new Set(huge.map(({ path }) => path)),
    stamps: isSettled ? stats.map((each) => `${each?.size} ${each?.ctimeMs}`) : null,
  };
}
