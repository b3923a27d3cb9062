import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { MullionError } from '../../shared/errors';
import { resolveAgentId, type Agent } from '../identity/agents';
import { describeDuration, holderIsActive } from '../reservations/conflicts';
import { reservationsOver, overlapOf, targetOf, type Reservation } from '../reservations/records';
import { endReservation, releaseOwned } from '../reservations/release';
import type { Project } from '../scopes';
import { retryWhileBusy, type CoordinationStore } from '../store';
import { sentBy, thread, type Message } from './messages';
import { sendMessage, type Draft } from './send';

// Asking for a hold is ordinary mail whose body is JSON, so that existing clients can be either party.

const Body = z.object({
  type: z.enum(['release-request', 'release-ack', 'release-defer']),
  file: z.string().default(''),
  reason: z.string().optional(),
  urgency: z.string().optional(),
  holder: z.string().optional(),
  released_by: z.string().optional(),
  eta_minutes: z.number().optional(),
});
type Step = Message & { says: z.infer<typeof Body> };

export interface Party {
  store: CoordinationStore;
  project: Project;
  me: Pick<Agent, 'id' | 'name'>;
}

export type Answer =
  | { status: 'released'; released_by: string; reason: string }
  | { status: 'deferred'; eta_minutes: number; reason: string }
  | { status: 'timeout'; waited: number; can_escalate: boolean };

const ANSWER_TIMEOUT_MS = { normal: 10 * 60_000, urgent: 5 * 60_000 };

export function requestRelease(
  party: Party,
  {
    holder,
    file,
    reason,
    urgency,
  }: { holder: string; file: string; reason: string; urgency: 'normal' | 'urgent' },
): { thread_id: string; to: string } {
  const { store, project, me } = party;
  const to = resolveAgentId(store, project, holder);
  if (to === me.id) throw new MullionError('usage', 'That hold is your own: release it instead.');
  const [lock] = heldBy(party, to, file);
  if (!lock) throw new MullionError('not-found', `${holder} holds nothing that overlaps ${file}.`);

  const thread_id = `negotiate-${randomUUID()}`;
  const pinned = { holder: to, reservation_id: String(lock.id) };
  say(
    party,
    { type: 'release-request', file, reason, requester: me.name, urgency, thread_id, ...pinned },
    {
      to: [to],
      threadId: thread_id,
      ...(urgency === 'urgent' && { importance: 'urgent', ackRequired: true }),
    },
  );
  return { thread_id, to };
}

export async function awaitAnswer(
  party: Party,
  threadId: string,
  waitSeconds: number,
  signal: AbortSignal,
): Promise<Answer> {
  const deadline = performance.now() + waitSeconds * 1000;
  for (;;) {
    const [version, { request, answers }] = await retryWhileBusy(
      () => [party.store.version(), negotiation(party, threadId)] as const,
    );
    const { says, from = '' } = answers.at(-1) ?? {};
    if (says?.type === 'release-ack')
      return { status: 'released', released_by: says.released_by ?? from, reason: says.reason ?? '' };
    if (says) return { status: 'deferred', eta_minutes: says.eta_minutes ?? 0, reason: says.reason ?? '' };
    if (signal.aborted || performance.now() >= deadline) {
      const can_escalate = askedFor(party, request).some((lock) => mayForce(party.store, request, lock));
      return { status: 'timeout', waited: waitSeconds, can_escalate };
    }
    await party.store.changed(version, signal, deadline - performance.now());
  }
}

/** The holder gives up what overlaps the file, and says so. Returns how many holds that was. */
export function grantRelease(
  party: Party,
  { threadId, file, reason }: { threadId: string; file?: string; reason?: string },
): number {
  const { store, project, me } = party;
  return store.write(() => {
    const request = requestTo(party, threadId);
    const target = targetOf(project, file ?? request.says.file);
    const released = releaseOwned(
      store,
      { project, owner: me.id },
      (lock) => overlapOf(project, lock, target) !== null,
    ).length;
    say(
      party,
      {
        type: 'release-ack',
        file: target.pattern,
        released: true,
        released_by: me.name,
        released_cnt: released,
        reason,
      },
      { to: [request.from], threadId },
    );
    return released;
  });
}

export function deferRelease(
  party: Party,
  { threadId, etaMinutes, reason }: { threadId: string; etaMinutes: number; reason: string },
): void {
  const { says, from } = requestTo(party, threadId);
  say(
    party,
    { type: 'release-defer', file: says.file, eta_minutes: etaMinutes, reason, released: false },
    { to: [from], threadId },
  );
}

