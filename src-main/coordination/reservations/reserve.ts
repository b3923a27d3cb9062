import { MullionError } from '../../shared/errors';
import { checkActsAs, mayChange, notOwnerError, type Actor } from '../actor';
import { recordEvent } from '../events';
import { checkoutsOfOwner, recordCheckout } from '../identity/checkouts';
import { LIMITS, checkLength, checkName } from '../limits';
import type { Anchors } from '../patterns/anchors';
import { foldCase } from '../patterns/overlap';
import { isPlain } from '../patterns/syntax';
import type { Project } from '../scopes';
import { retryWhileBusy, type CoordinationStore } from '../store';
import { conflictWith, type Conflict } from './conflicts';
import {
  anchorsOf,
  checkTtl,
  conflictPathOf,
  expiryAfter,
  expiryCauseOf,
  reservationsNear,
  overlapOf,
} from './records';
import { recordReservationEvent, requireActiveReservation, targetOf } from './records';
import type { Claim, Reservation, ReservationType, Target } from './records';
import { deadlockOf, dequeue, enqueue, waitersAhead } from './queue';
import { endReservation, sweep } from './end';

export const DEFAULT_TTL_SECONDS = 15 * 60;
/** The reason on a reservation that an edit took by itself. interlock's hooks send the same words. */
export const EDITING_REASON = 'auto-reserve: editing';

export interface ReserveRequest {
  owner: string;
  /** Who is asking, if that may not be the owner. */
  actor?: Actor;
  /** As it was typed, or a target that has been read already. */
  pattern: string | Target;
  type?: ReservationType;
  /** The pattern is one file's exact path, whatever characters it has. */
  literal?: boolean;
  exclusive?: boolean;
  reason?: string;
  ttlSeconds?: number;
  /** The project as the caller spelled it. */
  scope?: string;
}

export interface Refusal {
  conflicts: [Conflict, ...Conflict[]];
  /** Set when a wait was refused: the owners who would each have waited for the next. */
  deadlock?: string[];
}

export type ReserveResult = { reservation: Reservation } | Refusal;

type Wanted = Claim & Pick<Reservation, 'ttlSeconds' | 'scope'> & { actor: Actor };

/** Counting every reservation costs as much as many reserves, so it is done once in this many. */
const COUNT_EVERY = 1000;
/** A TTL runs out, and a process ends, without a write that would wake a waiter. */
const RECHECK_MS = 250;

/** Grants, renews or refuses, in one transaction. */
export function reserve(store: CoordinationStore, project: Project, request: ReserveRequest): ReserveResult {
  const wanted = wantedBy(project, request);
  return store.write(() => {
    const outcome = attempt(store, project, wanted);
    if ('conflicts' in outcome) recordRefusal(store, project, wanted, outcome);
    return outcome;
  });
}

/** As `reserve`, but queues until the claim is granted, the time is up, or waiting would deadlock. */
export async function reserveWhenFree(
  store: CoordinationStore,
  project: Project,
  request: ReserveRequest,
  waitSeconds: number,
  signal: AbortSignal,
): Promise<ReserveResult> {
  const wanted = wantedBy(project, request);
  const deadline = performance.now() + waitSeconds * 1000;
  let ticket: number | undefined;

  const tryOnce = (): ReserveResult | number => {
    if (signal.aborted) throw new MullionError('cancelled', 'The wait was cancelled.');
    const outcome = attempt(store, project, wanted, ticket);
    if ('conflicts' in outcome) {
      if (performance.now() < deadline) {
        outcome.deadlock = deadlockOf(store, project, wanted);
        if (!outcome.deadlock) return enqueue(store, project, wanted, ticket);
      }
      recordRefusal(store, project, wanted, outcome);
    }
    if (ticket !== undefined) dequeue(store, ticket);
    return outcome;
  };

  try {
    for (;;) {
      const turn = await retryWhileBusy(() => store.write(tryOnce));
      if (typeof turn !== 'number') return turn;
      ticket = turn;
      await store.changed(store.version(), signal, Math.min(RECHECK_MS, deadline - performance.now()));
    }
  } catch (error) {
    store.writeUnlessBusy(() => dequeue(store, ticket ?? 0));
    throw error;
  }
}

/** Makes an active reservation last `ttlSeconds` from now, or with `add` that much longer than it would have. */
export function renewReservation(
  store: CoordinationStore,
  actor: Actor,
  id: string,
  { ttlSeconds, add = false }: { ttlSeconds?: number; add?: boolean },
): Reservation {
  return store.write(() => {
    const reservation = requireActiveReservation(store, id);
    if (!mayChange(store, actor, reservation)) throw notOwnerError(store, reservation);
    const seconds = checkTtl(ttlSeconds ?? reservation.ttlSeconds);
    if (!add) return renew(store, actor, reservation, seconds);
    if (reservation.expiresAt === null) return reservation;
    return renew(
      store,
      actor,
      reservation,
      checkTtl(Math.ceil((reservation.expiresAt - store.now()) / 1000) + seconds),
    );
  });
}

function wantedBy(project: Project, request: ReserveRequest): Wanted {
  const given = request.pattern;
  const { type, pattern, glob } = typeof given === 'string' ? targetOf(project, given, request) : given;
  const owner = checkName('owner', request.owner);
  return {
    type,
    pattern,
    glob,
    owner,
    actor: request.actor ?? { role: 'agent', id: owner },
    exclusive: request.exclusive ?? true,
    reason: checkLength('reason', request.reason ?? '', LIMITS.reasonLength),
    ttlSeconds: checkTtl(request.ttlSeconds ?? DEFAULT_TTL_SECONDS),
    scope: request.scope ?? project.name,
  };
}

