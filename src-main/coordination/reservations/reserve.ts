import { MullionError } from '../../shared/errors';
import { recordEvent } from '../events';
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
import { endReservation, sweep } from './release';

export const DEFAULT_TTL_SECONDS = 15 * 60;
/** The reason on a hold that an edit took by itself. Existing clients' hooks send the same words. */
export const EDITING_REASON = 'auto-reserve: editing';

export interface ReserveRequest {
  owner: string;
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

export type ReserveResult = { lock: Reservation } | Refusal;

type Wanted = Claim & Pick<Reservation, 'ttlSeconds' | 'scope'>;

/** Counting every hold costs as much as many reserves, so it is done once in this many. */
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

/** As `reserve`, but stands in line until the claim is granted, the time is up, or waiting would deadlock. */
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

  const takeTurn = (): ReserveResult | number => {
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
      const turn = await retryWhileBusy(() => store.write(takeTurn));
      if (typeof turn !== 'number') return turn;
      ticket = turn;
      await store.changed(store.version(), signal, Math.min(RECHECK_MS, deadline - performance.now()));
    }
  } catch (error) {
    store.writeUnlessBusy(() => dequeue(store, ticket ?? 0));
    throw error;
  }
}

/** Makes an active lock last `ttlSeconds` from now, or with `add` that much longer than it would have. */
export function renewReservation(
  store: CoordinationStore,
  id: string,
  { ttlSeconds, add = false }: { ttlSeconds?: number; add?: boolean },
): Reservation {
  return store.write(() => {
    const lock = requireActiveReservation(store, id);
    const seconds = checkTtl(ttlSeconds ?? lock.ttlSeconds);
    if (!add) return renew(store, lock, seconds, lock.reason);
    if (lock.expiresAt === null) return lock;
    return renew(
      store,
      lock,
      checkTtl(Math.ceil((lock.expiresAt - store.now()) / 1000) + seconds),
      lock.reason,
    );
  });
}

function wantedBy(project: Project, request: ReserveRequest): Wanted {
  const given = request.pattern;
  const { type, pattern, glob } = typeof given === 'string' ? targetOf(project, given, request) : given;
  return {
    type,
    pattern,
    glob,
    owner: checkName('owner', request.owner),
    exclusive: request.exclusive ?? true,
    reason: checkLength('reason', request.reason ?? '', LIMITS.reasonLength),
    ttlSeconds: checkTtl(request.ttlSeconds ?? DEFAULT_TTL_SECONDS),
    scope: request.scope ?? project.name,
  };
}

function attempt(store: CoordinationStore, project: Project, wanted: Wanted, ticket?: number): ReserveResult {
  const anchors = anchorsOf(wanted);
  const near = reservationsNear(store, project, anchors).filter((lock) => {
    const cause = expiryCauseOf(lock, store.now());
    if (cause) endReservation(store, lock, 'expired', { cause });
    return !cause;
  });

  const own = near.find((lock) => isSameHold(project, lock, wanted));
  if (own?.exclusive === wanted.exclusive) return { lock: renewFor(store, own, wanted) };

  const givesWay = own?.exclusive === true;
  const blockers = givesWay ? [] : [...near, ...waitersAhead(store, project, wanted, ticket)];
  const [conflict, ...more] = blockers.flatMap((blocker) => {
    const example = conflictPathOf(project, wanted, blocker);
    return example === null ? [] : [conflictWith(store, project, blocker, example)];
  });
  if (conflict) return { conflicts: [conflict, ...more] };

  if (own) endReservation(store, own, 'released', { cause: 'replaced' });
  return { lock: insert(store, project, wanted, anchors) };
}

function isSameHold(project: Project, lock: Reservation, wanted: Wanted): boolean {
  if (lock.owner !== wanted.owner || lock.type !== wanted.type) return false;
  if (lock.glob === wanted.glob) return true;
  if (lock.type === 'named_lock') return false;
  if (project.foldsCase && foldCase(lock.glob) === foldCase(wanted.glob)) return true;
  // `app/[id].tsx` was reserved before the file existed, and now that it does, the same words mean only it.
  const narrowed = lock.pattern === wanted.pattern && isPlain(wanted.glob);
  return narrowed && lock.exclusive === wanted.exclusive && overlapOf(project, lock, wanted) !== null;
}

/** An edit keeps a hold alive, but never shortens it or overwrites the reason that its owner gave. */
function renewFor(store: CoordinationStore, lock: Reservation, wanted: Wanted): Reservation {
  if (wanted.reason !== EDITING_REASON)
    return renew(store, lock, wanted.ttlSeconds, wanted.reason || lock.reason);
  const outlasts = (lock.expiresAt ?? Infinity) >= (expiryAfter(wanted.ttlSeconds, store.now()) ?? Infinity);
  return outlasts ? lock : renew(store, lock, wanted.ttlSeconds, lock.reason);
}

function renew(store: CoordinationStore, lock: Reservation, ttlSeconds: number, reason: string): Reservation {
  const renewedAt = store.now();
  const renewed = { ...lock, ttlSeconds, reason, renewedAt, expiresAt: expiryAfter(ttlSeconds, renewedAt) };
  store.run(
    'UPDATE locks SET ttl_seconds = ?, reason = ?, renewed_at = ?, expires_at = ? WHERE id = ?',
    ...[ttlSeconds, reason, renewedAt, renewed.expiresAt, lock.id],
  );
  recordReservationEvent(store, 'coordination.renewed', renewed);
  return renewed;
}

function insert(
  store: CoordinationStore,
  project: Project,
  wanted: Wanted,
  { anchor, tail }: Anchors,
): Reservation {
  const { scope, type, owner, pattern, glob, exclusive, reason, ttlSeconds } = wanted;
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
  // Spelled out, as V8 is slow at a spread between other fields.
  const lock = {
    id,
    project: project.id,
    scope,
    type,
    owner,
    pattern,
    glob,
    exclusive,
    reason,
    ttlSeconds,
    createdAt: now,
    renewedAt: now,
    expiresAt,
    releasedAt: null,
  };
  recordReservationEvent(store, 'coordination.acquired', lock);
  return lock;
}

function checkRoom(store: CoordinationStore): void {
  const count = store.value<number>(
    'SELECT count(*) FROM locks INDEXED BY unreleased_locks WHERE released_at IS NULL',
  );
  if ((count ?? 0) <= LIMITS.holds || (count ?? 0) - sweep(store).length <= LIMITS.holds) return;
  throw new MullionError(
    'too-many',
    `There may be at most ${LIMITS.holds} holds at once. Release some first.`,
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
