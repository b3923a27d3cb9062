import { setTimeout as sleep } from 'node:timers/promises';
import { runAsOperator, type Host } from '../../commands/respond';
import { reservationWaitFollower } from './reservation-waits';

const RETRY_MS = 5000;

/** Copies what happens to reservations into the app's own events, and calls back when an agent's name may have changed. */
export async function followCoordination(host: Host, onRename: () => void): Promise<void> {
  const followWaits = reservationWaitFollower(host);
  for (;;) {
    try {
      const events = await runAsOperator(host, 'coordination.events', { follow: true, new: true });
      followWaits();
      // The journal has a cursor and a clock of its own.
      for await (const { cursor, at, ...event } of events) {
        if (event.type === 'coordination.waiting') followWaits();
        if (event.type === 'identity.renamed') onRename();
        else if (event.type.startsWith('coordination.')) host.app.journal.note(event);
      }
    } catch {
      // `syncPaneIdentities` hits the same failure, and reports it.
      onRename();
    }
    await sleep(RETRY_MS);
  }
}
