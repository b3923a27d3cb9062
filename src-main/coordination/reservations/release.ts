import { checkActsAs, mayChange, notOwnerError, type Actor } from '../actor';
import { nameOf } from '../identity/agents';
import { forcibleRequests } from '../mail/negotiation';
import { projectById, type Project } from '../scopes';
import type { CoordinationStore } from '../store';
import { endOwned, endReservation } from './end';
import { findReservation, isActive, listReservations, type Reservation } from './records';

/** Returns false for one that is unknown, released or expired. An overdue request lets its sender release it too. */
export function releaseById(store: CoordinationStore, actor: Actor, id: string): boolean {
  return store.write(() => {
    const reservation = findReservation(store, id);
    if (!reservation || !isActive(reservation, store.now())) return false;
    const isForced = !mayChange(store, actor, reservation);
    if (isForced && !mayForce(store, actor, reservation)) throw notOwnerError(store, reservation);
    return endReservation(store, reservation, 'released', {
      by: actor.id,
      cause: isForced ? 'forced' : undefined,
    });
  });
}

/** Releases all of an owner's reservations in a project, and returns how many that was. */
export function releaseByOwner(
  store: CoordinationStore,
  project: Project,
  actor: Actor,
  owner: string,
): number {
  return store.write(() => {
    checkActsAs(store, project, actor, owner, listReservations(store, { project, owner, active: true }));
    return endOwned(store, { project, owner }).length;
  });
}

function mayForce(store: CoordinationStore, { id }: Actor, reservation: Reservation): boolean {
  const project = projectById(store, reservation.project);
  return forcibleRequests({ store, project, me: { id, name: nameOf(store, project.id, id) } }).some(
    ({ reservations }) => reservations.some((forcible) => forcible.id === reservation.id),
  );
}