/** The requester takes away what it asked for, once the request is overdue or the holder has gone silent. */
export function forceRelease(
  party: Party,
  threadId: string,
  reason: string,
): { holder: string; released: number } {
  const { store, me } = party;
  return store.write(() => {
    const { request, answers } = negotiation(party, threadId);
    if (request.from !== me.id)
      throw new MullionError('forbidden', 'Only the agent that asked may force a release.');
    const holder = holderOf(request);
    const locks = answers.some(isAck) ? [] : askedFor(party, request);
    if (locks.length === 0) return { holder, released: 0 };
    if (!locks.every((lock) => mayForce(store, request, lock))) {
      const left = describeDuration(Math.ceil((dueAt(request) - store.now()) / 1000));
      throw new MullionError('too-early', `The holder is active, and has another ${left} to answer.`);
    }
    for (const lock of locks)
      endReservation(store, lock, 'released', { cause: 'forced', by: me.id, why: reason });
    const ack = { file: request.says.file, released: true, released_by: me.name, released_cnt: locks.length };
    // The holder must hear of it whatever its policy.
    say(
      party,
      { type: 'release-ack', ...ack, forced: true, reason: 'escalation-timeout' },
      { to: [holder], threadId, fromOperator: true },
    );
    return { holder, released: locks.length };
  });
}

/** The party's unacknowledged requests that it may now force, each with the locks that would go. */
export function forcibleRequests(party: Party): { request: Step; locks: Reservation[] }[] {
  return steps(sentBy(party.store, party.project, party.me.id)).flatMap((request) => {
    if (request.says.type !== 'release-request' || request.threadId === '') return [];
    const locks = askedFor(party, request).filter((lock) => mayForce(party.store, request, lock));
    return locks.length === 0 || negotiation(party, request.threadId).answers.some(isAck)
      ? []
      : [{ request, locks }];
  });
}

/** A step of a negotiation as a sentence. Null for any other message. */
export function describeStep(message: Message): string | null {
  const { type, file, reason, eta_minutes } = steps([message])[0]?.says ?? {};
  if (!type) return null;
  const sentence = {
    'release-request': `Asks for ${file || 'a hold'}`,
    'release-ack': `Released ${file}`,
    'release-defer': `Needs ${file} for ${eta_minutes ?? 0} min more`,
  }[type];
  return reason ? `${sentence}: ${reason}` : sentence;
}

function negotiation({ store, project }: Party, threadId: string): { request: Step; answers: Step[] } {
  const all = steps(thread(store, project, threadId));
  const request = all.find((step) => step.says.type === 'release-request');
  if (!request)
    throw new MullionError('not-found', `There is no release request in the thread "${threadId}".`);
  const parties = [request.from, holderOf(request)];
  return {
    request,
    answers: all.filter((step) => step.says.type !== 'release-request' && parties.includes(step.from)),
  };
}

function requestTo(party: Party, threadId: string): Step {
  const { request } = negotiation(party, threadId);
  if (holderOf(request) === party.me.id) return request;
  throw new MullionError('forbidden', 'Only the agent that was asked may answer a release request.');
}

/** Whoever the body names must also have been sent it, or a hold could be forced without its holder being asked. */
function holderOf({ says, to }: Step): string {
  return to.find((recipient) => recipient === says.holder) ?? to[0] ?? '';
}

/** A hold taken after the request is not what the request was about. */
function askedFor(party: Party, request: Step): Reservation[] {
  try {
    return heldBy(party, holderOf(request), request.says.file).filter(
      (lock) => lock.createdAt <= request.createdAt,
    );
  } catch (error) {
    // Another client wrote the request, and its `file` is no pattern.
    if (error instanceof MullionError && error.code !== 'busy') return [];
    throw error;
  }
}

function heldBy({ store, project }: Party, owner: string, file: string): Reservation[] {
  return reservationsOver(store, project, targetOf(project, file)).flatMap(({ lock }) =>
    lock.owner === owner ? [lock] : [],
  );
}

function mayForce(store: CoordinationStore, request: Step, lock: Reservation): boolean {
  return store.now() >= dueAt(request) || !holderIsActive(store, lock);
}

function dueAt({ createdAt, says }: Step): number {
  return createdAt + ANSWER_TIMEOUT_MS[says.urgency === 'urgent' ? 'urgent' : 'normal'];
}

function isAck(step: Step): boolean {
  return step.says.type === 'release-ack';
}

function steps(messages: Message[]): Step[] {
  return messages.flatMap((message) => {
    try {
      return [{ ...message, says: Body.parse(JSON.parse(message.body)) }];
    } catch {
      return [];
    }
  });
}

function say(
  { store, project, me }: Party,
  body: { type: Step['says']['type']; [field: string]: unknown },
  envelope: Omit<Draft, 'from' | 'body'>,
): void {
  sendMessage(store, project, { ...envelope, from: me.id, subject: body.type, body: JSON.stringify(body) });
}
