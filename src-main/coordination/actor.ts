// Who may change whose reservation. No surface decides this.
import { MullionError } from '../shared/errors';
import { findAgent, nameOf } from './identity/agents';
import { isPaneAgent } from './identity/panes';
import type { Reservation } from './reservations/records';
import type { Project } from './scopes';
import type { CoordinationStore } from './store';

/**
 * Who is asking:
 * - `operator` may change any reservation.
 * - `agent`, outside any pane, may change its own and those it made, and may act as any owner that it names.
 * - `pane` may change its own and those it made, and may name only an owner that is no other agent.
 */
export interface Actor {
  role: 'operator' | 'agent' | 'pane';
  id: string;
}

export class NotOwnerError extends MullionError {
  constructor(message: string) {
    super('forbidden', message);
  }
}

export function mayChange(store: CoordinationStore, actor: Actor, reservation: Reservation): boolean {
  return actor.role === 'operator' || actor.id === reservation.owner || wasMadeBy(store, actor, reservation);
}

export function notOwnerError(
  store: CoordinationStore,
  { project, owner, pattern }: Reservation,
): NotOwnerError {
  const holder = nameOf(store, project, owner);
  return new NotOwnerError(
    `${pattern} is held by ${holder}, and only its holder may change that. Ask with negotiate_release.`,
  );
}

/** Throws unless the actor may name this owner, and change these reservations of theirs. */
export function checkActsAs(
  store: CoordinationStore,
  project: Project,
  actor: Actor,
  owner: string,
  reservations: Reservation[],
): void {
  if (actor.role !== 'pane' || actor.id === owner) return;
  const foreign = reservations.find((reservation) => !mayChange(store, actor, reservation));
  if (foreign) throw notOwnerError(store, foreign);
  if (reservations.length === 0 && (isPaneAgent(owner) || findAgent(store, project.id, owner)))
    throw new NotOwnerError(
      `A pane cannot act as ${nameOf(store, project.id, owner)}, who is another agent.`,
    );
}

/** A script may reserve under an owner of its own choosing. The event of that reserve records who ran it. */
function wasMadeBy(store: CoordinationStore, actor: Actor, { id, owner, createdAt }: Reservation): boolean {
  const sql = `SELECT 1 FROM events WHERE at >= ? AND type IN ('coordination.acquired', 'coordination.renewed')
    AND details ->> 'lock_id' = ? AND details ->> 'owner' = ? AND details ->> 'by' = ?`;
  return store.get(sql, createdAt, String(id), owner, actor.id) !== undefined;
}
