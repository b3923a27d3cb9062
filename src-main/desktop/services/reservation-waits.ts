import { runAsOperator, type Host } from '../../commands/respond';
import type { Overview } from '../../coordination/overview';
import type { Pane, PaneId } from '../../model/state';

type Waits = Record<PaneId, NonNullable<Pane['reservationWait']>>;

function waitsIn({ projects }: Overview): Waits {
  const waits = projects
    .flatMap(({ waiters }) => waiters)
    .flatMap(({ owner: { windowKey }, pattern, since, waitsFor }): [PaneId, Waits[PaneId]][] => {
      const holders = waitsFor.map(({ name }) => name).join(', ');
      const message = `Waiting for ${pattern}${holders && `, held by ${holders}`}`;
      return windowKey ? [[windowKey, { since, message }]] : [];
    });
  return Object.fromEntries(waits);
}

/**
 * Returns a function to call when someone may have begun to wait for a reservation. The model then follows who
 * waits, until nobody does.
 */
export function reservationWaitFollower(host: Host): () => void {
  const { store } = host.app;
  let isFollowing = false;
  let isWanted = false;
  let last = '{}';
  const publish = (waits: Waits): void => {
    if (last !== JSON.stringify(waits)) store.dispatch({ kind: 'reservationWaitsChanged', waits });
    last = JSON.stringify(waits);
  };

  async function follow(): Promise<void> {
    isFollowing = true;
    while (isWanted) {
      isWanted = false;
      try {
        for await (const overview of await runAsOperator(host, 'coordination.watch', {})) {
          publish(waitsIn(overview));
          if (last === '{}') break;
        }
      } catch {
        // `syncPaneIdentities` hits the same failure, and reports it.
        publish({});
      }
    }
    isFollowing = false;
  }

  return () => {
    isWanted = true;
    if (!isFollowing) void follow();
  };
}
