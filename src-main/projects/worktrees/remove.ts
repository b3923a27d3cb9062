import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { git } from '../../git/run';
import { existsAt, joinAt, makeFolderAt, pathOnHost, renameAt } from '../../remote/files';
import { counted } from '../../shared/counted';
import { MullionError, messageOf } from '../../shared/errors';
import { conditionOf } from './condition';
import { deleteFolder } from './delete-folder';
import { BRANCH_PREFIX, rootBeside, withRepositoryLock, type Worktree } from './folders';
import { unsavedWork } from './unsaved';

/** Beside the worktrees, so that a move is one rename. No task's folder starts with a dot. */
const REMOVED_FOLDER = '.removed';
/** Windows refuses to move a folder while any program is in it, such as a `git status` that is about to end. */
const MOVE_ATTEMPTS = process.platform === 'win32' ? 30 : 1;
const MOVE_RETRY_MS = 100;

/** Why a worktree may not be removed, even with consent to lose its work. */
export async function obstacleTo(root: string, path: string): Promise<MullionError | null> {
  const { kind, record } = await conditionOf(root, path);
  if (kind === 'foreign') {
    return new MullionError(
      'foreign-checkout',
      `${path} is no longer the worktree that Mullion made, so Mullion will not remove it.`,
    );
  }
  if (!record || !(await existsAt(joinAt(record, 'locked')))) return null;
  return new MullionError(
    'worktree-locked',
    `${path} is locked. To remove it, first run: git worktree unlock`,
  );
}

export async function refuseUnlessRemovable(
  root: string,
  worktree: Worktree,
  discard: boolean,
): Promise<void> {
  const obstacle = await obstacleTo(root, worktree.path);
  if (obstacle) throw obstacle;
  if (discard) return;
  const { uncommitted, unmerged, unchecked } = await unsavedWork(root, worktree);
  const count = ({ length }: unknown[], noun: string): string[] =>
    length === 0 ? [] : [counted(length, noun)];
  const work = [...count(uncommitted, 'uncommitted file'), ...count(unmerged, 'unmerged commit')];
  if (work.length === 0 && unchecked.length === 0) return;
  const sentences = [
    ...(work.length > 0 ? [`${worktree.path} holds ${work.join(' and ')}.`] : []),
    ...unchecked.map((reason) => `Mullion cannot tell what would be lost: ${reason}`),
    `${work.length > 0 ? 'Commit and merge (in a submodule, push), keep' : 'Keep'} the worktree, or delete that work with --discard.`,
  ];
  throw new MullionError('work-at-stake', sentences.join(unchecked.length > 0 ? '\n' : ' '));
}

/** Only `discard` lets work be deleted. `lastCheck` may throw to keep the worktree, just before deletion starts. */
export function removeWorktree(
  project: string,
  worktree: Worktree,
  discard: boolean,
  signal?: AbortSignal,
  lastCheck?: () => Promise<void>,
): Promise<void> {
  const { path, branch } = worktree;
  const root = rootBeside(project, path);
  return withRepositoryLock(root, path, async () => {
    await refuseUnlessRemovable(root, worktree, discard);
    await lastCheck?.();
    if (signal?.aborted) throw new MullionError('cancelled', 'Its removal was cancelled.');
    const moved = await detach(root, path);
    // Git refuses while another worktree is on the branch, and then the branch should stay.
    if (branch.startsWith(BRANCH_PREFIX)) await git(root, ['branch', '-D', branch]).catch(() => undefined);
    await deleteFolder(moved).catch((cause: unknown) => {
      throw new MullionError(
        'files-left',
        `The worktree is removed, but some of its files could not be deleted, and are in ${moved}: ${messageOf(cause)}`,
        { cause },
      );
    });
    // With whatever an earlier removal left, which was reported then.
    await deleteFolder(joinAt(moved, '..')).catch(() => undefined);
  });
}

/** Moves a worktree's files away and drops git's record of it, or does neither. Returns where the files are. */
async function detach(root: string, path: string): Promise<string> {
  const { kind, record } = await conditionOf(root, path);
  const moved = joinAt(path, '..', REMOVED_FOLDER, randomUUID());
  await makeFolderAt(joinAt(moved, '..'));
  if (kind !== 'missing') await move(path, moved);
  try {
    // Not `prune`, which would also drop the record of any other worktree whose drive is not mounted.
    if (record) await git(root, ['worktree', 'remove', pathOnHost(path)]);
  } catch (error) {
    if (kind !== 'missing') await move(moved, path);
    throw error;
  }
  return moved;
}

async function move(from: string, to: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await renameAt(from, to);
    } catch (error) {
      if (attempt === MOVE_ATTEMPTS) throw error;
      await sleep(MOVE_RETRY_MS);
    }
  }
}
