import { join } from 'node:path';
import { z } from 'zod';
import { nameOf } from '../../coordination/identity/agents';
import {
  RESERVATION_TYPES,
  listReservations,
  reservationsOver,
  targetOf,
} from '../../coordination/reservations/records';
import { sweep } from '../../coordination/reservations/end';
import { releaseById, releaseByOwner } from '../../coordination/reservations/release';
import {
  DEFAULT_TTL_SECONDS,
  renewReservation,
  reserve,
  reserveWhenFree,
  type ReserveResult,
  type ReserveRequest,
} from '../../coordination/reservations/reserve';
import { transfer } from '../../coordination/reservations/transfer';
import { LIMITS } from '../../coordination/limits';
import { repositoryFolders, unreservedChanges } from '../../coordination/files';
import { MullionError } from '../../shared/errors';
import { anywhereCommand } from '../define';
import {
  Duration,
  conflictJson,
  reservationJson,
  printReservation,
  type ConflictJson,
  type ReservationJson,
} from './formats';
import { Scope, reading, withStore, writing, type StoreContext } from './store-context';

const Ttl = z.int().min(0).max(LIMITS.ttlSeconds);
const Type = z.enum(RESERVATION_TYPES);
const target = {
  pattern: z.string().describe("A path or glob from the project's root, or the name of a named lock."),
  type: Type.default('file_reservation').describe('The kind of reservation.'),
  literal: z.boolean().optional().describe("The pattern is a file's exact path, not a glob."),
  exclusive: z.boolean().default(true).describe('With --exclusive=false others may share it.'),
};

type Reserved = { lock: ReservationJson } | { conflict: ConflictJson; deadlock?: string[] };

function reserved({ store, project }: StoreContext, outcome: ReserveResult): Reserved {
  if ('reservation' in outcome) return { lock: reservationJson(store, outcome.reservation) };
  const deadlock = outcome.deadlock?.map((owner) => nameOf(store, project.id, owner));
  return { conflict: conflictJson(outcome.conflicts[0]), deadlock };
}

const reserveCommand = anywhereCommand({
  name: 'coordination.reserve',
  summary: 'Reserve files or a named lock, or renew a reservation.',
  grant: 'coordinate',
  input: z.strictObject({
    ...target,
    owner: z
      .string()
      .optional()
      .describe('Who holds it: the caller by default. PID:host ends with that process.'),
    scope: Scope,
    ttl: Ttl.default(DEFAULT_TTL_SECONDS).describe('Seconds until it runs out; 0 for never.'),
    reason: z.string().optional().describe('What it is for. Whoever it blocks sees this.'),
    wait: z
      .number()
      .min(0)
      .max(LIMITS.waitSeconds)
      .optional()
      .describe('Seconds to wait in the queue for it.'),
  }),
  async run({ ttl, wait, ...input }, context): Promise<Reserved> {
    const requestIn = (db: StoreContext): ReserveRequest => ({
      ...input,
      scope: input.scope?.startsWith('.') ? undefined : input.scope,
      owner: db.ownerId(input.owner),
      actor: db.actor,
      ttlSeconds: ttl,
    });
    if (!wait) {
      return writing(context, input.scope, (db) =>
        reserved(db, reserve(db.store, db.project, requestIn(db))),
      );
    }
    const [db, request] = await writing(context, input.scope, (opened) => {
      // A bad pattern must fail here, where it still rolls the caller's registration back.
      targetOf(opened.project, input.pattern, input);
      return [opened, requestIn(opened)] as const;
    });
    return reserved(db, await reserveWhenFree(db.store, db.project, request, wait, context.signal));
  },
  print(output) {
    if ('lock' in output) return printReservation(output.lock);
    const cycle = output.deadlock?.join(' waits for ');
    return output.conflict.message + (cycle ? `\nWaiting would deadlock: ${cycle}.` : '');
  },
  isNo: (output) => 'conflict' in output,
});

const releaseCommand = anywhereCommand({
  name: 'coordination.release',
  summary: "Release one reservation, or all of an owner's reservations in a project.",
  grant: 'coordinate',
  mcp: false,
  input: z.strictObject({
    id: z.string().optional().describe("The reservation to release. Outside a pane it may be anyone's."),
    owner: z.string().optional().describe("Whose reservations to release. The caller's by default."),
    scope: Scope,
  }),
  positional: ['id'],
  async run({ id, owner, scope }, context) {
    if (id !== undefined && owner !== undefined)
      throw new MullionError('usage', 'Give an id or --owner, not both.');
    // `reading` records no project for the operator's folder. Each release is a transaction of its own.
    return reading(context, scope, (db) => {
      if (id !== undefined) return { released: Number(releaseById(db.store, db.actor, id)) };
      const [actor, whose] = [db.actor, db.ownerId(owner)];
      return { released: releaseByOwner(db.store, db.project, actor, whose) };
    });
  },
});

