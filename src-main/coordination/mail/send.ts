import { randomUUID } from 'node:crypto';
import { MullionError } from '../../shared/errors';
import { OPERATOR, findAgent, listAgents, resolveAgentId } from '../identity/agents';
import { recordEvent } from '../events';
import { LIMITS, checkLength, checkName } from '../limits';
import type { Project } from '../scopes';
import type { CoordinationStore } from '../store';
import { allows } from './contacts';
import { findMessage, recipientsOf, type Message } from './messages';

export interface Draft {
  from: string;
  /** Ids, or names that only one agent has. */
  to: string[];
  cc?: string[];
  bcc?: string[];
  body: string;
  /** Sending the same id again sends nothing more, so a client may safely retry. */
  id?: string;
  threadId?: string;
  subject?: string;
  topic?: string;
  importance?: string;
  ackRequired?: boolean;
  /** A `live` message is also meant for its recipients' panes. A `notice` arrives already read. */
  kind?: 'direct' | 'broadcast' | 'live' | 'notice';
  /** The operator's mail is not subject to agents' policies. */
  fromOperator?: boolean;
}

export interface Sent {
  message: Message;
  delivered: string[];
  denied: string[];
  /** Its id had been sent before, and nothing was sent now. */
  repeated: boolean;
}

/** Every recipient's policy refused the sender. */
export class PolicyDenied extends MullionError {
  constructor(readonly denied: string[]) {
    super('policy-denied', `The contact policy of ${denied.join(', ')} refuses this message.`);
  }
}

const PER_MINUTE = { broadcast: LIMITS.broadcastsPerMinute, live: LIMITS.liveMessagesPerMinute };

export function sendMessage(store: CoordinationStore, project: Project, draft: Draft): Sent {
  if (draft.to.length === 0) throw new MullionError('usage', 'A message needs at least one recipient.');
  return store.write(() => {
    const sent = post(store, project, draft);
    if (sent.delivered.length === 0) throw new PolicyDenied(sent.denied);
    return sent;
  });
}

/** Sends to every other agent of the project that accepts it, which may be none. */
export function broadcast(store: CoordinationStore, project: Project, draft: Omit<Draft, 'to'>): Sent {
  return store.write(() => {
    const from = resolveAgentId(store, project, draft.from);
    const others = listAgents(store, project).filter((agent) => agent.id !== from);
    const to = others.slice(0, LIMITS.recipients).map((agent) => agent.id);
    return post(store, project, { kind: 'broadcast', ...draft, to });
  });
}

/** Mail waits for an agent that has yet to register, so a mistyped name cannot be an error. */
export function unknownRecipients(store: CoordinationStore, { project, to }: Message): string[] {
  return to.filter((id) => id !== OPERATOR && !findAgent(store, project, id));
}

function post(store: CoordinationStore, project: Project, draft: Draft): Sent {
  checkSize(draft);
  const { kind = 'direct' } = draft;
  const from = resolveAgentId(store, project, draft.from);
  const id = draft.id ? checkName('message id', draft.id) : randomUUID();
  const earlier = findMessage(store, project, id);
  if (earlier?.from === from)
    return { message: earlier, delivered: recipientsOf(store, earlier), denied: [], repeated: true };
  if (earlier) throw new MullionError('usage', `Another agent's message already has the id "${id}".`);
  if (kind === 'broadcast' || kind === 'live') checkRate(store, project, from, kind);

  const threadId = draft.threadId ? checkName('thread id', draft.threadId) : '';
  const { accepted, denied } = address(store, project, { ...draft, from, threadId });
  const listed = (as: string): string[] =>
    [...accepted].filter(([, role]) => role === as).map(([agent]) => agent);
  const delivered = [...accepted.keys()];
  const cursor = recordEvent(store, 'message.created', project.id, { message_id: id, from, to: delivered });
  const message: Message = {
    cursor,
    id,
    project: project.id,
    scope: project.name,
    threadId,
    from,
    to: listed('to'),
    cc: listed('cc'),
    subject: checkLength('subject', draft.subject ?? '', LIMITS.reasonLength),
    topic: draft.topic ? checkName('topic', draft.topic).toLowerCase() : '',
    body: draft.body,
    importance: draft.importance ? checkName('importance', draft.importance) : '',
    ackRequired: draft.ackRequired ?? false,
    createdAt: store.now(),
  };

  const { to, cc, ackRequired, ...columns } = message;
  store.run(
    `INSERT INTO messages (cursor, id, project, kind, thread_id, sender, recipients, subject, topic, importance,
       ack_required, created_at, body)
     VALUES (:cursor, :id, :project, :kind, :threadId, :from, :recipients, :subject, :topic, :importance,
       :ackRequired, :createdAt, :body)`,
    { ...columns, kind, recipients: JSON.stringify({ to, cc }), ackRequired: Number(ackRequired) },
  );
  for (const [agent, role] of accepted) {
    store.run(
      'INSERT INTO deliveries (agent, project, message, kind, poke_pending, read_at) VALUES (?, ?, ?, ?, ?, ?)',
      ...[agent, project.id, cursor, role, Number(kind === 'live' && role === 'to')],
      kind === 'notice' ? message.createdAt : null,
    );
  }
  return { message, delivered, denied, repeated: false };
}

/** Sorts the recipients into those that take the message, each in its first role, and those that refuse it. */
function address(
  store: CoordinationStore,
  project: Project,
  draft: Draft & { threadId: string },
): { accepted: Map<string, string>; denied: string[] } {
  const accepted = new Map<string, string>();
  const denied = new Set<string>();
  for (const role of ['to', 'cc', 'bcc'] as const) {
    for (const id of (draft[role] ?? []).map((recipient) => resolveAgentId(store, project, recipient))) {
      const to = findAgent(store, project.id, id);
      if (to && !draft.fromOperator && !allows(store, project, to.policy, { ...draft, to })) denied.add(id);
      else if (!accepted.has(id)) accepted.set(id, role);
    }
  }
  return { accepted, denied: [...denied] };
}

function checkSize({ body, to, cc = [], bcc = [] }: Draft): void {
  if (Buffer.byteLength(body) > LIMITS.bodyBytes) {
    throw new MullionError('too-large', `A message may be at most ${LIMITS.bodyBytes} bytes.`);
  }
  if (to.length + cc.length + bcc.length > LIMITS.recipients) {
    throw new MullionError('too-large', `A message may have at most ${LIMITS.recipients} recipients.`);
  }
}

function checkRate(
  store: CoordinationStore,
  project: Project,
  from: string,
  kind: keyof typeof PER_MINUTE,
): void {
  const recent = store.value<number>(
    'SELECT count(*) FROM messages WHERE project = ? AND sender = ? AND created_at BETWEEN ? AND ? AND kind = ?',
    ...[project.id, from, store.now() - 60_000, store.now(), kind],
  );
  if ((recent ?? 0) < PER_MINUTE[kind]) return;
  throw new MullionError(
    'rate-limit',
    `An agent may send at most ${PER_MINUTE[kind]} ${kind} messages a minute.`,
  );
}
