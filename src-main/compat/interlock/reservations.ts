import { z } from 'zod';
import { reading, writing } from '../../commands/coordination/store-context';
import { describeConflict } from '../../coordination/reservations/conflicts';
import { listReservations, requireActiveReservation } from '../../coordination/reservations/records';
import { releaseById, releaseByOwner } from '../../coordination/reservations/release';
import { reserve } from '../../coordination/reservations/reserve';
import { LIMITS } from '../../coordination/limits';
import { wireConflict, wireConflictsOver, wireReservation, wireTtlSeconds } from '../../coordination/wire';
import { describeFailure } from './failures';
import { tool } from './tool';

const DEFAULT_TTL_MINUTES = 15;
const List = z.array(z.string()).min(1).max(LIMITS.patternsPerCall);
const Patterns = List.describe("Paths or globs from the project's root, such as src/api/**.");

/** A mistake in one item of a list fails only that item. A failure of the store fails the whole call. */
function itemFailure(error: unknown): ReturnType<typeof describeFailure> {
  const failure = describeFailure(error);
  if (failure.type === 'transient' || failure.type === 'internal') throw error;
  return failure;
}

const reserveFiles = tool('reserve_files', {
  summary: 'Reserve files before you edit them, so that no other agent does. Reserving again renews.',
  input: {
    patterns: Patterns,
    reason: z.string().describe('What you are doing. Whoever you block sees this.'),
    ttl_minutes: z.number().min(0).default(DEFAULT_TTL_MINUTES).describe('How long the reservations last.'),
    exclusive: z.boolean().default(true).describe('False lets others hold the same files, also shared.'),
    active_bead_id: z.string().optional().describe('The task being worked on; added to the reason.'),
    bead_id: z.string().optional().describe('A related task; added to the reason.'),
    thread_id: z.string().optional().describe('A related thread; added to the reason.'),
  },
  run: ({ patterns, reason, ttl_minutes, exclusive, ...labels }, context) =>
    writing(context, undefined, ({ store, me, project }) => {
      const tags = Object.entries(labels).flatMap(([key, value]) => (value ? `${key}=${value}` : []));
      const request = {
        owner: me.id,
        exclusive,
        reason: tags.length > 0 ? `${reason} [${tags.join(' ')}]` : reason,
        ttlSeconds: wireTtlSeconds(ttl_minutes || DEFAULT_TTL_MINUTES),
      };
      const reservations = [];
      const errors = [];
      for (const pattern of patterns) {
        try {
          const outcome = reserve(store, project, { ...request, pattern });
          if ('reservation' in outcome) {
            reservations.push(wireReservation(outcome.reservation, project.name, store.now()));
          } else {
            const { conflicts } = outcome;
            errors.push({
              pattern,
              error: describeConflict(conflicts[0]),
              type: 'conflict',
              conflicts: conflicts.map(wireConflict),
            });
          }
        } catch (error) {
          errors.push({ pattern, ...itemFailure(error) });
        }
      }
      return { reservations, errors: errors.length > 0 ? errors : undefined };
    }),
});

const releaseFiles = tool('release_files', {
  summary: 'Release some of your reservations.',
  input: { reservation_ids: List.describe('Their ids, from reserve_files or my_reservations.') },
  run: ({ reservation_ids }, context) =>
    writing(context, undefined, ({ store, actor }) => {
      const released = [];
      const errors = [];
      for (const id of reservation_ids) {
        try {
          requireActiveReservation(store, id);
          releaseById(store, actor, id);
          released.push(id);
        } catch (error) {
          errors.push({ id, ...itemFailure(error) });
        }
      }
      return { released, errors: errors.length > 0 ? errors : undefined };
    }),
});

const releaseAll = tool('release_all', {
  summary: 'Release all your reservations in this project.',
  input: {},
  run: (_, context) =>
    writing(context, undefined, ({ store, actor, project }) => ({
      released_count: releaseByOwner(store, project, actor, actor.id),
    })),
});

const checkConflicts = tool('check_conflicts', {
  summary: 'See which other agents hold files that you might want. It reserves nothing.',
  grant: 'read',
  input: { patterns: Patterns },
  run: ({ patterns }, context) =>
    reading(context, undefined, ({ store, me, project }) => {
      const conflicts = patterns.flatMap((requested_path) =>
        wireConflictsOver(store, project, requested_path)
          .filter((conflict) => conflict.agent_id !== me.id)
          .map((conflict) => ({ ...conflict, requested_path })),
      );
      const blocked = new Set(conflicts.map((conflict) => conflict.requested_path));
      const cards = conflicts.map((conflict) => ({
        ...conflict,
        state: conflict.holder_active ? 'active' : 'stale',
        confidence: 'exact',
        suggested_action: 'negotiate_release',
        hard_blocker: conflict.exclusive,
      }));
      return {
        project: project.name,
        patterns,
        conflicts,
        cards,
        clear: patterns.filter((one) => !blocked.has(one)),
      };
    }),
});

const myReservations = tool('my_reservations', {
  summary: 'List the reservations that you hold now.',
  grant: 'read',
  input: {},
  run: (_, context) =>
    reading(context, undefined, ({ store, me, project }) =>
      listReservations(store, { project, owner: me.id, active: true }).map((reservation) =>
        wireReservation(reservation, project.name, store.now()),
      ),
    ),
});

export const reservationTools = [reserveFiles, releaseFiles, releaseAll, checkConflicts, myReservations];
