import { existsSync } from 'node:fs';
import { entriesOf, git } from '../../git/run';
import { counted } from '../../shared/counted';
import { MullionError } from '../../shared/errors';
import { changesIn, type FileChange } from '../../git/status';
import { BRANCH_PREFIX, withRepositoryLock, type Worktree } from './folders';

/** What would be lost with a worktree and its branch. */
export interface UnsavedWork {
  uncommitted: FileChange[];
  /** The subjects of commits that only tasks' branches have. Pushed does not count as merged. */
  unmerged: string[];
  /** What git ignores, such as `node_modules/` and `.env`. It is shown, but deleting it needs no consent. */
  ignored: string[];
}

export async function unsavedWork(root: string, { path, branch }: Worktree): Promise<UnsavedWork> {
  const present = existsSync(path);
  const merged = [`--exclude=${BRANCH_PREFIX}*`, '--branches', `--exclude=*/${BRANCH_PREFIX}*`, '--remotes'];
  // An agent may have left the branch, or deleted it.
  const tips = ['--ignore-missing', `refs/heads/${branch}`, ...(present ? ['HEAD'] : [])];
  const [uncommitted, commits, ignored] = await Promise.all([
    present ? changesIn(path) : [],
    git(present ? path : root, [
      'log',
      '-z',
      '--no-show-signature',
      '--format=%h %s',
      ...tips,
      '--not',
      ...merged,
      '--',
    ]),
    present
      ? git(path, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'])
      : '',
  ]);
  return { uncommitted, unmerged: entriesOf(commits), ignored: entriesOf(ignored) };
}

export async function refuseIfWorkIsUnsaved(root: string, worktree: Worktree): Promise<void> {
  const { uncommitted, unmerged } = await unsavedWork(root, worktree);
  const count = ({ length }: unknown[], noun: string): string[] =>
    length === 0 ? [] : [counted(length, noun)];
  const work = [...count(uncommitted, 'uncommitted file'), ...count(unmerged, 'unmerged commit')];
  if (work.length === 0) return;
  throw new MullionError(
    'work-at-stake',
    `${worktree.path} holds ${work.join(' and ')}. Commit and merge, keep the worktree, or delete that work with --discard.`,
  );
}

/** Only `discard` lets work be deleted. It can be cancelled only until deletion starts. */
export function removeWorktree(
  root: string,
  worktree: Worktree,
  discard: boolean,
  signal?: AbortSignal,
): Promise<void> {
  const { path, branch } = worktree;
  return withRepositoryLock(root, path, async () => {
    if (!discard) await refuseIfWorkIsUnsaved(root, worktree);
    if (signal?.aborted) throw new MullionError('cancelled', 'Its removal was cancelled.');
    await git(root, ['worktree', 'remove', ...(discard ? ['--force'] : []), path]).catch((error: unknown) => {
      if (existsSync(path)) throw error;
    });
    // Git refuses while another worktree is on the branch, and then the branch should stay.
    if (branch.startsWith(BRANCH_PREFIX)) await git(root, ['branch', '-D', branch]).catch(() => undefined);
  });
}
