import { entriesOf, git } from '../git/run';
import { changesIn } from '../git/status';
import { nameOf } from './identity/agents';
import { checkoutsOfOwner } from './identity/checkouts';
import { reservationsOver, targetOfFile } from './reservations/records';
import { checkoutsOf, identifyProject } from '../git/project-identity';
import type { Project } from './scopes';
import { retryWhileBusy, type CoordinationStore } from './store';

export interface UnreservedChange {
  path: string;
  status: 'added' | 'deleted' | 'modified';
  /** The working tree that it is in. */
  checkout: string;
  /** The exclusive reservation that covers it, of an owner who works in another working tree. */
  reserved_by?: { id: string; owner: string; name: string; pattern: string };
}

export interface TreeEntry {
  path: string;
  isFolder: boolean;
  /** The ids of the reservations that cover a file. */
  reservationIds: string[];
}

const MAX_ENTRIES_IN_A_FOLDER = 2000;

/** What git tracks, or would, directly in each of the folders. The root is `''`. */
export async function filesIn(
  store: CoordinationStore,
  project: Project,
  folders: string[],
  signal: AbortSignal,
): Promise<TreeEntry[]> {
  const [checkout] = repositoryFolders(project);
  if (!checkout) return [];
  const listed = await git(
    checkout,
    ['ls-files', '-z', '--cached', '--others', '--exclude-standard'],
    signal,
  );
  const contents = new Map(folders.map((folder) => [folder, new Map<string, boolean>()]));
  for (const file of entriesOf(listed)) {
    let folder = '';
    for (const name of file.split('/').filter(Boolean)) {
      const [siblings, path] = [contents.get(folder), folder ? `${folder}/${name}` : name];
      if (!siblings || siblings.size >= MAX_ENTRIES_IN_A_FOLDER) break;
      siblings.set(path, path !== file);
      folder = path;
    }
  }
  const entries = [...contents.values()].flatMap((siblings) => [...siblings]);
  return retryWhileBusy(() =>
    entries.map(([path, isFolder]) => ({
      path,
      isFolder,
      reservationIds: isFolder ? [] : reservationIdsOver(store, project, path),
    })),
  );
}

/**
 * Uncommitted changes that no reservation made from their working tree covers, since agents also write through the
 * shell, past every hook. Those under another owner's reservation come first.
 */
export async function unreservedChanges(
  store: CoordinationStore,
  project: Project,
  checkouts: string[],
  signal: AbortSignal,
): Promise<UnreservedChange[]> {
  const changes: UnreservedChange[] = [];
  for (const checkout of checkouts) {
    for (const { path, status } of await changesIn(checkout, signal)) {
      // Git lists a repository or worktree inside this one as a folder.
      if (path.endsWith('/')) continue;
      const change = { path, status: status === 'conflicted' ? 'modified' : status, checkout } as const;
      changes.push(...(await retryWhileBusy(() => unlessReserved(store, project, change))));
    }
  }
  return changes.sort((a, b) => Number('reserved_by' in b) - Number('reserved_by' in a));
}

function unlessReserved(
  store: CoordinationStore,
  project: Project,
  change: UnreservedChange,
): UnreservedChange[] {
  const covering = reservationsOver(store, project, targetOfFile(change.path)).map(
    ({ reservation }) => reservation,
  );
  const mayHaveWritten = (owner: string): boolean => {
    const known = checkoutsOfOwner(store, project, owner);
    return known.length === 0 || known.includes(change.checkout);
  };
  if (covering.some(({ owner }) => mayHaveWritten(owner))) return [];
  const other = covering.find(({ exclusive }) => exclusive);
  if (!other) return [change];
  const { id, owner, pattern } = other;
  return [
    { ...change, reserved_by: { id: String(id), owner, name: nameOf(store, project.id, owner), pattern } },
  ];
}

export function repositoryFolders({ root }: Project): string[] {
  return (root === null ? [] : checkoutsOf(root)).filter((folder) => identifyProject(folder).isRepository);
}

function reservationIdsOver(store: CoordinationStore, project: Project, path: string): string[] {
  return reservationsOver(store, project, targetOfFile(path)).map(({ reservation }) =>
    String(reservation.id),
  );
}
