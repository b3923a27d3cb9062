import { identifyProject } from '../../git/project-identity';
import { ensureAgent } from './agents';
import { recordCheckout } from './checkouts';
import { endOwned } from '../reservations/end';
import { paneAgentId, type PaneIdentity } from './panes';
import { ensureProject } from '../scopes';
import type { CoordinationStore } from '../store';
import {
  expireWindow,
  paneKeysOlderThan,
  upsertWindow,
  windowsWithKey,
  type WindowIdentity,
} from './windows';

/**
 * Given all the panes that were open at the time `asOf`, registers the new ones and releases those that are gone.
 * A pane that was renamed keeps its new name.
 */
export function syncPanes(
  store: CoordinationStore,
  panes: readonly (PaneIdentity & { folder?: string })[],
  asOf: number,
): WindowIdentity[] {
  return store.write(() => {
    const open = new Set(panes.map(({ pane }) => pane));
    releasePanes(
      store,
      paneKeysOlderThan(store, asOf).filter((pane) => !open.has(pane)),
    );
    return panes.map(({ pane, name, projectRoot, folder }) => {
      const project = ensureProject(store, projectRoot);
      const agent = ensureAgent(store, project, paneAgentId(pane), name);
      if (folder) recordCheckout(store, project, agent.id, identifyProject(folder).checkout);
      return upsertWindow(store, project, {
        windowKey: pane,
        agentId: agent.id,
        displayName: agent.name,
        isPane: true,
      });
    });
  });
}

/** For panes that have been closed: frees all they held, in every project, and retires their identities. */
export function releasePanes(store: CoordinationStore, panes: readonly string[]): number {
  return store.write(() => {
    let released = 0;
    for (const pane of panes) {
      const windows = windowsWithKey(store, pane);
      for (const owner of new Set([paneAgentId(pane), ...windows.map((window) => window.agentId)])) {
        released += endOwned(store, { owner }).length;
      }
      for (const window of windows) expireWindow(store, window.project, pane);
    }
    return released;
  });
}
