// The working trees that each owner works in. A change in any other is not the owner's.
import type { Project } from '../scopes';
import type { CoordinationStore } from '../store';

export function checkoutsOfOwner(store: CoordinationStore, project: Project, owner: string): string[] {
  const sql = 'SELECT checkout FROM owner_checkouts WHERE project = ? AND owner = ?';
  return store.all<{ checkout: string }>(sql, project.id, owner).map(({ checkout }) => checkout);
}

export function recordCheckout(
  store: CoordinationStore,
  project: Project,
  owner: string,
  checkout: string,
): void {
  store.run('INSERT OR IGNORE INTO owner_checkouts VALUES (?, ?, ?)', project.id, owner, checkout);
}

/** Forgets the owners that have no reservation and are no open pane. */
export function pruneCheckouts(store: CoordinationStore): void {
  store.run(`DELETE FROM owner_checkouts
    WHERE (project, owner) NOT IN (SELECT project, owner FROM locks INDEXED BY unreleased_locks WHERE released_at IS NULL)
      AND owner NOT IN (SELECT agent_id FROM window_identities WHERE is_pane)`);
}
