import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { PLATFORM_OPTIONS, git } from '../../git/run';
import { emptySubmodulesOf, submoduleRepositoriesIn } from '../../git/submodules';
import { MullionError } from '../../shared/errors';
import type { Environment } from '../../shared/environment';
import { branchOf } from '../../git/status';
import { conditionOf } from './condition';
import { deleteFolder } from './delete-folder';
import { withRepositoryLock, type Worktree } from './folders';
import { nestedCommits } from './unsaved';

const MAX_STDERR_LENGTH = 2000;

export interface WorktreeRequest extends Worktree {
  root: string;
  /** The working tree in which `base` is looked up, so that `HEAD` is the one that the operator sees. */
  checkout: string;
  base: string;
  /** Reuse the branch, and its worktree, if they exist. */
  reuse: boolean;
  env: Environment;
  signal: AbortSignal;
}

export interface CreatedWorktree {
  worktree: Worktree;
  /** Removes what was created, and nothing that existed before. */
  undo(): Promise<void>;
}

const resolveCommit = (folder: string, name: string): Promise<string | null> =>
  git(folder, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]).then(
    (output) => output.trim(),
    () => null,
  );

/** Makes a worktree on its own branch, or fails and leaves nothing. */
export function createWorktree(request: WorktreeRequest): Promise<CreatedWorktree> {
  const { root, path, branch, reuse, signal } = request;
  return withRepositoryLock(root, path, async () => {
    if (signal.aborted) throw cancelled();
    const { kind, record } = conditionOf(root, path);
    if (reuse && kind === 'whole') {
      return { worktree: { path, branch: await branchOf(path) }, undo: () => Promise.resolve() };
    }
    if (kind === 'broken') {
      throw new MullionError(
        'folder-exists',
        `${path} is in the way, and is not a git worktree. Give the task another name, or clear it with: mullion project remove-worktree ${basename(path)}`,
      );
    }
    const start = await startingPoint(request);
    if (kind !== 'missing') {
      throw new MullionError('folder-exists', `${path} is in the way. Give the task another name.`);
    }
    await mkdir(dirname(path), { recursive: true });
    if (record) await dropStaleRecord(request, record);
    if (start) await git(root, ['branch', '--no-track', branch, start]);
    const undo = async (): Promise<void> => {
      // Not left to git, since a hook may have made junctions already.
      await deleteFolder(path);
      // Twice, since git locks a worktree while it is making it. There may be none yet.
      await git(root, ['worktree', 'remove', '--force', '--force', path]).catch(() => undefined);
      if (start) await git(root, ['update-ref', '-d', `refs/heads/${branch}`, start]);
    };
    await checkOut(request).catch(async (error: unknown) => {
      await undo();
      throw error;
    });
    return { worktree: { path, branch }, undo: () => withRepositoryLock(root, path, undo) };
  });
}

/** What the operator should know about a worktree that is about to be used. */
export async function notesOn({ path }: Worktree): Promise<string[]> {
  // Filling them would clone each one again over the network, which may ask for a password.
  const empty = await emptySubmodulesOf(path);
  if (empty.length === 0) return [];
  return [
    `Its submodules are not checked out (${empty.join(', ')}). To fill them, run in its worktree: git submodule update --init --recursive`,
  ];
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
  await git(root, ['worktree', 'remove', path]);
}

/** The commit that a new branch starts at, or null to reuse the existing branch. */
async function startingPoint({ checkout, branch, base, reuse }: WorktreeRequest): Promise<string | null> {
  // Fails with git's own reason where git is missing, or distrusts the repository.
  await git(checkout, ['rev-parse', '--git-dir']);
  const checked = await git(checkout, ['check-ref-format', '--branch', branch]).catch(() => '');
  if (checked.trim() !== branch) {
    throw new MullionError(
      'bad-branch',
      `"${branch}" cannot name a git branch. Use letters, digits, - and /.`,
    );
  }
  if (await resolveCommit(checkout, `refs/heads/${branch}`)) {
    if (reuse) return null;
    throw new MullionError(
      'branch-exists',
      `The branch ${branch} exists already. Give the task another name, or carry on with that branch (--reuse).`,
    );
  }
  const start = await resolveCommit(checkout, base);
  if (start) return start;
  throw base === 'HEAD'
    ? new MullionError(
        'no-commits',
        `${checkout} has no commit yet. Commit once, or start without a worktree.`,
      )
    : new MullionError('unknown-base', `There is no branch or commit "${base}" to start from.`);
}

const cancelled = (): MullionError => new MullionError('cancelled', 'Cancelled. Nothing was made.');

/** The slow step. A cancel ends the repository's hooks and filters too, and waits for git to exit. */
async function checkOut({ root, path, branch, env, signal }: WorktreeRequest): Promise<void> {
  if (signal.aborted) throw cancelled();
  const child = spawn('git', [...PLATFORM_OPTIONS, '-C', root, 'worktree', 'add', '--quiet', path, branch], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-MAX_STDERR_LENGTH);
  });
  const end = (): void => {
    if (child.pid === undefined || child.exitCode !== null) return;
    if (process.platform === 'win32') execFile('taskkill', ['/pid', `${child.pid}`, '/t', '/f'], () => {});
    else process.kill(-child.pid, 'SIGTERM');
  };
  signal.addEventListener('abort', end);
  // Not `close`: a hook may leave a daemon behind that keeps the pipe open.
  const [code] = (await once(child, 'exit').finally(() => signal.removeEventListener('abort', end))) as [
    number,
  ];
  await new Promise((drained) => setImmediate(drained));
  child.stderr.destroy();
  if (signal.aborted) throw cancelled();
  if (code !== 0) {
    throw new MullionError(
      'git-failed',
      `Git could not make the worktree: ${stderr.trim() || `exit ${code}`}`,
    );
  }
}
