import { MullionError } from '../../shared/errors';
import { checkName } from '../limits';
import type { Project } from '../scopes';
import type { CoordinationStore } from '../store';
import { conflictWith, type Conflict } from './conflicts';
import { listReservations, reservationsOver, recordReservationEvent, type Reservation } from './records';
import { endReservation } from './release';

export interface Transfer {
  from: string;
  to: string;
  /** Only this lock, instead of all that `from` holds in the project. */
  id?: string;
  /** Also move those of `from`'s other locks that would otherwise clash with the moved one. */
  force?: boolean;
}

/** Moves every lock or none. Not even `force` leaves two owners with clashing holds. */
export function transfer(
  store: CoordinationStore,
  project: Project,
  request: Transfer,
): { moved: Reservation[]; conflict?: Conflict } {
  const [from, to] = [checkName('owner', request.from), checkName('new owner', request.to)];
  if (from === to) throw new MullionError('usage', `${from} cannot transfer holds to itself.`);

  return store.write(() => {
    const owned = listReservations(store, { project, owner: from, active: true });
    const chosen = owned.filter((lock) => request.id === undefined || String(lock.id) === request.id);
    const moving = new Map(chosen.map((lock) => [lock.id, lock]));
    const superseded: Reservation[] = [];

    // Locks added to the map on the way are visited too.
    for (const lock of moving.values()) {
      for (const { lock: other, example } of reservationsOver(store, project, lock)) {
        if (moving.has(other.id)) continue;
        if (other.owner === to) {
          if (other.type === lock.type && other.glob === lock.glob) superseded.push(other);
        } else if (lock.exclusive || other.exclusive) {
          if (request.force && other.owner === from) moving.set(other.id, other);
          else return { moved: [], conflict: conflictWith(store, project, other, example) };
        }
      }
    }

    for (const lock of superseded) endReservation(store, lock, 'released', { cause: 'replaced' });
    const moved = [...moving.values()].map((lock) => ({ ...lock, owner: to }));
    for (const lock of moved) {
      store.run('UPDATE locks SET owner = ? WHERE id = ?', to, lock.id);
      recordReservationEvent(store, 'coordination.transferred', lock, { from, to });
    }
    return { moved };
  });
}
