import { recordBase } from '../../git/base';
import { ownCheckoutOf } from '../../git/checkouts';
import { markProjectOf } from '../../git/project-identity';
import { git, runGit } from '../../git/run';
import { branchOf } from '../../git/status';
import { submoduleRepositoriesIn } from '../../git/submodules';
import { lastSegment } from '../../model/queries';
import { joinAt, makeFolderAt, pathOnHost } from '../../remote/files';
import type { Environment } from '../../shared/environment';
import { MullionError, messageOf } from '../../shared/errors';
import { isRemote } from '../../shared/is-remote';
import { conditionOf } from './condition';
import { deleteFolder } from './delete-folder';
import { fillSubmodules } from './fill-submodules';
import { withRepositoryLock, type Worktree } from './folders';
import { INCLUDE_FILE, copyIncludedFiles } from './included-files';
import { startingPoint, type BranchRequest } from './starting-point';
import { nestedCommits } from './unsaved';

const MAX_OUTPUT_LENGTH = 2000;

export interface WorktreeRequest extends Worktree, BranchRequest {
  root: string;
  env: Environment;
  signal: AbortSignal;
}

export interface CreatedWorktree {
  worktree: Worktree;
  /** False for a kept worktree that is used again as it is. */
  isNew: boolean;
  /** What the operator should know about it. */
  notes: string[];
  /** Removes what was created, and nothing that existed before. */
  undo(): Promise<void>;
}

const cancelled = (): MullionError => new MullionError('cancelled', 'Cancelled. Nothing was made.');

/** Makes a worktree on its own branch, with its included files and submodules, or fails and leaves nothing. */
export function createWorktree(request: WorktreeRequest): Promise<CreatedWorktree> {
  const { root, checkout, path, branch, base, reuse, signal } = request;
  return withRepositoryLock(root, path, async () => {
    if (signal.aborted) throw cancelled();
    const { kind, record } = await conditionOf(root, path);
    if (reuse && kind === 'whole') {
      const worktree = { path, branch: await branchOf(path) };
      return { worktree, isNew: false, notes: [], undo: () => Promise.resolve() };
    }
    if (kind === 'broken') {
      throw new MullionError(
        'folder-exists',
        `${path} is in the way, and is not a git worktree. Give the task another name, or clear it with: mullion project remove-worktree ${lastSegment(path)}`,
      );
    }
    const start = await startingPoint(request);
    if (kind !== 'missing') {
      throw new MullionError('folder-exists', `${path} is in the way. Give the task another name.`);
    }
    await makeFolderAt(joinAt(path, '..'));
    if (record) await dropStaleRecord(request, record);
    if (start) await git(root, ['branch', '--no-track', branch, start.commit]);
    const undo = async (): Promise<void> => {
      // Not left to git, since a hook may have made junctions already.
      await deleteFolder(path);
      // Twice, since git locks a worktree while it is making it. There may be none yet.
      await runGit(root, ['worktree', 'remove', '--force', '--force', pathOnHost(path)]);
      if (!start) return;
      await git(root, ['update-ref', '-d', `refs/heads/${branch}`, start.commit]);
      await runGit(root, ['config', '--remove-section', `branch.${branch}`]);
    };
    try {
      if (start?.tracks) await git(root, ['branch', `--set-upstream-to=${start.tracks}`, branch]);
      else if (start) await recordBase(checkout, branch, base);
      const notes = [...(await checkOut(request)), ...(await populate(request))];
      if (signal.aborted) throw cancelled();
      return {
        worktree: { path, branch },
        isNew: true,
        notes,
        undo: () => withRepositoryLock(root, path, undo),
      };
    } catch (error) {
      await undo();
      throw signal.aborted ? cancelled() : error;
    }
  });
}

/** Git still lists a worktree whose folder was deleted by hand, and keeps its path and its branch reserved. */
async function dropStaleRecord({ root, path }: WorktreeRequest, record: string): Promise<void> {
  for (const submodule of await submoduleRepositoriesIn(record)) {
    if ((await nestedCommits(root, submodule)).length === 0) continue;
    throw new MullionError(
      'work-at-stake',
      `${path} is gone, but commits of its submodule ${submodule.name} are only in ${submodule.gitFolder}. Fetch them from there, or give the task another name.`,
    );
  }
  await git(root, ['worktree', 'remove', pathOnHost(path)]);
}

/** The slow step. A cancel ends the repository's hooks and filters too. Returns notes. */
async function checkOut({ root, path, branch, env, signal }: WorktreeRequest): Promise<string[]> {
  const args = ['worktree', 'add', '--quiet', pathOnHost(path), branch];
  const { code, stderr } = await runGit(root, args, { environment: env, signal });
  const output = stderr.trim().slice(-MAX_OUTPUT_LENGTH);
  const { kind, record } = await conditionOf(root, path);
  if (kind !== 'whole')
    throw new MullionError('git-failed', `Git could not make the worktree: ${output || `exit ${code}`}`);
  if (!isRemote(root)) markProjectOf(path, record, root);
  if (code === 0) return [];
  // Git deletes a worktree that it could not finish, so only the hook can have failed.
  const hook = (await git(root, ['rev-parse', '--git-path', 'hooks/post-checkout'])).trim();
  const failure = `The repository's post-checkout hook (${hook}) exited with ${code}`;
  if (output) throw new MullionError('git-failed', `${failure}: ${output}`);
  // As a script does that ends in a test such as `[ -f .nvmrc ] && …`.
  return [`${failure} and printed nothing. The files are checked out, so the task starts anyway.`];
}

/** Adds what a checkout leaves out. The worktree is of use without it, so a failure is only a note. */
async function populate({ root, path, env, signal }: WorktreeRequest): Promise<string[]> {
  const source = await ownCheckoutOf(root);
  const copyNotes = source
    ? await copyIncludedFiles(source, path, signal).catch((error: unknown) => [
        `Not all files of ${INCLUDE_FILE} were copied: ${messageOf(error)}`,
      ])
    : [];
  return [...copyNotes, ...(await fillSubmodules(path, source, { environment: env, signal }))];
}
