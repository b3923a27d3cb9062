import { setTimeout as sleep } from 'node:timers/promises';
import { runAsOperator, type Host } from '../../commands/respond';
import { messageOf, systemCode } from '../../shared/errors';
import { setProblem } from '../store';
import { reservationWaitFollower } from './reservation-waits';

const RETRY_MS = 5000;

/** Copies what happens to reservations into the app's own events, and calls back when an agent's name may have changed. */
export async function followCoordination(host: Host, onRename: () => void): Promise<void> {
  const { store } = host.app;
  const followWaits = reservationWaitFollower(host);
  for (;;) {
    // A stream that works may have nothing to say, so it also counts as working once it has lasted.
    const recovered = setTimeout(() => setProblem(store, 'coordination-events', null), RETRY_MS);
    try {
      const events = await runAsOperator(host, 'coordination.events', { follow: true, new: true });
      followWaits();
      // The journal has a cursor and a clock of its own.
      for await (const { cursor, at, ...event } of events) {
        setProblem(store, 'coordination-events', null);
        if (event.type === 'coordination.waiting') followWaits();
        if (event.type === 'identity.renamed') onRename();
        else if (event.type.startsWith('coordination.')) host.app.journal.note(event);
      }
    } catch (error) {
      // When the whole database fails, `syncPaneIdentities` has said so already.
      if (systemCode(error) !== 'busy' && !store.state.problems.coordination)
        setProblem(store, 'coordination-events', `Reservations are not being followed: ${messageOf(error)}`);
      onRename();
    }
    clearTimeout(recovered);
    await sleep(RETRY_MS);
  }
}
