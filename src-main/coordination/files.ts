import { entriesOf, git } from '../git/run';
import { changesIn } from '../git/status';
import { reservationsOver, targetOfFile } from './reservations/records';
import { checkoutsOf, identifyProject } from '../git/project-identity';
import type { Project } from './scopes';
import { retryWhileBusy, type CoordinationStore } from './store';

export interface UnreservedChange {
  path: string;
  status: 'added' | 'deleted' | 'modified';
  /** The working tree that it is in. */
  checkout: string;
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

/** Uncommitted changes that no reservation covers, as agents also write through the shell, past every hook. */
export async function unreservedChanges(
  store: CoordinationStore,
  project: Project,
  signal: AbortSignal,
): Promise<UnreservedChange[]> {
  const changes: UnreservedChange[] = [];
  for (const checkout of repositoryFolders(project)) {
    for (const { path, status } of await changesIn(checkout, signal)) {
      // Git lists a repository or worktree inside this one as a folder.
      if (path.endsWith('/')) continue;
      const covering = await retryWhileBusy(() => reservationIdsOver(store, project, path));
      if (covering.length === 0)
        changes.push({ path, status: status === 'conflicted' ? 'modified' : status, checkout });
    }
  }
  return changes;
}

function repositoryFolders({ root }: Project): string[] {
  return (root === null ? [] : checkoutsOf(root)).filter((folder) => identifyProject(folder).isRepository);
}

function reservationIdsOver(store: CoordinationStore, project: Project, path: string): string[] {
  return reservationsOver(store, project, targetOfFile(path)).map(({ reservation }) =>
    String(reservation.id),
  );
}
