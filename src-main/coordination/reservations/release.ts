import type { CoordinationStore } from '../store';
import { expireUnusedWindows } from '../identity/windows';
import {
  findReservation,
  isActive,
  expiryCauseOf,
  listReservations,
  recordReservationEvent,
  unreleasedReservations,
} from './records';
import type { Reservation, ReservationFilter } from './records';
import { dropAbandonedWaiters } from './queue';

const HISTORY_MS = 14 * 24 * 3600_000;

/** Ends a lock once: whoever comes second changes nothing and records nothing. */
export function endReservation(
  store: CoordinationStore,
  lock: Reservation,
  how: 'released' | 'expired',
  details?: object,
): boolean {
  const sql = 'UPDATE locks SET released_at = ? WHERE id = ? AND released_at IS NULL';
  const ended = store.run(sql, store.now(), lock.id) > 0;
  if (ended) recordReservationEvent(store, `coordination.${how}`, lock, details);
  return ended;
}

/** Returns false for a lock that is unknown, already released or overdue. `details` go into the event. */
export function releaseReservation(store: CoordinationStore, id: string, details?: object): boolean {
  return store.write(() => {
    const lock = findReservation(store, id);
    return (
      lock !== undefined && isActive(lock, store.now()) && endReservation(store, lock, 'released', details)
    );
  });
}

/** Releases an owner's active locks, or those of them that `which` picks, and returns them. */
export function releaseOwned(
  store: CoordinationStore,
  filter: ReservationFilter & { owner: string },
  which: (lock: Reservation) => boolean = () => true,
): Reservation[] {
  return store.write(() =>
    listReservations(store, { ...filter, active: true }).filter(
      (lock) => which(lock) && endReservation(store, lock, 'released'),
    ),
  );
}

export interface SweepOptions {
  /** Spare locks that ran out more recently than this, and those of ended processes renewed more recently. */
  olderThanSeconds?: number;
  dryRun?: boolean;
}

/** Marks the locks that no longer count as expired, and returns them. Also tidies the rest of the store. */
export function sweep(
  store: CoordinationStore,
  { olderThanSeconds = 0, dryRun = false }: SweepOptions = {},
): Reservation[] {
  const lapsed = (): { lock: Reservation; cause: string }[] => {
    const cutoff = store.now() - olderThanSeconds * 1000;
    return unreleasedReservations(store).flatMap((lock) => {
      const cause = expiryCauseOf(lock, cutoff);
      return cause === 'ttl' || (cause && lock.renewedAt <= cutoff) ? [{ lock, cause }] : [];
    });
  };
  if (dryRun) return lapsed().map(({ lock }) => lock);

  return store.write(() => {
    const expired = lapsed().filter(({ lock, cause }) => endReservation(store, lock, 'expired', { cause }));
    dropAbandonedWaiters(store);
    expireUnusedWindows(store);
    forgetOldHistory(store);
    return expired.map(({ lock }) => lock);
  });
}

/** The newest row of each table stays, as the next id and the next cursor follow from it. */
function forgetOldHistory(store: CoordinationStore): void {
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
