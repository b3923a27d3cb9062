import type { CoordinationStore } from '../store';
import { pruneCheckouts } from '../identity/checkouts';
import { pruneReadMail } from '../mail/prune';
import { expireUnusedWindows } from '../identity/windows';
import { expiryCauseOf, listReservations, recordReservationEvent, unreleasedReservations } from './records';
import type { Reservation, ReservationFilter } from './records';
import { dropAbandonedWaiters } from './queue';

const HISTORY_MS = 14 * 24 * 3600_000;

/** Idempotent: a second call changes nothing, records nothing and returns false. */
export function endReservation(
  store: CoordinationStore,
  reservation: Reservation,
  how: 'released' | 'expired',
  details?: object,
): boolean {
  const sql = 'UPDATE locks SET released_at = ? WHERE id = ? AND released_at IS NULL';
  const ended = store.run(sql, store.now(), reservation.id) > 0;
  if (ended) recordReservationEvent(store, `coordination.${how}`, reservation, details);
  return ended;
}

/** Releases an owner's active reservations, or those of them that `which` picks, and returns them. */
export function endOwned(
  store: CoordinationStore,
  filter: ReservationFilter & { owner: string },
  which: (reservation: Reservation) => boolean = () => true,
): Reservation[] {
  return store.write(() =>
    listReservations(store, { ...filter, active: true }).filter(
      (reservation) => which(reservation) && endReservation(store, reservation, 'released'),
    ),
  );
}

export interface SweepOptions {
  /** Skip reservations that ran out more recently than this, and those of ended processes renewed more recently. */
  olderThanSeconds?: number;
  dryRun?: boolean;
}

/** Marks the reservations that no longer count as expired, and returns them. Also removes abandoned waiters, unused identities and old history. */
export function sweep(
  store: CoordinationStore,
  { olderThanSeconds = 0, dryRun = false }: SweepOptions = {},
): Reservation[] {
  const findExpired = (): { reservation: Reservation; cause: string }[] => {
    const cutoff = store.now() - olderThanSeconds * 1000;
    return unreleasedReservations(store).flatMap((reservation) => {
      const cause = expiryCauseOf(reservation, cutoff);
      return cause === 'ttl' || (cause && reservation.renewedAt <= cutoff) ? [{ reservation, cause }] : [];
    });
  };
  if (dryRun) return findExpired().map(({ reservation }) => reservation);

  return store.write(() => {
    const expired = findExpired().filter(({ reservation, cause }) =>
      endReservation(store, reservation, 'expired', { cause }),
    );
    dropAbandonedWaiters(store);
    expireUnusedWindows(store);
    pruneHistory(store);
    pruneCheckouts(store);
    pruneReadMail(store);
    return expired.map(({ reservation }) => reservation);
  });
}

/** The newest row of each table stays, as the next id and the next cursor follow from it. */
function pruneHistory(store: CoordinationStore): void {
  const before = store.now() - HISTORY_MS;
  // Rows are in the order of their times, so only the old ones are ever visited.
  const firstKept = (table: string, key: string, time: string): string =>
    `coalesce((SELECT min(${key}) FROM ${table} WHERE ${time} >= :before), (SELECT max(${key}) FROM ${table}))`;
  store.run(
    `DELETE FROM locks WHERE id < ${firstKept('locks', 'id', 'created_at')} AND released_at < :before`,
    { before },
  );
  store.run(`DELETE FROM events WHERE cursor < ${firstKept('events', 'cursor', 'at')}`, { before });
}
