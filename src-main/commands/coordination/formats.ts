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

export function reservationJson(store: CoordinationStore, reservation: Reservation): ReservationJson {
  const seconds = (ms: number): number => Math.floor(ms / 1000);
  return {
    id: String(reservation.id),
    type: reservation.type,
    owner: reservation.owner,
    owner_name: nameOf(store, reservation.project, reservation.owner),
    scope: reservation.scope,
    pattern: reservation.pattern,
    exclusive: reservation.exclusive,
    reason: reservation.reason,
    ttl_seconds: reservation.ttlSeconds,
    created_at: seconds(reservation.createdAt),
    expires_at: reservation.expiresAt === null ? null : seconds(reservation.expiresAt),
    released_at: reservation.releasedAt === null ? null : seconds(reservation.releasedAt),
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

export function printReservation(reservation: ReservationJson): string {
  const left =
    reservation.expires_at === null ? null : reservation.expires_at - Math.floor(Date.now() / 1000);
  let state = left === null ? 'no time limit' : `${describeDuration(left)} left`;
  if (left !== null && left < 0) state = 'expired';
  if (reservation.released_at !== null) state = 'ended';
  const facts = [reservation.owner_name, reservation.exclusive ? 'exclusive' : 'shared', state].join(', ');
  return `${reservation.id}  ${reservation.pattern}  (${facts})  ${reservation.reason}`
    .replace(/[\n\t]/g, ' ')
    .trimEnd();
}