function attempt(store: CoordinationStore, project: Project, wanted: Wanted, ticket?: number): ReserveResult {
  const anchors = anchorsOf(wanted);
  const near = reservationsNear(store, project, anchors).filter((reservation) => {
    const cause = expiryCauseOf(reservation, store.now());
    if (cause) endReservation(store, reservation, 'expired', { cause });
    return !cause;
  });

  const own = near.find((reservation) => isSameReservation(project, reservation, wanted));
  checkActsAs(store, project, wanted.actor, wanted.owner, own ? [own] : []);
  if (own?.exclusive === wanted.exclusive) return { reservation: renewFor(store, own, wanted) };

  const isDowngrade = own?.exclusive === true;
  const blockers = isDowngrade ? [] : [...near, ...waitersAhead(store, project, wanted, ticket)];
  const [conflict, ...more] = blockers.flatMap((blocker) => {
    const example = conflictPathOf(project, wanted, blocker);
    return example === null ? [] : [conflictWith(store, project, blocker, example)];
  });
  if (conflict) return { conflicts: [conflict, ...more] };

  recordOwnersCheckout(store, project, wanted);
  if (own) endReservation(store, own, 'released', { cause: 'replaced' });
  return { reservation: insert(store, project, wanted, anchors) };
}

/** Someone who reserves for an owner that is known to work elsewhere does not move it. */
function recordOwnersCheckout(store: CoordinationStore, project: Project, { actor, owner }: Wanted): void {
  if (project.checkout && (actor.id === owner || checkoutsOfOwner(store, project, owner).length === 0))
    recordCheckout(store, project, owner, project.checkout);
}

function isSameReservation(project: Project, reservation: Reservation, wanted: Wanted): boolean {
  if (reservation.owner !== wanted.owner || reservation.type !== wanted.type) return false;
  if (reservation.glob === wanted.glob) return true;
  if (reservation.type === 'named_lock') return false;
  if (project.foldsCase && foldCase(reservation.glob) === foldCase(wanted.glob)) return true;
  // `app/[id].tsx` was reserved before the file existed, and now that it does, the same words mean only it.
  const narrowed = reservation.pattern === wanted.pattern && isPlain(wanted.glob);
  return (
    narrowed && reservation.exclusive === wanted.exclusive && overlapOf(project, reservation, wanted) !== null
  );
}

/** An edit keeps a reservation alive, but never shortens it or overwrites the reason that its owner gave. */
function renewFor(store: CoordinationStore, reservation: Reservation, wanted: Wanted): Reservation {
  if (wanted.reason !== EDITING_REASON)
    return renew(store, wanted.actor, reservation, wanted.ttlSeconds, wanted.reason || reservation.reason);
  const outlasts =
    (reservation.expiresAt ?? Infinity) >= (expiryAfter(wanted.ttlSeconds, store.now()) ?? Infinity);
  return outlasts ? reservation : renew(store, wanted.actor, reservation, wanted.ttlSeconds);
}

function renew(
  store: CoordinationStore,
  actor: Actor,
  reservation: Reservation,
  ttlSeconds: number,
  reason = reservation.reason,
): Reservation {
  const renewedAt = store.now();
  const renewed = {
    ...reservation,
    ttlSeconds,
    reason,
    renewedAt,
    expiresAt: expiryAfter(ttlSeconds, renewedAt),
  };
  store.run(
    'UPDATE locks SET ttl_seconds = ?, reason = ?, renewed_at = ?, expires_at = ? WHERE id = ?',
    ...[ttlSeconds, reason, renewedAt, renewed.expiresAt, reservation.id],
  );
  recordReservationEvent(store, 'coordination.renewed', renewed, { by: actor.id });
  return renewed;
}

function insert(
  store: CoordinationStore,
  project: Project,
  wanted: Wanted,
  { anchor, tail }: Anchors,
): Reservation {
  const { actor, ...claim } = wanted;
  const { scope, type, owner, pattern, glob, exclusive, reason, ttlSeconds } = claim;
  const now = store.now();
  const expiresAt = expiryAfter(ttlSeconds, now);
  const id = store.insert(
    `INSERT INTO locks (project, scope, type, owner, pattern, glob, anchor, tail, exclusive, reason,
       ttl_seconds, created_at, renewed_at, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[project.id, scope, type, owner, pattern, glob, anchor, tail, Number(exclusive), reason, ttlSeconds],
    ...[now, now, expiresAt],
  );
  // A refusal rolls the id back, so every later reserve is counted too, until there is room again.
  if (id % COUNT_EVERY === 0) checkRoom(store);
  const reservation = {
    ...claim,
    id,
    project: project.id,
    createdAt: now,
    renewedAt: now,
    expiresAt,
    releasedAt: null,
  };
  recordReservationEvent(store, 'coordination.acquired', reservation, { by: actor.id });
  return reservation;
}

function checkRoom(store: CoordinationStore): void {
  const count = store.value<number>(
    'SELECT count(*) FROM locks INDEXED BY unreleased_locks WHERE released_at IS NULL',
  );
  if ((count ?? 0) <= LIMITS.reservations || (count ?? 0) - sweep(store).length <= LIMITS.reservations)
    return;
  throw new MullionError(
    'too-many',
    `There may be at most ${LIMITS.reservations} reservations at once. Release some first.`,
  );
}

function recordRefusal(
  store: CoordinationStore,
  project: Project,
  wanted: Wanted,
  { conflicts: [first], deadlock }: Refusal,
): void {
  recordEvent(store, 'coordination.conflict', project.id, {
    owner: wanted.owner,
    pattern: wanted.pattern,
    reason: wanted.reason,
    blocker_id: first.id,
    blocker_owner: first.owner,
    blocker_pattern: first.pattern,
    example_path: first.example,
    deadlock,
  });
}
