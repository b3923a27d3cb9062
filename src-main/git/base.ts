// The branch that a task's branch will be merged into. It is kept in git's config, so it lasts as long as the branch.
import { MullionError } from '../shared/errors';
import type { Repository } from './repository';
import { git, runGit } from './run';
import { branchOf } from './status';

export interface Base {
  /** Such as `refs/heads/main`. */
  ref: string;
  /** Such as `main`, or `origin/main`. */
  name: string;
  commit: string;
}

const keyOf = (branch: string): string => `branch.${branch}.mullionBase`;

/** `start` is what the branch was started from, as `checkout` reads it. A tag or a commit is no base. */
export async function recordBase(checkout: string, branch: string, start: string): Promise<void> {
  const args = ['rev-parse', '--verify', '--quiet', '--symbolic-full-name', '--end-of-options', start];
  const ref = (await runGit(checkout, args)).stdout.toString().trim();
  if (!/^refs\/(heads|remotes)\//.test(ref) || ref === `refs/heads/${branch}`) return;
  await git(checkout, ['config', keyOf(branch), ref]);
}

/** The full name of the recorded base. */
export async function recordedBase(checkout: string, branch: string): Promise<string | null> {
  return (await runGit(checkout, ['config', '--get', keyOf(branch)])).stdout.toString().trim() || null;
}

/**
 * The recorded base, or else the branch of the project's own checkout. A remote's branch gives way to the local one
 * of its name, if that has all of its commits.
 */
export async function baseOf(repository: Repository, root: string, branch: string | null): Promise<Base> {
  const recorded = branch && (await recordedBase(repository.folder, branch));
  if (recorded) {
    const local = recorded.replace(/^refs\/remotes\/[^/]+/, 'refs/heads');
    const [commit, localCommit] = await repository.resolve([recorded, local]);
    const hasAll = async (own: string): Promise<boolean> =>
      !commit ||
      own === commit ||
      (await repository.run(['merge-base', '--is-ancestor', commit, own])).code === 0;
    if (localCommit && local !== `refs/heads/${branch}` && (await hasAll(localCommit))) {
      return baseAt(local, localCommit);
    }
    if (commit) return baseAt(recorded, commit);
  }
  // A short hash, if the project's checkout is on no branch.
  const current = await branchOf(root);
  const [commit, detached] = await repository.resolve([`refs/heads/${current}`, current]);
  if (commit) return baseAt(`refs/heads/${current}`, commit);
  if (detached) return baseAt(current, detached);
  throw new MullionError('no-commits', `${root} has no commit to compare with yet.`);
}

function baseAt(ref: string, commit: string): Base {
  return { ref, name: ref.replace(/^refs\/(heads|remotes)\//, ''), commit };
}
