import { ACTIVE_MS, findAgent, nameOf } from '../identity/agents';
import type { Project } from '../scopes';
import type { CoordinationStore } from '../store';
import type { Reservation } from './records';
import { probeOwner } from './processes';
import type { Waiter } from './queue';

/** What blocks a request, with the details that the requester needs. */
export interface Conflict {
  /** The reservation's id, or `waiting-N` for a waiter who is ahead in the queue. */
  id: string;
  owner: string;
  name: string;
  pattern: string;
  reason: string;
  exclusive: boolean;
  waiting: boolean;
  expiresAt: number | null;
  secondsLeft: number | null;
  /** Whether the holder has been active in the last five minutes. */
  active: boolean;
  /** A path that both patterns match. */
  example: string;
}

export function conflictWith(
  store: CoordinationStore,
  project: Project,
  blocker: Reservation | Waiter,
  example: string,
): Conflict {
  const { owner, pattern, reason, exclusive } = blocker;
  const waiting = 'since' in blocker;
  const expiresAt = waiting ? blocker.leaseEndsAt : blocker.expiresAt;
  return {
    id: waiting ? `waiting-${blocker.id}` : String(blocker.id),
    owner,
    name: nameOf(store, project.id, owner),
    pattern,
    reason,
    exclusive,
    waiting,
    expiresAt,
    secondsLeft: expiresAt === null ? null : Math.ceil((expiresAt - store.now()) / 1000),
    active: waiting || holderIsActive(store, blocker),
    example,
  };
}

export function holderIsActive(
  store: CoordinationStore,
  { project, owner, renewedAt }: Reservation,
): boolean {
  const lastActivity = Math.max(renewedAt, findAgent(store, project, owner)?.lastSeen ?? 0);
  return store.now() - lastActivity <= ACTIVE_MS || probeOwner(owner) === 'running';
}

export function describeConflict(conflict: Omit<Conflict, 'id' | 'owner' | 'expiresAt'>): string {
  const { name, pattern, reason, example, secondsLeft } = conflict;
  const why = reason === '' ? '' : ` for ${JSON.stringify(reason)}`;
  if (conflict.waiting) return `${example} is queued for ${name}, who is waiting for ${pattern}${why}.`;
  const facts = [
    `${conflict.exclusive ? 'exclusive' : 'shared'} reservation of ${pattern}`,
    secondsLeft === null ? 'no time limit' : `${describeDuration(secondsLeft)} left`,
    conflict.active ? 'still active' : 'not seen lately',
  ];
  return `${example} is held by ${name}${why} (${facts.join(', ')}).`;
}

export function describeDuration(seconds: number): string {
  if (seconds < 90) return `${seconds} s`;
  return seconds < 90 * 60 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}
