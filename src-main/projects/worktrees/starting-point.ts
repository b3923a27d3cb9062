import { git, runGit } from '../../git/run';
import { MullionError } from '../../shared/errors';

export interface BranchRequest {
  /** The working tree in which `base` is looked up, so that `HEAD` is the one that the operator sees. */
  checkout: string;
  branch: string;
  base: string;
  /** Reuse the branch, and its worktree, if they exist. */
  reuse: boolean;
}

export interface StartingPoint {
  commit: string;
  /** The remote's branch of the same name, which the new one continues. */
  tracks?: string;
}

async function resolveCommit(folder: string, name: string): Promise<string | null> {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`];
  return (await runGit(folder, args)).stdout.toString().trim() || null;
}

async function refsMatching(checkout: string, pattern: string): Promise<string[]> {
  const output = await git(checkout, ['for-each-ref', '--count=2', '--format=%(refname)', pattern]);
  return output.split('\n').filter(Boolean);
}

/** Where a new branch starts, or null to reuse the existing branch. */
export async function startingPoint(request: BranchRequest): Promise<StartingPoint | null> {
  const { checkout, branch, base, reuse } = request;
  // Fails with git's own reason where git is missing, or distrusts the repository.
  await git(checkout, ['rev-parse', '--git-dir']);
  const checked = await runGit(checkout, ['check-ref-format', '--branch', branch]);
  if (checked.stdout.toString().trim() !== branch) {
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
  const remotes = reuse && base === 'HEAD' ? await refsMatching(checkout, `refs/remotes/*/${branch}`) : [];
  const tracks = remotes.find((ref) => ref === `refs/remotes/origin/${branch}`) ?? remotes[0];
  const commit = await resolveCommit(checkout, tracks ?? base);
  if (commit) return { commit, tracks };
  if (base !== 'HEAD')
    throw new MullionError('unknown-base', `There is no branch or commit "${base}" to start from.`);
  const [other] = await refsMatching(checkout, 'refs/heads');
  const advice = other
    ? `Its current branch has none. Start from another, such as ${other.slice('refs/heads/'.length)} (--base).`
    : 'Commit once, or start without a worktree.';
  throw new MullionError('no-commits', `${checkout} has no commit to start from. ${advice}`);
}
