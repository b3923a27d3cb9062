import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { git } from '../../git/run';
import { MullionError } from '../../shared/errors';
import type { Environment } from '../../shared/environment';
import { branchOf } from '../../git/status';
import { withRepositoryLock, type Worktree } from './folders';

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
    if (reuse && existsSync(join(path, '.git'))) {
      return { worktree: { path, branch: await branchOf(path) }, undo: () => Promise.resolve() };
    }
    const start = await startingPoint(request);
    if (existsSync(path)) {
      throw new MullionError('folder-exists', `${path} is in the way. Give the task another name.`);
    }
    await mkdir(dirname(path), { recursive: true });
    // Git still lists a worktree whose folder was deleted by hand, and keeps its path and its branch reserved.
    if (reuse) await git(root, ['worktree', 'remove', path]).catch(() => undefined);
    if (start) await git(root, ['branch', '--no-track', branch, start]);
    const undo = async (): Promise<void> => {
      // Twice, since git locks a worktree while it is making it. There may be none yet.
      await git(root, ['worktree', 'remove', '--force', '--force', path]).catch(() => undefined);
      await rm(path, { recursive: true, force: true, maxRetries: 5 });
      if (start) await git(root, ['update-ref', '-d', `refs/heads/${branch}`, start]);
    };
    await checkOut(request).catch(async (error: unknown) => {
      await undo();
      throw error;
    });
    return { worktree: { path, branch }, undo: () => withRepositoryLock(root, path, undo) };
  });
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
  const child = spawn('git', ['-C', root, 'worktree', 'add', '--quiet', path, branch], {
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
