import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../../commands/respond';
import { find } from '../../model/queries';
import { isRemote } from '../../shared/is-remote';
import type { PaneId } from '../../model/state';
import type { Store } from '../../model/store';
import { closeRemotePane, endClosedSessions, type RemoteContext } from '../../remote';
import { setProblem } from '../store';

/** Lets the panes of a tab or window that closes share one visit to their host. */
const GATHER_MS = 20;

let nextVisit: Promise<string[]> | undefined;

/** Resolves to the hosts that were out of reach. */
async function visitHosts(store: Store, reach: RemoteContext): Promise<string[]> {
  nextVisit ??= sleep(GATHER_MS).then(() => {
    nextVisit = undefined;
    return endClosedSessions(reach);
  });
  const away = await nextVisit;
  if (away.length === 0) setProblem(store, 'remote', null);
  return away;
}

/** Ends what a closed pane ran on its host, if it had one. */
export async function endRemoteSession(store: Store, reach: RemoteContext, pane: PaneId): Promise<void> {
  if (!closeRemotePane(reach.paths, pane)) return;
  const away = await visitHosts(store, reach);
  if (away.length === 0) return;
  const later = 'Mullion ends them when it next starts, or opens a remote pane.';
  setProblem(store, 'remote', `Closed panes may still be running on ${away.join(', ')}. ${later}`);
}

/** Ends the sessions of panes that were closed while their host was out of reach. */
export function endLeftoverSessions({ app: { store, environment }, paths }: Host): void {
  const visit = (): void => void visitHosts(store, { paths, environment });
  visit();
  store.subscribe(({ effects }) => {
    for (const effect of effects) {
      if (effect.kind === 'startPane' && isRemote(find(store.state.panes, effect.pane)?.cwd ?? '')) visit();
    }
  });
}
