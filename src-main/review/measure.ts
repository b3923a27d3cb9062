// How one checkout stands against its base, and whether two of them would conflict.
import { baseOf, type Base } from '../git/base';
import { isCopiedInto } from '../git/merged';
import type { Repository } from '../git/repository';
import { trialMerge } from '../git/trial-merge';
import { MullionError, errorBody } from '../shared/errors';
import { changedFiles, pathsOf, withUnread, type ChangedFile } from './diff';
import type { ScratchObjects, Snapshot } from './snapshot';
import type { WorkStatus } from './work-status';

export interface Measurement {
  /** The top of the working tree. */
  top: string;
  head: string;
  branch: string | null;
  base: Base;
  snapshot: Snapshot;
  mergeBase: string;
  ahead: number;
  behind: number;
  uncommitted: number;
  /** From the merge base to the snapshot. None once it is merged. */
  files: ChangedFile[];
  merged: boolean;
  baseConflicts: string[];
  /** Why conflicts cannot be looked for. */
  warning: string | null;
}

/** Git does little more than look at the refs if nothing has changed since `previous`. */
export async function measure(
  scratch: ScratchObjects,
  repository: Repository,
  { root, status, previous }: { root: string; status: WorkStatus; previous?: Measurement },
): Promise<Measurement> {
  const { head, branch } = status;
  if (!head) throw new MullionError('no-commits', `${repository.folder} has no commit to compare with yet.`);
  const base = await baseOf(repository, root, branch);
  // In the middle of a merge, what came from the other side is not this task's work.
  const [merging] = status.dirty.length > 0 ? await repository.resolve(['MERGE_HEAD']) : [];
  const snapshot = await scratch.snapshot(
    repository,
    status,
    merging ? [head, merging] : [head],
    previous?.snapshot,
  );
  const now = { top: repository.folder, head, branch, base, snapshot, uncommitted: status.dirty.length };
  if (previous && inputsOf(previous) === inputsOf(now)) return { ...previous, ...now };

  const counts = await repository.line(['rev-list', '--count', '--left-right', `${base.commit}...${head}`]);
  const [behind = 0, ahead = 0] = counts.split('\t').map(Number);
  const tip = snapshot.commit;
  const mergeBase =
    behind === 0 ? base.commit : await repository.lineOrNull(['merge-base', base.commit, tip]);
  if (!mergeBase) {
    throw new MullionError('unrelated', `${branch ?? 'HEAD'} has no commit in common with ${base.name}.`);
  }
  const changed = tip === mergeBase ? [] : await changedFiles(repository, mergeBase, tip);
  const files = withUnread(changed, snapshot.unread);
  const found = { ...now, mergeBase, ahead, behind, files, merged: false, baseConflicts: [], warning: null };
  if (ahead === 0 && files.length === 0) {
    const hasOwnBranch = branch !== null && `refs/heads/${branch}` !== base.ref;
    return { ...found, merged: hasOwnBranch && (await hasCommitted(repository, branch)) };
  }
  if (behind === 0 && files.length > 0) return found;
  try {
    const trial = await trialMerge(repository, base.commit, tip);
    const isAllCommitted = status.dirty.length === 0;
    if (isAllCommitted && (await isCopiedInto(repository, { base: base.commit, tip, mergeBase, trial }))) {
      return { ...found, ahead: 0, files: [], merged: true };
    }
    return { ...found, baseConflicts: trial.conflicts };
  } catch (error) {
    const { code, message } = errorBody(error);
    if (code !== 'old-git') throw error;
    return { ...found, warning: message };
  }
}

function inputsOf({ branch, base, snapshot }: Pick<Measurement, 'branch' | 'base' | 'snapshot'>): string {
  return JSON.stringify([branch, base, snapshot.commit, snapshot.unread.map(({ path }) => path)]);
}

/** Tells a branch whose commits were merged from one that never had any. */
async function hasCommitted(repository: Repository, branch: string): Promise<boolean> {
  const args = ['log', '--walk-reflogs', '--no-show-signature', '--format=%gs', `refs/heads/${branch}`, '--'];
  return /^(commit|cherry-pick|am)\b/m.test(await repository.output(args));
}

/** The paths that both change, and those that are a file for one and a folder for the other. */
function sharedPaths(one: Measurement, other: Measurement): Set<string> {
  const [ours, theirs] = [new Set(one.files.flatMap(pathsOf)), new Set(other.files.flatMap(pathsOf))];
  const shared = new Set<string>();
  const collect = (paths: Set<string>, among: Set<string>): void => {
    for (const path of paths) {
      for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
        if (among.has(path.slice(0, end))) shared.add(path.slice(0, end));
      }
    }
  };
  collect(ours, theirs);
  collect(theirs, ours);
  return shared;
}

export async function conflictsBetween(
  repository: Repository,
  one: Measurement,
  other: Measurement,
): Promise<string[]> {
  if (sharedPaths(one, other).size === 0) return [];
  const { conflicts } = await trialMerge(repository, one.snapshot.commit, other.snapshot.commit);
  if (one.mergeBase === other.mergeBase) return conflicts;
  // The one that is more up to date brings the base's commits along, and conflicts with those are not with it.
  const withBase = (side: Measurement, partner: Measurement): string[] =>
    side.behind > partner.behind ? side.baseConflicts : [];
  const excused = new Set([...withBase(one, other), ...withBase(other, one)]);
  return conflicts.filter((path) => !excused.has(path));
}
