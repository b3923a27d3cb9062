// The branch that a task's branch will be merged into. It is kept in git's config, so it lasts as long as the branch.
import { git, runGit } from './run';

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
