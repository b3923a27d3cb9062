import { z } from 'zod';
import { nameOf } from '../../coordination/identity/agents';
import {
  RESERVATION_TYPES,
  listReservations,
  reservationsOver,
  targetOf,
} from '../../coordination/reservations/records';
import { releaseReservation, releaseOwned, sweep } from '../../coordination/reservations/release';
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
import { unreservedChanges } from '../../coordination/files';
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
  type: Type.default('file_reservation').describe('The kind of hold.'),
  literal: z.boolean().optional().describe("The pattern is a file's exact path, not a glob."),
  exclusive: z.boolean().default(true).describe('With --exclusive=false others may share it.'),
};

type Reserved = { lock: ReservationJson } | { conflict: ConflictJson; deadlock?: string[] };

function reserved({ store, project }: StoreContext, outcome: ReserveResult): Reserved {
  if ('lock' in outcome) return { lock: reservationJson(store, outcome.lock) };
  const deadlock = outcome.deadlock?.map((owner) => nameOf(store, project.id, owner));
  return { conflict: conflictJson(outcome.conflicts[0]), deadlock };
}

const reserveCommand = anywhereCommand({
  name: 'coordination.reserve',
  summary: 'Hold files or a named lock, or renew a hold.',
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
    wait: z.number().min(0).max(LIMITS.waitSeconds).optional().describe('Seconds to wait in line for it.'),
  }),
  async run({ ttl, wait, ...input }, context): Promise<Reserved> {
    const requestIn = (session: StoreContext): ReserveRequest => ({
      ...input,
      scope: input.scope?.startsWith('.') ? undefined : input.scope,
      owner: session.ownerId(input.owner),
      ttlSeconds: ttl,
    });
    if (!wait) {
      return writing(context, input.scope, (session) =>
        reserved(session, reserve(session.store, session.project, requestIn(session))),
      );
    }
    const [session, request] = await writing(context, input.scope, (opened) => {
      // A bad pattern must fail here, where it still rolls the caller's registration back.
      targetOf(opened.project, input.pattern, input);
      return [opened, requestIn(opened)] as const;
    });
    return reserved(
      session,
      await reserveWhenFree(session.store, session.project, request, wait, context.signal),
    );
  },
  print(output) {
    if ('lock' in output) return printReservation(output.lock);
    const ring = output.deadlock?.join(' waits for ');
    return output.conflict.message + (ring ? `\nWaiting would deadlock: ${ring}.` : '');
  },
  isNo: (output) => 'conflict' in output,
});

const releaseCommand = anywhereCommand({
  name: 'coordination.release',
  summary: "Release one hold, or all of an owner's holds in a project.",
  grant: 'coordinate',
  mcp: false,
  input: z.strictObject({
    id: z.string().optional().describe('The hold to release, whoever has it.'),
    owner: z.string().optional().describe("Whose holds to release. The caller's by default."),
    scope: Scope,
  }),
  positional: ['id'],
  async run({ id, owner, scope }, context) {
    if (id === undefined) {
      return writing(context, scope, (session) => ({
        released: releaseOwned(session.store, { project: session.project, owner: session.ownerId(owner) })
          .length,
      }));
    }
    if (owner !== undefined) throw new MullionError('usage', 'Give an id or --owner, not both.');
    return withStore(context, (store) => ({ released: Number(releaseReservation(store, id)) }));
  },
});

const renewCommand = anywhereCommand({
  name: 'coordination.renew',
  summary: 'Make a hold last longer.',
  grant: 'coordinate',
  input: z.strictObject({
    id: z.string().describe('The hold.'),
    ttl: Ttl.optional().describe('Seconds from now; 0 for never. Its own TTL by default.'),
    add: z.boolean().optional().describe('Add the seconds to the time that it has left.'),
  }),
  positional: ['id'],
  run: ({ id, ttl, add }, context) =>
    withStore(context, (store) => ({
      lock: reservationJson(store, renewReservation(store, id, { ttlSeconds: ttl, add })),
    })),
  print: ({ lock }) => printReservation(lock),
});

const checkCommand = anywhereCommand({
  name: 'coordination.check',
  summary: 'List the holds that are in the way of a pattern.',
  grant: 'read',
  input: z.strictObject({
    ...target,
    scope: Scope,
    excludeOwner: z.string().optional().describe("Leave out this owner's holds."),
  }),
  run: (input, context) =>
    reading(context, input.scope, (session) => {
      const { store, project } = session;
      const excluded = input.excludeOwner ? session.ownerId(input.excludeOwner) : undefined;
      return reservationsOver(store, project, targetOf(project, input.pattern, input))
        .filter(({ lock }) => lock.owner !== excluded && (input.exclusive || lock.exclusive))
        .map(({ lock, example }) => ({ ...reservationJson(store, lock), example_path: example }));
    }),
  print: (locks) => locks.map(printReservation).join('\n') || 'Nothing is in the way.',
  isNo: (locks) => locks.length > 0,
});

const listCommand = anywhereCommand({
  name: 'coordination.list',
  summary: 'List holds, newest first.',
  grant: 'read',
  input: z.strictObject({
    scope: z.string().optional().describe('Only this project; "." is the one you are in.'),
    owner: z.string().optional().describe("Only this owner's."),
    type: Type.optional().describe('Only this kind.'),
    active: z.boolean().optional().describe('Leave out those that were released or ran out.'),
  }),
  run: ({ scope, owner, ...filter }, context) =>
    reading(context, scope, (session) =>
      listReservations(session.store, {
        ...filter,
        project: scope === undefined ? undefined : session.project,
        owner: owner === undefined ? undefined : session.ownerId(owner),
      }).map((lock) => reservationJson(session.store, lock)),
    ),
  print: (locks) => locks.map(printReservation).join('\n') || 'There are no holds.',
});

const sweepCommand = anywhereCommand({
  name: 'coordination.sweep',
  summary: 'Expire the holds that ran out or whose process has ended.',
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
  summary: "Hand an owner's holds to another, all or none.",
  grant: 'coordinate',
  mcp: false,
  input: z.strictObject({
    from: z.string().optional().describe('Who has them. The caller by default.'),
    to: z.string().describe('Who gets them.'),
    scope: Scope,
    id: z.string().optional().describe('Only this hold.'),
    force: z.boolean().optional().describe("Also hand over the owner's other holds that overlap it."),
  }),
  run: (input, context) =>
    writing(context, input.scope, (session) => {
      const parties = { from: session.ownerId(input.from), to: session.ownerId(input.to) };
      const { moved, conflict } = transfer(session.store, session.project, { ...input, ...parties });
      return { transferred: moved.length, conflict: conflict && conflictJson(conflict) };
    }),
  print: ({ transferred, conflict }) => conflict?.message ?? `transferred: ${transferred}`,
  isNo: ({ transferred }) => transferred === 0,
});

const unheldCommand = anywhereCommand({
  name: 'coordination.unheld',
  summary: 'List the uncommitted changes that no hold covers, in every worktree.',
  grant: 'read',
  input: z.strictObject({ scope: Scope }),
  async run({ scope }, context) {
    const { store, project } = await reading(context, scope, (session) => session);
    return unreservedChanges(store, project, context.signal);
  },
});

export const reservationCommands = [
  reserveCommand,
  releaseCommand,
  renewCommand,
  checkCommand,
  listCommand,
  sweepCommand,
  transferCommand,
  unheldCommand,
] as const;
