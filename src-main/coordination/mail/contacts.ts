import type { Agent, Policy } from '../identity/agents';
import { listReservations, reservationsOver } from '../reservations/records';
import type { Project } from '../scopes';
import type { CoordinationStore } from '../store';

export function listContacts(store: CoordinationStore, { project, id }: Agent): string[] {
  const sql = 'SELECT contact FROM contacts WHERE project = ? AND agent = ? ORDER BY contact';
  return store.all<{ contact: string }>(sql, project, id).map((row) => row.contact);
}

export function addContact(store: CoordinationStore, { project, id }: Agent, contact: string): boolean {
  return store.run('INSERT OR IGNORE INTO contacts VALUES (?, ?, ?)', project, id, contact) > 0;
}

export function removeContact(store: CoordinationStore, { project, id }: Agent, contact: string): boolean {
  return (
    store.run('DELETE FROM contacts WHERE project = ? AND agent = ? AND contact = ?', project, id, contact) >
    0
  );
}

export interface ContactAttempt {
  from: string;
  to: Agent;
  threadId: string;
}

/** Whether one of the recipient's policies lets this sender through. */
export function allows(
  store: CoordinationStore,
  project: Project,
  policy: Policy,
  attempt: ContactAttempt,
): boolean {
  const { from, to } = attempt;
  if (policy === 'open' || policy === 'block_all') return policy === 'open';
  if (from === to.id || listContacts(store, to).includes(from) || shareThread(store, attempt)) return true;
  if (policy !== 'auto') return false;
  return listReservations(store, { project, owner: from, active: true }).some((own) =>
    reservationsOver(store, project, own).some(({ reservation }) => reservation.owner === to.id),
  );
}

/** Both must be in it already, or anyone could get through by opening a thread with a third agent. */
function shareThread(store: CoordinationStore, { from, to, threadId }: ContactAttempt): boolean {
  const sql = `SELECT 1 FROM messages JOIN deliveries ON message = cursor
    WHERE thread_id = ? AND messages.project = ? AND ? IN (sender, agent)`;
  return (
    threadId !== '' && [from, to.id].every((negotiator) => store.get(sql, threadId, to.project, negotiator))
  );
}
