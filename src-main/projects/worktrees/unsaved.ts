// What would be lost with a worktree, its branch and every repository inside it.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { localCommits } from '../../git/local-commits';
import { gitFolderOf } from '../../git/project-identity';
import { entriesOf, git, gitIn } from '../../git/run';
import { changesIn, type FileChange } from '../../git/status';
import { emptySubmodulesOf, submoduleRepositoriesIn } from '../../git/submodules';
import { messageOf, systemCode } from '../../shared/errors';
import { conditionOf } from './condition';
import { BRANCH_PREFIX, isWithin, type Worktree } from './folders';

export interface UnsavedWork {
  uncommitted: FileChange[];
  /**
   * The subjects of commits that only tasks' branches have, pushed or not. Then those that only a submodule or
   * another repository inside the worktree has, each after that one's path.
   */
  unmerged: string[];
  /** What git ignores, such as `node_modules/` and `.env`. It is shown, but deleting it needs no consent. */
  ignored: string[];
  /** Why some of it could not be checked. Deleting that needs consent, as work does. */
  unchecked: string[];
}

export const noUnsavedWork = (): UnsavedWork => ({
  uncommitted: [],
  unmerged: [],
  ignored: [],
  unchecked: [],
});

/** Runs a check, and records its failure as something unchecked. */
type Attempt = <Found>(check: () => Promise<Found[]>) => Promise<Found[]>;

export async function unsavedWork(root: string, { path, branch }: Worktree): Promise<UnsavedWork> {
  const { kind, record } = conditionOf(root, path);
  const work = noUnsavedWork();
  const attempt: Attempt = (check) =>
    check().catch((error: unknown) => {
      work.unchecked.push(messageOf(error));
      return [];
    });
  work.unmerged = await attempt(() => unmergedCommits(root, branch, record));
  if (kind === 'broken' || kind === 'foreign')
    work.unchecked.push(`${path} is no longer a git worktree of ${root}, so its files cannot be checked.`);

  const checkouts = kind === 'whole' ? await checkoutsWithin(path, '', attempt) : [];
  // One at a time, since each starts git.
  for (const checkout of checkouts) {
    const changes = await attempt(() => uncommittedIn(join(path, checkout)));
    const prefix = checkout && `${checkout}/`;
    work.uncommitted = work.uncommitted.concat(
      changes.map((each) => ({ ...each, path: prefix + each.path })),
    );
  }
  if (kind === 'whole') {
    const flags = ['-z', '--others', '--ignored', '--exclude-standard', '--directory'];
    work.ignored = await attempt(async () => entriesOf(await git(path, ['ls-files', ...flags])));
  }

  const submodules = record ? await attempt(() => submoduleRepositoriesIn(record)) : [];
  const repositories = new Map(submodules.map(({ gitFolder, name }) => [gitFolder, name]));
  for (const checkout of checkouts.filter(Boolean)) {
    const gitFolder = gitFolderOf(join(path, checkout));
    // A repository that is kept elsewhere keeps its commits.
    if (gitFolder && (repositories.has(gitFolder) || isWithin(path, gitFolder)))
      repositories.set(gitFolder, checkout);
  }
  for (const [gitFolder, name] of repositories)
    work.unmerged = work.unmerged.concat(await attempt(() => nestedCommits(root, { gitFolder, name })));
  return work;
}

/** The commits of a repository inside a worktree that its counterpart in the project's own checkout lacks. */
export async function nestedCommits(
  root: string,
  { name, gitFolder }: { name: string; gitFolder: string },
): Promise<string[]> {
  const twin = gitFolderOf(join(root, name));
  const commits = await localCommits(
    gitFolder,
    twin && twin !== gitFolder && existsSync(twin) ? twin : undefined,
  );
  return commits.map(({ label }) => `${name}: ${label}`);
}

async function unmergedCommits(root: string, branch: string, record: string | undefined): Promise<string[]> {
  const merged = [`--exclude=${BRANCH_PREFIX}*`, '--branches', `--exclude=*/${BRANCH_PREFIX}*`, '--remotes'];
  // An agent may have left the branch, or deleted it.
  const tips = ['--ignore-missing', `refs/heads/${branch}`, ...(record ? ['HEAD'] : [])];
  const args = ['log', '-z', '--no-show-signature', '--format=%h %s', ...tips, '--not', ...merged, '--'];
  return entriesOf(await (record ? gitIn(record, args) : git(root, args)));
}

/** With the files in the folder of a submodule that is not checked out, which `git status` never looks at. */
async function uncommittedIn(checkout: string): Promise<FileChange[]> {
  const [changes, empty] = await Promise.all([changesIn(checkout), emptySubmodulesOf(checkout)]);
  for (const submodule of empty.filter((path) => existsSync(join(checkout, path)))) {
    for (const name of await readdir(join(checkout, submodule)))
      changes.push({ path: `${submodule}/${name}`, status: 'added' });
  }
  return changes;
}

/** Every working tree at or below `top/folder`, relative to `top`. Git would not tell of those that it ignores. */
async function checkoutsWithin(top: string, folder: string, attempt: Attempt): Promise<string[]> {
  const entries = await attempt(() =>
    readdir(join(top, folder), { withFileTypes: true }).catch((error: unknown) => {
      // A running build deletes folders as they are read.
      if (systemCode(error) === 'ENOENT') return [];
      throw error;
    }),
  );
  const isCheckout = entries.some(({ name }) => name === '.git') && gitFolderOf(join(top, folder));
  const below = await Promise.all(
    entries
      .filter((entry) => entry.isDirectory() && entry.name !== '.git')
      .map(({ name }) => checkoutsWithin(top, folder ? `${folder}/${name}` : name, attempt)),
  );
  return [...(isCheckout ? [folder] : []), ...below.flat()];
}
