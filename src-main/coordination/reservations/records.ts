import { MullionError } from '../../shared/errors';
import { recordEvent, type EventType } from '../events';
import { LIMITS, checkName } from '../limits';
import { anchorsOfGlob, anchorsOfName, type Anchors } from '../patterns/anchors';
import { normalizePattern, patternOfFile, type Pattern } from '../patterns/normalize';
import { commonPath } from '../patterns/overlap';
import type { Project } from '../scopes';
import type { CoordinationStore } from '../store';
import { probeOwner } from './processes';

export const RESERVATION_TYPES = ['file_reservation', 'write_set', 'named_lock'] as const;
export type ReservationType = (typeof RESERVATION_TYPES)[number];

/** Some files, or for a named lock just its name. */
export interface Target extends Pattern {
  type: ReservationType;
}

/** What someone holds, or waits for. */
export interface Claim extends Target {
  owner: string;
  exclusive: boolean;
  reason: string;
}

export interface Reservation extends Claim {
  id: number;
  project: number;
  /** The project, as the reserver spelled it. */
  scope: string;
  /** 0 with a null `expiresAt`: it lasts until it is released. */
  ttlSeconds: number;
  createdAt: number;
  renewedAt: number;
  expiresAt: number | null;
  releasedAt: number | null;
}

export interface ReservationFilter {
  project?: Project;
  owner?: string;
  type?: ReservationType;
  /** Only those neither released nor overdue. */
  active?: boolean;
}

type Row = Omit<Reservation, 'exclusive'> & { exclusive: number };

const SELECT = `SELECT id, project, scope, type, owner, pattern, glob, exclusive, reason, ttl_seconds AS ttlSeconds,
  created_at AS createdAt, renewed_at AS renewedAt, expires_at AS expiresAt, released_at AS releasedAt FROM locks`;
const BY_ID = `${SELECT} WHERE id = ?`;
const UNRELEASED = `${SELECT} INDEXED BY unreleased_locks`;
const INDEXES = { anchor: queriesOn('anchor'), tail: queriesOn('tail') };
const AFTER_ALL_ASCII = '\x7f';

export function targetOf(
  project: Project,
  pattern: string,
  { type = 'file_reservation', literal }: { type?: ReservationType; literal?: boolean } = {},
): Target {
  if (type !== 'named_lock') return { type, ...normalizePattern(pattern, project, literal) };
  const name = checkName('lock name', pattern);
  return { type, pattern: name, glob: name };
}

/** One file, by its path from the project's root as git or the disk gives it. */
export function targetOfFile(path: string): Target {
  return { type: 'file_reservation', ...patternOfFile(path) };
}

export function anchorsOf({ type, glob }: Target): Anchors {
  return type === 'named_lock' ? anchorsOfName(glob) : anchorsOfGlob(glob);
}

/** A path that both targets cover, or the name that two named locks share; otherwise null. */
export function overlapOf(project: Project, a: Target, b: Target): string | null {
  if (a.type !== 'named_lock' && b.type !== 'named_lock')
    return commonPath(a.glob, b.glob, project.foldsCase);
  return a.type === b.type && a.glob === b.glob ? a.glob : null;
}

/** As `overlapOf`, but only when the two cannot both be granted. */
export function conflictPathOf(project: Project, a: Claim, b: Claim): string | null {
  return a.owner !== b.owner && (a.exclusive || b.exclusive) ? overlapOf(project, a, b) : null;
}

export function isActive(reservation: Reservation, now: number): boolean {
  return reservation.releasedAt === null && (reservation.expiresAt === null || reservation.expiresAt > now);
}

/** Why a reservation that nobody released no longer counts, if it does not. */
export function expiryCauseOf(reservation: Reservation, now: number): 'ttl' | 'process-ended' | null {
  if (!isActive(reservation, now)) return 'ttl';
  return probeOwner(reservation.owner) === 'dead' ? 'process-ended' : null;
}

export function findReservation(store: CoordinationStore, id: string): Reservation | undefined {
  const row = /^\s*[1-9]\d{0,14}\s*$/.test(id) ? store.get<Row>(BY_ID, Number(id)) : undefined;
  return row && fromRow(row);
}

export function requireActiveReservation(store: CoordinationStore, id: string): Reservation {
  const reservation = findReservation(store, id);
  if (reservation && isActive(reservation, store.now())) return reservation;
  throw new MullionError('not-found', `There is no active reservation with the id "${id}".`);
}

