import { z } from 'zod';
import { nameOf } from '../../coordination/identity/agents';
import { describeConflict, describeDuration, type Conflict } from '../../coordination/reservations/conflicts';
import type { Reservation, ReservationType } from '../../coordination/reservations/records';
import type { CoordinationStore } from '../../coordination/store';

const UNIT_SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };
const PART = /(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)/gi;

/** Seconds, from a number or from text such as `90`, `10m` or `1h30m`. */
export const Duration = z.union([z.string(), z.number()]).transform((given, context) => {
  const text = String(given).trim();
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  if (text === '' || text.length > 64 || text.replace(PART, '').trim() !== '') {
    context.addIssue({ code: 'custom', message: 'must be a length of time, such as 90s, 10m or 1h30m' });
  }
  return [...text.slice(0, 64).matchAll(PART)].reduce(
    (sum, [, count, unit = '']) => sum + Number(count) * (UNIT_SECONDS[unit.toLowerCase()] ?? 0),
    0,
  );
});

/** Times are Unix seconds. */
export interface ReservationJson {
  id: string;
  type: ReservationType;
  owner: string;
  owner_name: string;
  scope: string;
  pattern: string;
  exclusive: boolean;
  reason: string;
  ttl_seconds: number;
  created_at: number;
  expires_at: number | null;
  released_at: number | null;
}

export interface ConflictJson {
  blocker_id: string;
  blocker_owner: string;
  blocker_name: string;
  blocker_pattern: string;
  blocker_reason: string;
  blocker_seconds_left: number | null;
  blocker_active: boolean;
  blocker_waiting: boolean;
  example_path: string;
  message: string;
}

export function reservationJson(store: CoordinationStore, lock: Reservation): ReservationJson {
  const seconds = (ms: number): number => Math.floor(ms / 1000);
  return {
    id: String(lock.id),
    type: lock.type,
    owner: lock.owner,
    owner_name: nameOf(store, lock.project, lock.owner),
    scope: lock.scope,
    pattern: lock.pattern,
    exclusive: lock.exclusive,
    reason: lock.reason,
    ttl_seconds: lock.ttlSeconds,
    created_at: seconds(lock.createdAt),
    expires_at: lock.expiresAt === null ? null : seconds(lock.expiresAt),
    released_at: lock.releasedAt === null ? null : seconds(lock.releasedAt),
  };
}

export function conflictJson(conflict: Conflict): ConflictJson {
  return {
    blocker_id: conflict.id,
    blocker_owner: conflict.owner,
    blocker_name: conflict.name,
    blocker_pattern: conflict.pattern,
    blocker_reason: conflict.reason,
    blocker_seconds_left: conflict.secondsLeft,
    blocker_active: conflict.active,
    blocker_waiting: conflict.waiting,
    example_path: conflict.example,
    message: describeConflict(conflict),
  };
}

export function printReservation(lock: ReservationJson): string {
  const left = lock.expires_at === null ? null : lock.expires_at - Math.floor(Date.now() / 1000);
  let state = left === null ? 'no time limit' : `${describeDuration(left)} left`;
  if (left !== null && left < 0) state = 'expired';
  if (lock.released_at !== null) state = 'ended';
  const facts = [lock.owner_name, lock.exclusive ? 'exclusive' : 'shared', state].join(', ');
  return `${lock.id}  ${lock.pattern}  (${facts})  ${lock.reason}`.replace(/[\n\t]/g, ' ').trimEnd();
}
