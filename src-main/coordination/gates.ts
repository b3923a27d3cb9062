import { identifyCaller, scopeOf, type Caller } from './identity/caller';
import { entriesOf, git } from '../git/run';
import { conflictWith, type Conflict } from './reservations/conflicts';
import {
  listReservations,
  reservationsOver,
  overlapOf,
  targetOfFile,
  type Reservation,
} from './reservations/records';
import { endOwned } from './reservations/end';
import { EDITING_REASON, reserve } from './reservations/reserve';
import { inboxCounts } from './mail/messages';
import { broadcast } from './mail/send';
import { isPlain } from './patterns/syntax';
import { identifyProject, pathInProject } from '../git/project-identity';
import { ensureProject, findProject, type Project } from './scopes';
import { retryWhileBusy, type CoordinationStore } from './store';

// What the hooks decide. They run on every edit and commit, so nothing here may import a large library.

export interface Commit {
  hash: string;
  subject: string;
  files: string[];
  /** Files that still have uncommitted changes. */
  unfinished: string[];
}

/** The exit code of a hook that refuses a commit. Node itself exits with 1, as when the app has been removed. */
export const COMMIT_REFUSED = 75;

const MAX_FILES_LISTED = 100;

/** The gate for an edit is one reserve, in the project that the file is in. A file in none needs no reservation. */
export function gateEdit(
  store: CoordinationStore,
  caller: Caller,
  file: string,
): { conflict?: Conflict; unread: number } {
  const around = identifyProject(file);
  const cwd = around.isRepository ? around.checkout : caller.cwd;
  const scope = scopeOf({ ...caller, cwd });
  return store.write(() => {
    const found = findProject(store, scope);
    const path = pathInProject(file, { ...found, checkout: found.checkout ?? cwd });
    if (!path) return { unread: 0 };

    const project = ensureProject(store, scope);
    const owner = identifyCaller(store, project, caller.env).id;
    const outcome = reserve(store, project, { owner, pattern: targetOfFile(path), reason: EDITING_REASON });
    return {
      conflict: 'conflicts' in outcome ? outcome.conflicts[0] : undefined,
      unread: inboxCounts(store, project, owner).unread,
    };
  });
}

/** One conflict for each file that another agent holds and the caller does not. */
export function gateCommit(store: CoordinationStore, caller: Caller, files: string[]): Conflict[] {
  const scope = scopeOf(caller);
  const project = findProject(store, scope);
  const held = files
    .map((file) => reservationsOver(store, project, targetOfFile(file)))
    .filter((covering) => covering.length > 0);
  if (held.length === 0) return [];

  const me = identifyCaller(store, ensureProject(store, scope), caller.env);
  return held
    .filter((covering) => covering.every(({ reservation }) => reservation.owner !== me.id))
    .flatMap((covering) => covering.slice(0, 1))
    .map(({ reservation, example }) => conflictWith(store, project, reservation, example));
}

/** Frees the single files that a commit finished, and tells the others. A wider reservation may cover more work, and stays. */
export function afterCommit(store: CoordinationStore, caller: Caller, commit: Commit): Reservation[] {
  return store.write(() => {
    const project = ensureProject(store, scopeOf(caller));
    const me = identifyCaller(store, project, caller.env);
    const unfinished = new Set(commit.unfinished);
    const finished = commit.files.filter((file) => !unfinished.has(file)).map(targetOfFile);

    broadcast(store, project, {
      kind: 'notice',
      from: me.id,
      topic: 'commits',
      // Not `commit:`, which makes interlock's hooks rebase the checkout that everyone shares.
      subject: `Committed ${commit.hash.slice(0, 8)}: ${commit.subject.slice(0, 200)}`,
      body: commit.files.slice(0, MAX_FILES_LISTED).join('\n'),
    });
    return endOwned(
      store,
      { project, owner: me.id },
      (reservation) =>
        isPlain(reservation.glob) && finished.some((file) => overlapOf(project, reservation, file) !== null),
    );
  });
}

/** Frees the files that an agent's edits reserved and that it has since committed, where no git hook has. */
export async function releaseCommitted(
  store: CoordinationStore,
  project: Project,
  owner: string,
): Promise<void> {
  const isForEdit = (reservation: Reservation): boolean =>
    reservation.reason === EDITING_REASON && isPlain(reservation.glob);
  const { checkout } = project;
  const edited = listReservations(store, { project, owner, active: true }).filter(isForEdit);
  if (!checkout || edited.length === 0) return;
  const files = ['-z', '--', ...edited.map(({ pattern }) => `:(literal)${pattern}`)];
  // Git fails where there is no repository or no commit yet, and then nothing is committed.
  const [tracked = [], changed = []] = await Promise.all([
    git(checkout, ['ls-files', ...files]).then(entriesOf),
    git(checkout, ['diff', 'HEAD', '--name-only', '--no-renames', ...files]).then(entriesOf),
  ]).catch(() => []);
  const committed = new Set(tracked.filter((file) => !changed.includes(file)));
  await retryWhileBusy(() =>
    store.write(() =>
      endOwned(
        store,
        { project, owner },
        (reservation) => isForEdit(reservation) && committed.has(reservation.pattern),
      ),
    ),
  );
}
