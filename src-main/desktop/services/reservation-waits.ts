import { runAsOperator, type Host } from '../../commands/respond';
import type { AgentRef, Overview } from '../../coordination/overview';
import { find } from '../../model/queries';
import type { Pane, PaneId, State } from '../../model/state';
import { paneTitle } from '../../model/task-status';

type Waits = Record<PaneId, NonNullable<Pane['reservationWait']>>;

function waitsIn({ projects }: Overview, state: State): Waits {
  const titleOf = ({ name, windowKey }: AgentRef): string => {
    const pane = find(state.panes, windowKey);
    return pane ? paneTitle(state, pane) : name;
  };
  const waits = projects
    .flatMap(({ waiters }) => waiters)
    .flatMap(({ owner: { windowKey }, pattern, since, waitsFor }): [PaneId, Waits[PaneId]][] => {
      const holders = waitsFor.map(titleOf).join(', ');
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
          publish(waitsIn(overview, store.state));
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
