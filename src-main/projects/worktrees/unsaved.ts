// What would be lost with a worktree, its branch and every repository inside it.
import { baseOf } from '../../git/base';
import { gitFolderAt } from '../../git/checkouts';
import { localCommits } from '../../git/local-commits';
import { isMerged } from '../../git/merged';
import { Repository } from '../../git/repository';
import { entriesOf, git, gitIn } from '../../git/run';
import { changesIn, type FileChange } from '../../git/status';
import { emptySubmodulesOf, submoduleRepositoriesIn } from '../../git/submodules';
import { joinAt, pathOnHost } from '../../remote/files';
import { entriesAt, shellAt } from '../../remote/shell';
import { messageOf } from '../../shared/errors';
import { isRemote } from '../../shared/is-remote';
import { conditionOf } from './condition';
import { BRANCH_PREFIX, isWithin, rootBeside, type Worktree } from './folders';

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

export async function unsavedWork(project: string, { path, branch }: Worktree): Promise<UnsavedWork> {
  const root = rootBeside(project, path);
  const { kind, record } = await conditionOf(root, path);
  const work = noUnsavedWork();
  const attempt: Attempt = (check) =>
    check().catch((error: unknown) => {
      work.unchecked.push(messageOf(error));
      return [];
    });
  work.unmerged = await attempt(() => unmergedCommits(root, branch, record));
  if (kind === 'broken' || kind === 'foreign')
    work.unchecked.push(`${path} is no longer a git worktree of ${root}, so its files cannot be checked.`);

  const checkouts = kind === 'whole' ? await checkoutsWithin(path, attempt) : [];
  // One at a time, since each starts git.
  for (const checkout of checkouts) {
    const changes = await attempt(() => uncommittedIn(joinAt(path, checkout)));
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
    const gitFolder = await gitFolderAt(joinAt(path, checkout));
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
  const twin = await gitFolderAt(joinAt(root, name));
  const commits = await localCommits(gitFolder, twin === gitFolder ? undefined : twin);
  return commits.map(({ label }) => `${name}: ${label}`);
}

async function unmergedCommits(root: string, branch: string, record: string | undefined): Promise<string[]> {
  const merged = [`--exclude=${BRANCH_PREFIX}*`, '--branches', `--exclude=*/${BRANCH_PREFIX}*`, '--remotes'];
  const run = (args: string[]): Promise<string> => (record ? gitIn(record, args) : git(root, args));
  const commitsOf = async (tips: string[]): Promise<string[]> =>
    entriesOf(
      await run([
        'log',
        '-z',
        '--no-show-signature',
        '--format=%h %s',
        '--ignore-missing',
        ...tips,
        '--not',
        ...merged,
        '--',
      ]),
    );
  // An agent may have left the branch, or deleted it.
  const tips = [`refs/heads/${branch}`, ...(record ? ['HEAD'] : [])];
  const commits = await commitsOf(tips);
  const base = commits.length > 0 ? await baseOf(new Repository(root), root, branch).catch(() => null) : null;
  // Neither another task's branch nor a detached HEAD is a safe place.
  if (!base?.ref.startsWith('refs/') || base.ref.includes(`/${BRANCH_PREFIX}`)) return commits;
  // A squash or a rebase has put the same work into the base as new commits.
  const left: string[] = [];
  for (const tip of (await run(['rev-list', '--no-walk', '--ignore-missing', ...tips, '--'])).split('\n'))
    if (tip && !(await isMerged(root, tip, base.ref))) left.push(tip);
  return left.length > 0 ? commitsOf(left) : [];
}

/** With the files in the folder of a submodule that is not checked out, which `git status` never looks at. */
async function uncommittedIn(checkout: string): Promise<FileChange[]> {
  const [changes, empty] = await Promise.all([changesIn(checkout), emptySubmodulesOf(checkout)]);
  for (const submodule of empty) {
    for (const { name } of await entriesAt(joinAt(checkout, submodule)))
      changes.push({ path: `${submodule}/${name}`, status: 'added' });
  }
  return changes;
}

/** Every working tree at or below `top`, relative to it. Git would not tell of those that it ignores. */
async function checkoutsWithin(top: string, attempt: Attempt): Promise<string[]> {
  const marked = isRemote(top) ? await attempt(() => markedOnHost(top)) : await markedBelow(top, '', attempt);
  const checkouts: string[] = [];
  for (const folder of marked) if (await gitFolderAt(joinAt(top, folder))) checkouts.push(folder);
  return checkouts;
}

/** The folders that hold a `.git`. */
async function markedBelow(top: string, folder: string, attempt: Attempt): Promise<string[]> {
  const entries = await attempt(() => entriesAt(joinAt(top, folder)));
  const below = await Promise.all(
    entries
      .filter(({ name, isFolder }) => isFolder && name !== '.git')
      .map(({ name }) => markedBelow(top, folder ? `${folder}/${name}` : name, attempt)),
  );
  return [...(entries.some(({ name }) => name === '.git') ? [folder] : []), ...below.flat()];
}

async function markedOnHost(top: string): Promise<string[]> {
  const output = await shellAt(top, 'cd "$1" && find . -name .git -prune -print0', [pathOnHost(top)]);
  return entriesOf(output)
    .map((marker) => marker.slice('./'.length, -'/.git'.length))
    .sort();
}
