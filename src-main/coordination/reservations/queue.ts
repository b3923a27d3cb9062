import { MullionError } from '../../shared/errors';
import { recordEvent } from '../events';
import { LIMITS } from '../limits';
import type { Project } from '../scopes';
import type { CoordinationStore } from '../store';
import { conflictPathOf, reservationsOver, type Claim } from './records';
import { probeOwner, thisProcess } from './processes';

/** A queued claim. Later claims that conflict with it rank behind it, whether or not they wait. */
export interface Waiter extends Claim {
  id: number;
  process: string;
  since: number;
  /** A waiter must keep renewing its place, so a suspended process cannot block the queue. */
  leaseEndsAt: number;
}

/** For each owner, the owners that it waits for. */
type WaitGraph = Map<string, Set<string>>;

const LEASE_MS = 15_000;

export function waitersIn(store: CoordinationStore, project: Project): Waiter[] {
  // Fast path: this runs for every reserve, and the queue is nearly always empty.
  if (!store.value('SELECT 1 FROM waiters')) return [];
  const rows = store.all<Omit<Waiter, 'exclusive'> & { exclusive: number }>(
    `SELECT id, type, owner, pattern, glob, exclusive, reason, process, since, lease_ends_at AS leaseEndsAt
     FROM waiters WHERE project = ? AND lease_ends_at > ? ORDER BY id`,
    project.id,
    store.now(),
  );
  return rows
    .filter((row) => probeOwner(row.process) !== 'dead')
    .map((row) => ({ ...row, exclusive: row.exclusive === 1 }));
}

/** Joins the queue, or keeps the place that `ticket` has in it. Returns the ticket. */
export function enqueue(store: CoordinationStore, project: Project, claim: Claim, ticket?: number): number {
  const now = store.now();
  const line = waitersIn(store, project);
  const place = line.find((waiter) => waiter.id === ticket);
  if (place) {
    if (place.leaseEndsAt - now < LEASE_MS * (2 / 3)) {
      store.run('UPDATE waiters SET lease_ends_at = ? WHERE id = ?', now + LEASE_MS, place.id);
    }
    return place.id;
  }
  if (line.length >= LIMITS.waitersPerProject) {
    throw new MullionError('too-many', `At most ${LIMITS.waitersPerProject} may wait in one project.`);
  }
  dropAbandonedWaiters(store);
  const { type, owner, pattern, glob, exclusive, reason } = claim;
  recordEvent(store, 'coordination.waiting', project.id, { owner, pattern, exclusive, reason });
  return store.insert(
    `INSERT INTO waiters (project, type, owner, pattern, glob, exclusive, reason, process, since, lease_ends_at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[
      project.id,
      type,
      owner,
      pattern,
      glob,
      Number(exclusive),
      reason,
      thisProcess(),
      now,
      now + LEASE_MS,
    ],
  );
}

export function dequeue(store: CoordinationStore, ticket: number): void {
  store.run('DELETE FROM waiters WHERE id = ?', ticket);
}

export function dropAbandonedWaiters(store: CoordinationStore): void {
  store.run('DELETE FROM waiters WHERE lease_ends_at <= ?', store.now());
}

/** The owners whose reservations keep a claim from being granted. */
export function holdersBlocking(store: CoordinationStore, project: Project, claim: Claim): string[] {
  const clashing = reservationsOver(store, project, claim).filter(
    ({ reservation }) => reservation.owner !== claim.owner && (reservation.exclusive || claim.exclusive),
  );
  return [...new Set(clashing.map(({ reservation }) => reservation.owner))];
}

/**
 * The waiters that a claim must let go first. It may pass one that is itself waiting for the claim's owner:
 * that one cannot be served until the owner has finished, so yielding to it would stall both.
 */
export function waitersAhead(
  store: CoordinationStore,
  project: Project,
  claim: Claim,
  ticket = Infinity,
): Waiter[] {
  const line = waitersIn(store, project);
  const earlier = line.filter((waiter) => waiter.id < ticket);
  if (earlier.every((waiter) => conflictPathOf(project, claim, waiter) === null)) return [];

  const graph = graphOfHolds(store, project, line);
  const ahead = (one: Claim, among: Waiter[]): Waiter[] =>
    among.filter(
      (waiter) => conflictPathOf(project, one, waiter) !== null && !route(graph, waiter.owner, one.owner),
    );
  for (const [place, waiter] of earlier.entries()) {
    for (const { owner } of ahead(waiter, earlier.slice(0, place))) graph.get(waiter.owner)?.add(owner);
  }
  return ahead(claim, earlier);
}

/** The cycle of owners, from the claim's own back to it, who would each wait for the next for ever. */
export function deadlockOf(store: CoordinationStore, project: Project, claim: Claim): string[] | undefined {
  const graph = graphOfHolds(store, project, waitersIn(store, project));
  for (const holder of holdersBlocking(store, project, claim)) {
    const back = route(graph, holder, claim.owner);
    if (back) return [claim.owner, ...back];
  }
  return undefined;
}

function graphOfHolds(store: CoordinationStore, project: Project, line: Waiter[]): WaitGraph {
  const graph: WaitGraph = new Map();
  for (const waiter of line) {
    graph.set(
      waiter.owner,
      new Set([...(graph.get(waiter.owner) ?? []), ...holdersBlocking(store, project, waiter)]),
    );
  }
  return graph;
}

function route(graph: WaitGraph, from: string, to: string, seen = new Set<string>()): string[] | undefined {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  for (const next of graph.get(from) ?? []) {
    const rest = route(graph, next, to, seen);
    if (rest) return [from, ...rest];
  }
  return undefined;
}
