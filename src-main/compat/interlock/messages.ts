import { z } from 'zod';
import { reading, sending, writing } from '../../commands/coordination/store-context';
import { nameOf } from '../../coordination/identity/agents';
import { inbox, markShown, topicMessages } from '../../coordination/mail/messages';
import { forcibleRequests } from '../../coordination/mail/negotiation';
import { broadcast } from '../../coordination/mail/send';
import { wireMessage, wirePage, wireStaleAcks } from '../../coordination/wire';
import { tool } from './tool';

const INBOX_PAGE = 50;
const Cursor = z
  .union([z.string().regex(/^\d{0,15}$/), z.int().min(0)])
  .transform(Number)
  .optional();
const Body = z.string().describe('The text.');
const Limit = z.int().min(0).optional().describe('How many at most.');

const sendTool = tool('send_message', {
  summary: 'Send a message to another agent.',
  input: {
    to: z.string().describe("The agent's name or id, from list_agents."),
    body: Body,
    topic: z.string().optional().describe('A topic to file it under.'),
  },
  async run({ to, ...text }, context) {
    const { message, unknown } = await sending(context, undefined, ({ me }) => ({
      draft: { ...text, from: me.id, to: [to] },
    }));
    const warning = unknown[0] && `No agent is called ${unknown[0]} yet. See list_agents.`;
    return { sent: true, to, message_id: message.id, warning };
  },
});

const broadcastTool = tool('broadcast_message', {
  summary: 'Send a message to every other agent in the project.',
  input: {
    topic: z.string().min(1).describe('The topic to file it under.'),
    body: Body,
    subject: z.string().optional().describe('A subject line.'),
  },
  run: (draft, context) =>
    writing(context, undefined, ({ store, me, project }) => {
      const { message, delivered, denied } = broadcast(store, project, { ...draft, from: me.id });
      return { message_id: message.id, delivered: delivered.length, denied };
    }),
});

const fetchInbox = tool('fetch_inbox', {
  summary: `Read your mail, oldest first, ${INBOX_PAGE} messages at a time. This marks them read.`,
  input: {
    cursor: Cursor.describe('The next_cursor of your last call.'),
    unread: z.boolean().optional().describe('Only what you have not read.'),
  },
  run: ({ cursor, unread }, context) =>
    reading(context, undefined, (db) => {
      const { store, me, project } = db;
      const found = inbox(store, project, me.id, { since: cursor, unread, limit: INBOX_PAGE + 1 });
      const shown = found.slice(0, INBOX_PAGE);
      markShown(store, shown, me.id);
      const { messages, next_cursor } = wirePage(shown, cursor);
      const overdue = forcibleRequests(db).map(({ request, reservations }) => ({
        thread_id: request.threadId,
        file: request.content.file,
        holder: reservations[0]?.owner,
        can_escalate: true,
      }));
      return {
        messages: messages.map((message) => ({
          ...message,
          from_name: nameOf(store, project.id, message.from),
        })),
        next_cursor,
        has_more: found.length > shown.length,
        negotiation_timeouts: overdue.length > 0 ? overdue : undefined,
      };
    }),
});

const fetchStaleAcks = tool('fetch_stale_acks', {
  summary: 'List the messages that have long been waiting for your acknowledgement.',
  grant: 'read',
  input: {
    ttl_seconds: z.int().min(0).optional().describe('How old they must be; 1800 by default.'),
    limit: Limit,
  },
  run: (input, context) =>
    reading(context, undefined, ({ store, me, project }) => wireStaleAcks(store, project, me.id, input)),
});

const listTopicMessages = tool('list_topic_messages', {
  summary: 'Read the messages filed under a topic, oldest first.',
  grant: 'read',
  input: {
    topic: z.string().min(1).describe('The topic.'),
    since_cursor: Cursor.describe('Start after the message with this cursor.'),
    limit: Limit,
  },
  run: ({ topic, since_cursor: since, limit }, context) =>
    reading(context, undefined, ({ store, project }) => {
      const messages = topicMessages(store, project, topic, { since, limit }).map((message) =>
        wireMessage(message),
      );
      return { topic, messages, count: messages.length };
    }),
});

const requestRelease = tool('request_release', {
  summary: 'Deprecated: use negotiate_release, which can wait for the answer and be forced.',
  input: {
    agent_name: z.string().describe("The holder's name or id."),
    pattern: z.string().describe('What you need.'),
    reason: z.string().describe('Why you need it.'),
  },
  async run({ agent_name: to, pattern, reason }, context) {
    const type = 'release-request';
    await sending(context, undefined, ({ me }) => ({
      draft: { from: me.id, to: [to], body: JSON.stringify({ type, pattern, reason, requester: me.name }) },
    }));
    return { sent: true, to, type };
  },
});

export const messageTools = [
  sendTool,
  broadcastTool,
  fetchInbox,
  fetchStaleAcks,
  listTopicMessages,
  requestRelease,
];
