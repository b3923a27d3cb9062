import { recordEvent } from '../events';
import { LIMITS, normaliseName } from '../limits';
import type { Project } from '../scopes';
import type { CoordinationStore } from '../store';

export interface Message {
  cursor: number;
  id: string;
  project: number;
  /** The project's name. */
  scope: string;
  threadId: string;
  from: string;
  to: string[];
  cc: string[];
  subject: string;
  topic: string;
  body: string;
  importance: string;
  ackRequired: boolean;
  createdAt: number;
}

/** A message in one recipient's inbox. */
export interface Delivered extends Message {
  kind: 'to' | 'cc' | 'bcc';
  readAt: number | null;
  ackedAt: number | null;
}

export interface Page {
  /** Exclusive. */
  since?: number;
  limit?: number;
}

export interface ThreadSummary {
  thread_id: string;
  last_cursor: number;
  message_count: number;
  last_from: string;
  last_body: string;
  last_at: number;
}

type Row<M extends Message> = Omit<M, 'to' | 'cc' | 'ackRequired'> & {
  recipients: string;
  ackRequired: number;
};
type Values = Record<string, string | number | null>;

const COLUMNS = `cursor, messages.id, messages.project, projects.name AS scope, thread_id AS threadId,
  sender AS "from", recipients, subject, topic, body, importance, ack_required AS ackRequired, created_at AS createdAt`;
const MESSAGES = 'messages JOIN projects ON projects.id = messages.project';
/** intermute's clients leave the project out of some calls, which then span all projects. */
const IN_PROJECT = '(:project IS NULL OR messages.project = :project)';

/** Oldest first. */
export function inbox(
  store: CoordinationStore,
  project: Project | undefined,
  agent: string,
  { since, limit, unread = false }: Page & { unread?: boolean } = {},
): Delivered[] {
  // interlock's hooks poll with no cursor, and rebase the checkout whenever they see a `commit:` subject.
  const settled = `:since IS NULL AND acked_at IS NOT NULL AND subject GLOB 'commit:*'`;
  return delivered(
    store,
    `message > coalesce(:since, 0) AND NOT (${settled}) AND NOT (:unread AND read_at IS NOT NULL) ORDER BY message`,
    {
      project: project?.id ?? null,
      agent,
      since: since ?? null,
      unread: Number(unread),
      limit: pageSize(limit),
    },
  );
}

/** Newest first. */
export function latestMail(
  store: CoordinationStore,
  project: Project,
  agent: string,
  limit: number,
): Delivered[] {
  return delivered(store, 'TRUE ORDER BY message DESC', { project: project.id, agent, limit });
}

/** Messages that asked this agent for an acknowledgement, and have gone without one for so long. */
export function staleAcks(
  store: CoordinationStore,
  project: Project,
  agent: string,
  ttlSeconds: number,
  limit: number,
): Delivered[] {
  return delivered(store, 'ack_required AND acked_at IS NULL AND created_at <= :before ORDER BY message', {
    project: project.id,
    agent,
    before: store.now() - ttlSeconds * 1000,
    limit: pageSize(limit),
  });
}

/** Messages that were meant to be typed into the agent's pane, and wait in its inbox instead. */
export function pendingPokes(store: CoordinationStore, project: Project, agent: string): Delivered[] {
  return delivered(store, 'poke_pending ORDER BY message', {
    project: project.id,
    agent,
    limit: LIMITS.pageSize,
  });
}

export function clearPoke(store: CoordinationStore, { project, cursor }: Message, agent: string): void {
  store.run(
    'UPDATE deliveries SET poke_pending = 0 WHERE agent = ? AND project = ? AND message = ?',
    agent,
    project,
    cursor,
  );
}

export function inboxCounts(
  store: CoordinationStore,
  project: Project,
  agent: string,
): { total: number; unread: number } {
  const sql =
    'SELECT count(*) AS total, count(*) - count(read_at) AS unread FROM deliveries WHERE agent = ? AND project = ?';
  return store.get(sql, agent, project.id) ?? { total: 0, unread: 0 };
}

export function findMessage(
  store: CoordinationStore,
  project: Project | undefined,
  id: string,
): Message | undefined {
  return messages(store, 'messages.id = :id', {
    project: project?.id ?? null,
    id: normaliseName(id),
    limit: 1,
  })[0];
}

