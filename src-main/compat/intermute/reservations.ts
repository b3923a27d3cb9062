import { z } from 'zod';
import { nameOf } from '../../coordination/identity/agents';
import {
  isActive,
  listReservations,
  requireActiveReservation,
  type Reservation,
} from '../../coordination/reservations/records';
import { releaseReservation } from '../../coordination/reservations/release';
import { EDITING_REASON, reserve } from '../../coordination/reservations/reserve';
import { LIMITS } from '../../coordination/limits';
import { forcibleRequests } from '../../coordination/mail/negotiation';
import { projectById } from '../../coordination/scopes';
import { wireConflict, wireConflictsOver, wireReservation, wireTtlSeconds } from '../../coordination/wire';
import { MullionError } from '../../shared/errors';
import { Filled, Text, optional, route, type Api, type Call } from './call';

const DEFAULT_TTL_MINUTES = 30;

export function addReservationRoutes(api: Api): void {
  api.post('/api/reservations', route(create));
  api.get('/api/reservations', route(list));
  api.get('/api/reservations/check', route(check));
  api.delete('/api/reservations/:id', route(release));
}

function create(call: Call): object {
  const body = call.body({
    agent_id: Filled,
    project: Text,
    path_pattern: Filled,
    exclusive: optional(z.boolean()),
    literal: optional(z.boolean()),
    reason: Text,
    ttl_minutes: optional(z.number().min(0)),
  });
  return call.writeIn(body.project, body.agent_id, (project) => {
    const outcome = reserve(call.store, project, {
      owner: call.actor(project, body.agent_id),
      pattern: body.path_pattern,
      // Existing edit hooks send a file's path with nothing escaped.
      literal: body.literal ?? body.reason === EDITING_REASON,
      exclusive: body.exclusive ?? false,
      reason: body.reason,
      ttlSeconds: wireTtlSeconds(body.ttl_minutes || DEFAULT_TTL_MINUTES),
    });
    if ('lock' in outcome)
      return wireReservation(outcome.lock, body.project || project.name, call.store.now());
    return Response.json(
      { error: 'reservation_conflict', conflicts: outcome.conflicts.map(wireConflict) },
      { status: 409 },
    );
  });
}

/** By agent it spans projects and includes past holds, as existing clients expect. */
function list(call: Call): object {
  const { project: named, agent } = call.query({ project: Text, agent: Text });
  const now = call.store.now();
  const locks = agent
    ? listReservations(call.store, { project: call.projectIfAny(undefined), owner: agent })
    : listReservations(call.store, { project: call.project(named), active: true });
  const scopeOf = (lock: Reservation): string =>
    (!agent && named) || projectById(call.store, lock.project).name;
  return {
    reservations: locks
      .filter((lock, index) => lock.type !== 'named_lock' && (index < LIMITS.pageSize || isActive(lock, now)))
      .map((lock) => wireReservation(lock, scopeOf(lock), now)),
  };
}

function check(call: Call): object {
  const { project, pattern, exclusive } = call.query({ project: Text, pattern: Filled, exclusive: Text });
  return {
    conflicts: wireConflictsOver(
      call.store,
      call.project(project),
      pattern,
      exclusive?.toLowerCase() !== 'false',
    ),
  };
}

function release(call: Call): void {
  const { store } = call;
  store.write(() => {
    const lock = requireActiveReservation(store, call.param('id'));
    const project = projectById(store, lock.project);
    call.checkAccessTo(project.name);
    // The holder may have registered since, and its name would then stand for a new id.
    const callerId =
      call.callerId === lock.owner ? lock.owner : call.callerId && call.actor(project, call.callerId);
    const forced = callerId !== undefined && callerId !== lock.owner;
    const mayForce = (id: string): boolean =>
      forcibleRequests({ store, project, me: { id, name: nameOf(store, project.id, id) } }).some(
        ({ locks }) => locks.some((forcible) => forcible.id === lock.id),
      );
    if (callerId === undefined ? !call.access.local : forced && !mayForce(callerId)) {
      throw new MullionError('forbidden', 'Only its holder may release this. Name the holder in X-Agent-ID.');
    }
    releaseReservation(store, String(lock.id), {
      by: callerId ?? 'unnamed local caller',
      cause: forced ? 'forced' : undefined,
    });
  });
}
