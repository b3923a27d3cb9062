import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../../commands/respond';
import { find } from '../../model/queries';
import { isRemote } from '../../shared/is-remote';
import type { PaneId } from '../../model/state';
import type { Store } from '../../model/store';
import { closeRemotePane, endClosedSessions, type RemoteContext } from '../../remote';
import { setProblem } from '../store';

/** Batches the panes of a closing tab or window into one connection to their host. */
const BATCH_MS = 20;

let nextBatch: Promise<string[]> | undefined;

/** Returns the hosts that were unreachable. */
async function cleanUpHosts(store: Store, context: RemoteContext): Promise<string[]> {
  nextBatch ??= sleep(BATCH_MS).then(() => {
    nextBatch = undefined;
    return endClosedSessions(context);
  });
  const unreachable = await nextBatch;
  if (unreachable.length === 0) setProblem(store, 'remote', null);
  return unreachable;
}

/** Ends what a closed pane ran on its host, if it had one. */
export async function endRemoteSession(store: Store, context: RemoteContext, pane: PaneId): Promise<void> {
  if (!closeRemotePane(context.paths, pane)) return;
  const unreachable = await cleanUpHosts(store, context);
  if (unreachable.length === 0) return;
  const later = 'Mullion ends them when it next starts, or opens a remote pane.';
  setProblem(store, 'remote', `Closed panes may still be running on ${unreachable.join(', ')}. ${later}`);
}

/** Ends the sessions of panes that were closed while their host was unreachable. */
export function endLeftoverSessions({ app: { store, environment }, paths }: Host): void {
  const cleanUp = (): void => void cleanUpHosts(store, { paths, environment });
  cleanUp();
  store.subscribe(({ effects }) => {
    for (const effect of effects) {
      if (effect.kind === 'startPane' && isRemote(find(store.state.panes, effect.pane)?.cwd ?? '')) cleanUp();
    }
  });
}