export function thread(
  store: CoordinationStore,
  project: Project | undefined,
  threadId: string,
  { since = 0, limit = LIMITS.pageSize }: Page = {},
): Message[] {
  return messages(store, 'thread_id = :threadId AND cursor > :since', {
    project: project?.id ?? null,
    threadId: normaliseName(threadId),
    since,
    limit: pageSize(limit),
  });
}

export function topicMessages(
  store: CoordinationStore,
  project: Project,
  topic: string,
  { since = 0, limit }: Page,
): Message[] {
  return messages(store, 'messages.project = :project AND topic = :topic AND cursor > :since', {
    project: project.id,
    topic: normaliseName(topic).toLowerCase(),
    since,
    limit: pageSize(limit),
  });
}

/** Newest first. */
export function sentBy(store: CoordinationStore, project: Project, from: string): Message[] {
  const values = { project: project.id, from, limit: LIMITS.pageSize };
  return messages(store, 'messages.project = :project AND sender = :from', values, 'DESC');
}

/** The threads that an agent has written or been written to in, newest first, paging back from `before`. */
export function threadsOf(
  store: CoordinationStore,
  project: Project | undefined,
  agent: string,
  before: number | undefined,
  limit = 50,
): ThreadSummary[] {
  return store.all(
    `SELECT thread_id, max(cursor) AS last_cursor, count(*) AS message_count, sender AS last_from,
       body AS last_body, created_at AS last_at
     FROM messages WHERE (thread_id, project) IN (
       SELECT thread_id, messages.project FROM messages JOIN deliveries ON message = cursor
       WHERE thread_id != '' AND ${IN_PROJECT} AND :agent IN (sender, agent))
     GROUP BY thread_id, project HAVING :before IS NULL OR last_cursor < :before
     ORDER BY last_cursor DESC LIMIT :limit`,
    { project: project?.id ?? null, agent, before: before || null, limit: pageSize(limit) },
  );
}

export function recipientsOf(store: CoordinationStore, { cursor }: Message): string[] {
  return store
    .all<{ agent: string }>('SELECT agent FROM deliveries WHERE message = ?', cursor)
    .map((row) => row.agent);
}

/** Acknowledging also reads. Returns false if it was marked already, or is not this agent's message. */
export function mark(store: CoordinationStore, message: Message, agent: string, as: 'read' | 'ack'): boolean {
  return store.write(() => {
    const marked = store.run(
      `UPDATE deliveries SET read_at = coalesce(read_at, :now), acked_at = iif(:ack, :now, acked_at)
       WHERE agent = :agent AND project = :project AND message = :cursor AND iif(:ack, acked_at, read_at) IS NULL`,
      {
        now: store.now(),
        ack: Number(as === 'ack'),
        agent,
        project: message.project,
        cursor: message.cursor,
      },
    );
    if (marked) recordEvent(store, `message.${as}`, message.project, { message_id: message.id, agent });
    return marked > 0;
  });
}

/** An agent that has been shown these has read them. */
export function markShown(store: CoordinationStore, shown: Delivered[], agent: string): void {
  const unread = shown.filter((message) => message.readAt === null);
  if (unread.length > 0)
    store.writeUnlessBusy(() => unread.forEach((message) => mark(store, message, agent, 'read')));
}

function pageSize(limit: number | undefined): number {
  return Math.min(limit || 100, LIMITS.pageSize);
}

function messages(store: CoordinationStore, condition: string, values: Values, order = 'ASC'): Message[] {
  const sql = `SELECT ${COLUMNS} FROM ${MESSAGES} WHERE ${IN_PROJECT} AND ${condition} ORDER BY cursor ${order} LIMIT :limit`;
  return store.all<Row<Message>>(sql, values).map(fromRow);
}

function delivered(store: CoordinationStore, conditionAndOrder: string, values: Values): Delivered[] {
  const sql = `SELECT ${COLUMNS}, deliveries.kind, read_at AS readAt, acked_at AS ackedAt
    FROM ${MESSAGES} JOIN deliveries ON message = cursor
    WHERE agent = :agent AND ${IN_PROJECT} AND ${conditionAndOrder} LIMIT :limit`;
  return store.all<Row<Delivered>>(sql, values).map(fromRow);
}

function fromRow<Columns extends Row<Message>>({ recipients, ackRequired, ...row }: Columns) {
  const { to, cc } = JSON.parse(recipients) as Pick<Message, 'to' | 'cc'>;
  return { ...row, to, cc, ackRequired: ackRequired === 1 };
}
