// The commits that would go with a clone, such as a submodule.
import { entriesOf, gitIn } from './run';

export interface Commit {
  hash: string;
  /** Its short hash and subject. */
  label: string;
}

/** Commits on any branch, stash or detached HEAD that neither a remote nor the clone in `twin` has. */
export async function localCommits(gitFolder: string, twin?: string): Promise<Commit[]> {
  const [moves, stashes] = await Promise.all([
    reflogOf(gitFolder, 'HEAD'),
    reflogOf(gitFolder, 'refs/stash'),
  ]);
  const made = new Set(moves.filter(({ label }) => !/^(clone|checkout|reset):/.test(label)).map(hashOf));
  // `git submodule update` leaves a commit that was made on a detached HEAD with no name at all.
  const left = moves.flatMap(({ label }) => /^checkout: moving from ([0-9a-f]{40,}) /.exec(label)?.[1] ?? []);
  // Tags are not tracked by remote, so only one on a commit that was made here counts as work.
  const tagged = linesOf(await gitIn(gitFolder, ['rev-list', '--no-walk', '--tags']));
  const tips = [...stashes.map(hashOf), ...[...left, ...tagged].filter((hash) => made.has(hash))];
  const revisions = ['--stdin', '--exclude=refs/tags/*', '--all', '--not', '--remotes'];
  const input = [...tips, ...clonedCommits(moves).map((hash) => `^${hash}`)];
  const commits = await log(gitFolder, '%h %s', revisions, input);
  if (twin === undefined || commits.length === 0) return commits;
  const saved = await reachableIn(twin, commits.map(hashOf));
  return commits.filter(({ hash }) => !saved.has(hash));
}

/** A submodule is cloned and then moved to its pinned commit, which need not be on any branch of its remote. */
function clonedCommits(moves: Commit[]): string[] {
  const [first, second] = moves.toReversed();
  if (!first?.label.startsWith('clone:')) return [];
  return second?.label.startsWith('checkout:') ? [first.hash, second.hash] : [first.hash];
}

async function reachableIn(gitFolder: string, hashes: string[]): Promise<Set<string>> {
  const list = async (...flags: string[]): Promise<string[]> =>
    linesOf(await gitIn(gitFolder, ['rev-list', '--ignore-missing', '--stdin', ...flags], hashes));
  const [present, unreachable] = await Promise.all([list('--no-walk'), list('--not', '--all')]);
  const saved = new Set(present);
  for (const hash of unreachable) saved.delete(hash);
  return saved;
}

/** Newest first. Each label says why the ref moved. */
const reflogOf = (gitFolder: string, ref: string): Promise<Commit[]> =>
  log(gitFolder, '%gs', ['--walk-reflogs', '--ignore-missing', ref]);

async function log(gitFolder: string, format: string, flags: string[], input?: string[]): Promise<Commit[]> {
  const args = ['log', '-z', '--no-show-signature', `--format=%H ${format}`, ...flags, '--'];
  return entriesOf(await gitIn(gitFolder, args, input)).map((entry) => ({
    hash: entry.slice(0, entry.indexOf(' ')),
    label: entry.slice(entry.indexOf(' ') + 1),
  }));
}

const hashOf = ({ hash }: Commit): string => hash;
const linesOf = (output: string): string[] => output.split('\n').filter(Boolean);
