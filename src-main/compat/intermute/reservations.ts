import { z } from 'zod';
import {
  isActive,
  listReservations,
  requireActiveReservation,
  type Reservation,
} from '../../coordination/reservations/records';
import { releaseById } from '../../coordination/reservations/release';
import { EDITING_REASON, reserve } from '../../coordination/reservations/reserve';
import { LIMITS } from '../../coordination/limits';
import { exactScope, projectById } from '../../coordination/scopes';
import { wireConflict, wireConflictsOver, wireReservation, wireTtlSeconds } from '../../coordination/wire';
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
    const owner = call.agentId(project, body.agent_id);
    const outcome = reserve(call.store, project, {
      owner,
      // One client may speak for several agents, in a pane too.
      actor: { role: 'agent', id: call.http.var.paneAgent ?? owner },
      pattern: body.path_pattern,
      // interlock's edit hooks send a file's path with nothing escaped.
      literal: body.literal ?? body.reason === EDITING_REASON,
      exclusive: body.exclusive ?? false,
      reason: body.reason,
      ttlSeconds: wireTtlSeconds(body.ttl_minutes || DEFAULT_TTL_MINUTES),
    });
    if ('reservation' in outcome)
      return wireReservation(outcome.reservation, body.project || project.name, call.store.now());
    return Response.json(
      { error: 'reservation_conflict', conflicts: outcome.conflicts.map(wireConflict) },
      { status: 409 },
    );
  });
}

/** By agent it spans projects and includes past reservations, as intermute's clients expect. */
function list(call: Call): object {
  const { project: named, agent } = call.query({ project: Text, agent: Text });
  const now = call.store.now();
  const reservations = agent
    ? listReservations(call.store, { project: call.projectIfAny(undefined), owner: agent })
    : listReservations(call.store, { project: call.project(named), active: true });
  const scopeOf = (reservation: Reservation): string =>
    (!agent && named) || projectById(call.store, reservation.project).name;
  return {
    reservations: reservations
      .filter(
        (reservation, index) =>
          reservation.type !== 'named_lock' && (index < LIMITS.pageSize || isActive(reservation, now)),
      )
      .map((reservation) => wireReservation(reservation, scopeOf(reservation), now)),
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
  const reservation = requireActiveReservation(store, call.param('id'));
  const project = projectById(store, reservation.project);
  call.checkAccessTo(exactScope(project));
  releaseById(store, call.actorFor(project, reservation.owner), String(reservation.id));
}
