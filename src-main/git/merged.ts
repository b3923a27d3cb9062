// Whether a branch's work is in its base, also where a squash or a rebase gave it new commits.
import { errorBody } from '../shared/errors';
import { Repository } from './repository';
import { trialMerge, type Trial } from './trial-merge';

/** How many of the base's commits are searched for a squashed copy. */
const MAX_SEARCHED = 100;
const MAX_PATHS = 20;

/** With a git that cannot try merges, only a branch whose own commits are in the base counts. */
export async function isMerged(folder: string, tip: string, base: string): Promise<boolean> {
  const repository = new Repository(folder);
  const [tipCommit, baseCommit] = await repository.resolve([tip, base]);
  if (!tipCommit || !baseCommit) return false;
  const mergeBase = await repository.lineOrNull(['merge-base', baseCommit, tipCommit]);
  if (mergeBase === null || mergeBase === tipCommit) return mergeBase !== null;
  try {
    const trial = await trialMerge(repository, baseCommit, tipCommit);
    return await isCopiedInto(repository, { base: baseCommit, tip: tipCommit, mergeBase, trial });
  } catch (error) {
    if (errorBody(error).code === 'old-git') return false;
    throw error;
  }
}

interface Comparison {
  base: string;
  tip: string;
  mergeBase: string;
  /** Of `base` and `tip`. */
  trial: Trial;
}

/** For a tip that is not an ancestor of the base: whether merging it changes nothing, or once changed nothing. */
export async function isCopiedInto(repository: Repository, comparison: Comparison): Promise<boolean> {
  const { base, tip, mergeBase, trial } = comparison;
  const names = [`${base}^{tree}`, `${tip}^{tree}`, `${mergeBase}^{tree}`, `${tip}^^{tree}`, `${tip}^2`];
  const [baseTree, tipTree, startTree, parentTree, secondParent] = await repository.resolve(names);
  // Commits that undo each other are in no base. But `task merge --squash` ends a branch on such an empty merge.
  if (tipTree === startTree) return secondParent === mergeBase && parentTree === tipTree;
  if (trial.isClean) return trial.tree === baseTree;
  // The base may have taken the work, and changed those lines again since.
  for (const commit of await possibleCopies(repository, comparison)) {
    const [earlier, [tree]] = await Promise.all([
      trialMerge(repository, commit, tip),
      repository.resolve([`${commit}^{tree}`]),
    ]);
    if (earlier.isClean && earlier.tree === tree) return true;
  }
  return false;
}

/** The base's commits that have the patch id of the whole branch, or of its last commit. */
async function possibleCopies(
  repository: Repository,
  { base, tip, mergeBase, trial }: Comparison,
): Promise<string[]> {
  const paths = ['--', ...trial.conflicts.slice(0, MAX_PATHS).map((path) => `:(top,literal)${path}`)];
  const newest = ['--no-merges', `--max-count=${MAX_SEARCHED}`];
  const theirs = await repository.output(['rev-list', ...newest, `${mergeBase}..${base}`, ...paths]);
  const last = await repository.output(['rev-list', '--no-merges', '-1', `${mergeBase}..${tip}`, ...paths]);
  // The last line gives the tip another parent, for as long as that git runs.
  const input = `${last}${theirs}${tip} ${mergeBase}\n`;
  const patches = await repository.run(['diff-tree', '--stdin', '--patch', ...paths], { input });
  const lines = await repository.line(['patch-id', '--stable'], { input: patches.stdout });
  const ids = lines.split('\n').map((line) => line.split(' ') as [id: string, commit: string]);
  const isOurs = (commit: string): boolean => !theirs.includes(commit);
  const wanted = new Set(ids.flatMap(([id, commit]) => (isOurs(commit) ? id : [])));
  return ids.flatMap(([id, commit]) => (wanted.has(id) && !isOurs(commit) ? commit : []));
}
