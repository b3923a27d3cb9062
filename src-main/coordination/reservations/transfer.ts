import { MullionError } from '../../shared/errors';
import { checkActsAs, type Actor } from '../actor';
import { checkName } from '../limits';
import type { Project } from '../scopes';
import type { CoordinationStore } from '../store';
import { conflictWith, type Conflict } from './conflicts';
import { listReservations, reservationsOver, recordReservationEvent, type Reservation } from './records';
import { endReservation } from './end';

export interface Transfer {
  from: string;
  to: string;
  /** Only this reservation, instead of all that `from` holds in the project. */
  id?: string;
  /** Also move those of `from`'s other reservations that would otherwise conflict with the moved one. */
  force?: boolean;
}

/** Moves every reservation or none. Not even `force` leaves two owners with conflicting reservations. */
export function transfer(
  store: CoordinationStore,
  project: Project,
  actor: Actor,
  request: Transfer,
): { moved: Reservation[]; conflict?: Conflict } {
  const [from, to] = [checkName('owner', request.from), checkName('new owner', request.to)];
  if (from === to) throw new MullionError('usage', `${from} cannot transfer reservations to itself.`);

  return store.write(() => {
    const owned = listReservations(store, { project, owner: from, active: true });
    const chosen = owned.filter(
      (reservation) => request.id === undefined || String(reservation.id) === request.id,
    );
    const moving = new Map(chosen.map((reservation) => [reservation.id, reservation]));
    const superseded: Reservation[] = [];

    // Reservations added to the map on the way are visited too.
    for (const reservation of moving.values()) {
      for (const { reservation: other, example } of reservationsOver(store, project, reservation)) {
        if (moving.has(other.id)) continue;
        if (other.owner === to) {
          if (other.type === reservation.type && other.glob === reservation.glob) superseded.push(other);
        } else if (reservation.exclusive || other.exclusive) {
          if (request.force && other.owner === from) moving.set(other.id, other);
          else return { moved: [], conflict: conflictWith(store, project, other, example) };
        }
      }
    }

    checkActsAs(store, project, actor, from, [...moving.values()]);
    for (const reservation of superseded)
      endReservation(store, reservation, 'released', { cause: 'replaced' });
    const moved = [...moving.values()].map((reservation) => ({ ...reservation, owner: to }));
    for (const reservation of moved) {
      store.run('UPDATE locks SET owner = ? WHERE id = ?', to, reservation.id);
      recordReservationEvent(store, 'coordination.transferred', reservation, { from, to });
    }
    return { moved };
  });
}
