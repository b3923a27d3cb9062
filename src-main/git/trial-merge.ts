import { MullionError } from '../shared/errors';
import type { Repository } from './repository';
import { entriesOf, gitFailure } from './run';

const USAGE_ERROR = 129;

export interface Trial {
  /** With conflict markers, if there are conflicts. */
  tree: string;
  isClean: boolean;
  conflicts: string[];
}

/** Merges two commits among git's objects. It touches no ref, index or working tree. */
export async function trialMerge(repository: Repository, ours: string, theirs: string): Promise<Trial> {
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs];
  const result = await repository.run(args);
  const [tree, ...paths] = entriesOf(result.stdout.toString());
  if (result.code === USAGE_ERROR) {
    const version = await repository.line(['version']);
    throw new MullionError(
      'old-git',
      `Conflict warnings and merging need git 2.38 or later, and ${repository.folder} has ${version}.`,
    );
  }
  if (result.code > 1 || !tree) throw gitFailure(repository.folder, args, result);
  // A file that is in the way of a folder is listed with its side's commit after its name.
  const conflicts = paths.map((path) => path.replace(new RegExp(`~(${ours}|${theirs})$`), ''));
  return { tree, isClean: result.code === 0, conflicts: [...new Set(conflicts)] };
}