/** Newest first. */
export function listReservations(
  store: CoordinationStore,
  { project, owner, type, active }: ReservationFilter,
): Reservation[] {
  const conditions = [
    project && 'project = :project',
    owner !== undefined && 'owner = :owner',
    type && 'type = :type',
    active && 'released_at IS NULL AND (expires_at IS NULL OR expires_at > :now)',
  ].filter(Boolean);
  const values = { project: project?.id ?? null, owner: owner ?? null, type: type ?? null, now: store.now() };
  // `+id` keeps SQLite from walking the whole history just because that is already in order.
  const sql = `${active ? UNRELEASED : SELECT} WHERE ${conditions.join(' AND ') || 'TRUE'} ORDER BY +id DESC`;
  return store.all<Row>(sql, values).map(fromRow);
}

export function unreleasedReservations(store: CoordinationStore): Reservation[] {
  return store.all<Row>(`${UNRELEASED} WHERE released_at IS NULL`).map(fromRow);
}

/** The unreleased reservations that could overlap, oldest first: a few steps in an index, however many there are. */
export function reservationsNear(
  store: CoordinationStore,
  project: Project,
  anchors: Anchors,
): Reservation[] {
  const rows: Row[] = [];
  for (const { column, text: anchor } of anchors.searches) {
    const { atOrBefore, between } = INDEXES[column];
    const last = anchor + AFTER_ALL_ASCII;
    // Walk back through the index. After the anchors that start with ours come those that ours starts with.
    for (let bound = last; bound !== '';) {
      const found = store.value<string>(atOrBefore, project.id, bound) ?? '';
      const shared = anchor.slice(0, sharedLength(anchor, found));
      if (shared === '' || (shared !== anchor && shared !== found)) {
        bound = shared;
        continue;
      }
      const range = { from: shared, to: shared === anchor ? last : shared };
      for (const row of store.all<Row>(between, { project: project.id, tail: anchors.tail, ...range }))
        rows.push(row);
      bound = shared.slice(0, -1);
    }
  }
  return rows.sort((a, b) => a.id - b.id).map(fromRow);
}

/** The reservations in force that overlap a target, each with a path that shows it. */
export function reservationsOver(
  store: CoordinationStore,
  project: Project,
  target: Target,
): { reservation: Reservation; example: string }[] {
  const near = store.read(() => reservationsNear(store, project, anchorsOf(target)));
  return near.flatMap((reservation) => {
    const example = expiryCauseOf(reservation, store.now()) ? null : overlapOf(project, target, reservation);
    return example === null ? [] : [{ reservation, example }];
  });
}

export function recordReservationEvent(
  store: CoordinationStore,
  type: EventType,
  reservation: Reservation,
  details?: object,
): void {
  const { id, owner, pattern, exclusive, reason } = reservation;
  recordEvent(store, type, reservation.project, {
    lock_id: String(id),
    owner,
    pattern,
    exclusive,
    reason,
    ...details,
  });
}

export function checkTtl(ttlSeconds: number): number {
  if (Number.isInteger(ttlSeconds) && ttlSeconds >= 0 && ttlSeconds <= LIMITS.ttlSeconds) return ttlSeconds;
  throw new MullionError(
    'usage',
    `The TTL must be a whole number of seconds from 0 to ${LIMITS.ttlSeconds}.`,
  );
}

export function expiryAfter(ttlSeconds: number, now: number): number | null {
  return ttlSeconds === 0 ? null : now + ttlSeconds * 1000;
}

function queriesOn(column: string): { atOrBefore: string; between: string } {
  return {
    // Without the `+`, SQLite plans the ordering by the bound value, and so compiles this again on every run.
    atOrBefore: `SELECT ${column} FROM locks
      WHERE project = +? AND released_at IS NULL AND ${column} <= ? ORDER BY ${column} DESC LIMIT 1`,
    between: `${SELECT} WHERE project = :project AND released_at IS NULL AND ${column} BETWEEN :from AND :to
      AND (instr(tail, :tail) = 1 OR instr(:tail, tail) = 1)`,
  };
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length += 1;
  return length;
}

function fromRow(row: Row): Reservation {
  return { ...row, exclusive: row.exclusive === 1 };
}
