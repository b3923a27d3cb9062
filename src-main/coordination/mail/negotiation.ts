import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { MullionError } from '../../shared/errors';
import { resolveAgentId, type Agent } from '../identity/agents';
import { describeDuration, holderIsActive } from '../reservations/conflicts';
import { reservationsOver, overlapOf, targetOf, type Reservation } from '../reservations/records';
import { endReservation, endOwned } from '../reservations/end';
import type { Project } from '../scopes';
import { retryWhileBusy, type CoordinationStore } from '../store';
import { sentBy, thread, type Message } from './messages';
import { sendMessage, type Draft } from './send';

// Asking for a reservation is ordinary mail whose body is JSON, so that interlock can be on either side.

const Body = z.object({
  type: z.enum(['release-request', 'release-ack', 'release-defer']),
  file: z.string().default(''),
  reason: z.string().optional(),
  urgency: z.string().optional(),
  holder: z.string().optional(),
  released_by: z.string().optional(),
  eta_minutes: z.number().optional(),
});
type Step = Message & { content: z.infer<typeof Body> };

export interface Negotiator {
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
  negotiator: Negotiator,
  {
    holder,
    file,
    reason,
    urgency,
  }: { holder: string; file: string; reason: string; urgency: 'normal' | 'urgent' },
): { thread_id: string; to: string } {
  const { store, project, me } = negotiator;
  const to = resolveAgentId(store, project, holder);
  if (to === me.id) throw new MullionError('usage', 'That reservation is your own: release it instead.');
  const [reservation] = heldBy(negotiator, to, file);
  if (!reservation) throw new MullionError('not-found', `${holder} holds nothing that overlaps ${file}.`);

  const thread_id = `negotiate-${randomUUID()}`;
  const pinned = { holder: to, reservation_id: String(reservation.id) };
  sendStep(
    negotiator,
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
  negotiator: Negotiator,
  threadId: string,
  waitSeconds: number,
  signal: AbortSignal,
): Promise<Answer> {
  const deadline = performance.now() + waitSeconds * 1000;
  for (;;) {
    const [version, { request, answers }] = await retryWhileBusy(
      () => [negotiator.store.version(), negotiation(negotiator, threadId)] as const,
    );
    const { content, from = '' } = answers.at(-1) ?? {};
    if (content?.type === 'release-ack')
      return { status: 'released', released_by: content.released_by ?? from, reason: content.reason ?? '' };
    if (content)
      return { status: 'deferred', eta_minutes: content.eta_minutes ?? 0, reason: content.reason ?? '' };
    if (signal.aborted || performance.now() >= deadline) {
      const can_escalate = askedFor(negotiator, request).some((reservation) =>
        mayForce(negotiator.store, request, reservation),
      );
      return { status: 'timeout', waited: waitSeconds, can_escalate };
    }
    await negotiator.store.changed(version, signal, deadline - performance.now());
  }
}

/** The holder gives up what overlaps the file, and says so. Returns how many reservations that was. */
export function grantRelease(
  negotiator: Negotiator,
  { threadId, file, reason }: { threadId: string; file?: string; reason?: string },
): number {
  const { store, project, me } = negotiator;
  return store.write(() => {
    const request = requestTo(negotiator, threadId);
    const target = targetOf(project, file ?? request.content.file);
    const released = endOwned(
      store,
      { project, owner: me.id },
      (reservation) => overlapOf(project, reservation, target) !== null,
    ).length;
    sendStep(
      negotiator,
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
  negotiator: Negotiator,
  { threadId, etaMinutes, reason }: { threadId: string; etaMinutes: number; reason: string },
): void {
  const { content, from } = requestTo(negotiator, threadId);
  sendStep(
    negotiator,
    { type: 'release-defer', file: content.file, eta_minutes: etaMinutes, reason, released: false },
    { to: [from], threadId },
  );
}

/** The requester takes away what it asked for, once the request is overdue or the holder has gone silent. */
export function forceRelease(
  negotiator: Negotiator,
  threadId: string,
  reason: string,
): { holder: string; released: number } {
  const { store, me } = negotiator;
  return store.write(() => {
    const { request, answers } = negotiation(negotiator, threadId);
    if (request.from !== me.id)
      throw new MullionError('forbidden', 'Only the agent that asked may force a release.');
    const holder = holderOf(request);
    const reservations = answers.some(isAck) ? [] : askedFor(negotiator, request);
    if (reservations.length === 0) return { holder, released: 0 };
    if (!reservations.every((reservation) => mayForce(store, request, reservation))) {
      const left = describeDuration(Math.ceil((dueAt(request) - store.now()) / 1000));
      throw new MullionError('too-early', `The holder is active, and has another ${left} to answer.`);
    }
    for (const reservation of reservations)
      endReservation(store, reservation, 'released', { cause: 'forced', by: me.id, why: reason });
    const ack = {
      file: request.content.file,
      released: true,
      released_by: me.name,
      released_cnt: reservations.length,
    };
    // The holder is notified whatever its contact policy.
    sendStep(
      negotiator,
      { type: 'release-ack', ...ack, forced: true, reason: 'escalation-timeout' },
      { to: [holder], threadId, fromOperator: true },
    );
    return { holder, released: reservations.length };
  });
}

/** The party's unacknowledged requests that it may now force, each with the reservations that would go. */
export function forcibleRequests(negotiator: Negotiator): { request: Step; reservations: Reservation[] }[] {
  return steps(sentBy(negotiator.store, negotiator.project, negotiator.me.id)).flatMap((request) => {
    if (request.content.type !== 'release-request' || request.threadId === '') return [];
    const reservations = askedFor(negotiator, request).filter((reservation) =>
      mayForce(negotiator.store, request, reservation),
    );
    return reservations.length === 0 || negotiation(negotiator, request.threadId).answers.some(isAck)
      ? []
      : [{ request, reservations }];
  });
}

/** A step of a negotiation as a sentence. Null for any other message. */
export function describeStep(message: Message): string | null {
  const { type, file, reason, eta_minutes } = steps([message])[0]?.content ?? {};
  if (!type) return null;
  const sentence = {
    'release-request': `Asks for ${file || 'a reservation'}`,
    'release-ack': `Released ${file}`,
    'release-defer': `Needs ${file} for ${eta_minutes ?? 0} min more`,
  }[type];
  return reason ? `${sentence}: ${reason}` : sentence;
}

function negotiation({ store, project }: Negotiator, threadId: string): { request: Step; answers: Step[] } {
  const all = steps(thread(store, project, threadId));
  const request = all.find((step) => step.content.type === 'release-request');
  if (!request)
    throw new MullionError('not-found', `There is no release request in the thread "${threadId}".`);
  const parties = [request.from, holderOf(request)];
  return {
    request,
    answers: all.filter((step) => step.content.type !== 'release-request' && parties.includes(step.from)),
  };
}

function requestTo(negotiator: Negotiator, threadId: string): Step {
  const { request } = negotiation(negotiator, threadId);
  if (holderOf(request) === negotiator.me.id) return request;
  throw new MullionError('forbidden', 'Only the agent that was asked may answer a release request.');
}

/** Whoever the body names must also have been sent it, or a reservation could be forced without its holder being asked. */
function holderOf({ content, to }: Step): string {
  return to.find((recipient) => recipient === content.holder) ?? to[0] ?? '';
}

/** A reservation taken after the request is not what the request was about. */
function askedFor(negotiator: Negotiator, request: Step): Reservation[] {
  try {
    return heldBy(negotiator, holderOf(request), request.content.file).filter(
      (reservation) => reservation.createdAt <= request.createdAt,
    );
  } catch (error) {
    // Another client wrote the request, and its `file` is no pattern.
    if (error instanceof MullionError && error.code !== 'busy') return [];
    throw error;
  }
}

function heldBy({ store, project }: Negotiator, owner: string, file: string): Reservation[] {
  return reservationsOver(store, project, targetOf(project, file)).flatMap(({ reservation }) =>
    reservation.owner === owner ? [reservation] : [],
  );
}

function mayForce(store: CoordinationStore, request: Step, reservation: Reservation): boolean {
  return store.now() >= dueAt(request) || !holderIsActive(store, reservation);
}

function dueAt({ createdAt, content }: Step): number {
  return createdAt + ANSWER_TIMEOUT_MS[content.urgency === 'urgent' ? 'urgent' : 'normal'];
}

function isAck(step: Step): boolean {
  return step.content.type === 'release-ack';
}

function steps(messages: Message[]): Step[] {
  return messages.flatMap((message) => {
    try {
      return [{ ...message, content: Body.parse(JSON.parse(message.body)) }];
    } catch {
      return [];
    }
  });
}

function sendStep(
  { store, project, me }: Negotiator,
  body: { type: Step['content']['type']; [field: string]: unknown },
  envelope: Omit<Draft, 'from' | 'body'>,
): void {
  sendMessage(store, project, { ...envelope, from: me.id, subject: body.type, body: JSON.stringify(body) });
}