const renewCommand = anywhereCommand({
  name: 'coordination.renew',
  summary: 'Make a reservation last longer.',
  grant: 'coordinate',
  input: z.strictObject({
    id: z.string().describe('The reservation.'),
    ttl: Ttl.optional().describe('Seconds from now; 0 for never. Its own TTL by default.'),
    add: z.boolean().optional().describe('Add the seconds to the time that it has left.'),
  }),
  positional: ['id'],
  run: ({ id, ttl, add }, context) =>
    reading(context, undefined, ({ store, actor }) => ({
      lock: reservationJson(store, renewReservation(store, actor, id, { ttlSeconds: ttl, add })),
    })),
  print: ({ lock }) => printReservation(lock),
});

const checkCommand = anywhereCommand({
  name: 'coordination.check',
  summary: 'List the reservations that are in the way of a pattern.',
  grant: 'read',
  input: z.strictObject({
    ...target,
    scope: Scope,
    excludeOwner: z.string().optional().describe("Leave out this owner's reservations."),
  }),
  run: (input, context) =>
    reading(context, input.scope, (db) => {
      const { store, project } = db;
      const excluded = input.excludeOwner ? db.ownerId(input.excludeOwner) : undefined;
      return reservationsOver(store, project, targetOf(project, input.pattern, input))
        .filter(
          ({ reservation }) => reservation.owner !== excluded && (input.exclusive || reservation.exclusive),
        )
        .map(({ reservation, example }) => ({
          ...reservationJson(store, reservation),
          example_path: example,
        }));
    }),
  print: (found) => found.map(printReservation).join('\n') || 'Nothing is in the way.',
  isNo: (found) => found.length > 0,
});

export const listCommand = anywhereCommand({
  name: 'coordination.list',
  summary: 'List reservations, newest first.',
  grant: 'read',
  input: z.strictObject({
    scope: z.string().optional().describe('Only this project; "." is the one you are in.'),
    owner: z.string().optional().describe("Only this owner's."),
    type: Type.optional().describe('Only this kind.'),
    active: z.boolean().optional().describe('Leave out those that were released or ran out.'),
  }),
  run: ({ scope, owner, ...filter }, context) =>
    reading(context, scope, (db) =>
      listReservations(db.store, {
        ...filter,
        project: scope === undefined ? undefined : db.project,
        owner: owner === undefined ? undefined : db.ownerId(owner),
      }).map((reservation) => reservationJson(db.store, reservation)),
    ),
  print: (found) => found.map(printReservation).join('\n') || 'There are no reservations.',
});

const sweepCommand = anywhereCommand({
  name: 'coordination.sweep',
  summary: 'Expire the reservations that ran out or whose process has ended.',
  grant: 'coordinate',
  input: z.strictObject({
    olderThan: Duration.optional().describe('Only those that have been stale for this long, such as 10m.'),
    dryRun: z.boolean().optional().describe('Count them, and change nothing.'),
  }),
  run: ({ olderThan, dryRun }, context) =>
    withStore(context, (store) => {
      const { length } = sweep(store, { olderThanSeconds: olderThan, dryRun });
      return { expired: length, total: length };
    }),
});

const transferCommand = anywhereCommand({
  name: 'coordination.transfer',
  summary: "Hand an owner's reservations to another, all or none.",
  grant: 'coordinate',
  mcp: false,
  input: z.strictObject({
    from: z.string().optional().describe('Who has them. The caller by default.'),
    to: z.string().describe('Who gets them.'),
    scope: Scope,
    id: z.string().optional().describe('Only this reservation.'),
    force: z.boolean().optional().describe("Also hand over the owner's other reservations that overlap it."),
  }),
  run: (input, context) =>
    writing(context, input.scope, (db) => {
      const parties = { from: db.ownerId(input.from), to: db.ownerId(input.to) };
      const { moved, conflict } = transfer(db.store, db.project, db.actor, {
        ...input,
        ...parties,
      });
      return { transferred: moved.length, conflict: conflict && conflictJson(conflict) };
    }),
  print: ({ transferred, conflict }) => conflict?.message ?? `transferred: ${transferred}`,
  isNo: ({ transferred }) => transferred === 0,
});

export const unreservedCommand = anywhereCommand({
  name: 'coordination.unheld',
  summary:
    "List the uncommitted changes that no reservation covers, or only another agent's, in every worktree.",
  grant: 'read',
  input: z.strictObject({
    scope: Scope,
    here: z
      .boolean()
      .optional()
      .describe("Only the caller's worktree, or the one that --scope is a folder of."),
  }),
  async run({ scope, here }, context) {
    const { store, project } = await reading(context, scope, (db) => db);
    const checkouts = repositoryFolders(project).filter((folder) => !here || folder === project.checkout);
    return unreservedChanges(store, project, checkouts, context.signal);
  },
  print: (changes) =>
    changes
      .map(({ path, status, checkout, reserved_by: other }) => {
        const warning = other ? `  RESERVED BY ${other.name} (${other.pattern})` : '';
        return `${status.padEnd(8)}  ${join(checkout, path)}${warning}`;
      })
      .join('\n') || 'Every change is reserved.',
});

export const reservationCommands = [
  reserveCommand,
  releaseCommand,
  renewCommand,
  checkCommand,
  listCommand,
  sweepCommand,
  transferCommand,
  unreservedCommand,
] as const;
