import { z } from 'zod';
import { OPERATOR, nameOf } from '../../coordination/identity/agents';
import { LIMITS } from '../../coordination/limits';
import { findMessage, inbox, mark, markShown, recipientsOf } from '../../coordination/mail/messages';
import { wireMessage } from '../../coordination/wire';
import { MullionError } from '../../shared/errors';
import { callApp } from '../app-client';
import { anywhereCommand } from '../define';
import { freeText } from '../fields';
import { refuseIfCancelled, timeoutFlag, timeoutMsOf } from '../waiting';
import type { paneSendCommand } from '../windows/pane';
import { Scope, reading, sending, writing, type StoreContext } from './store-context';

const Agent = z.string().optional().describe("Whose inbox. The caller's by default.");

const send = anywhereCommand({
  name: 'mail.send',
  summary: 'Send a message to other agents.',
  grant: 'coordinate',
  mcp: false,
  input: z.strictObject({
    body: freeText.describe('The text.'),
    to: z.array(z.string()).min(1).describe("A recipient's name or id. Repeat it for several."),
    from: z.string().optional().describe(`The sender: the caller by default, or "${OPERATOR}".`),
    subject: z.string().optional().describe('A subject line.'),
    thread: z.string().optional().describe('The thread that it belongs to.'),
    topic: z.string().optional().describe('A topic to file it under.'),
    ackRequired: z.boolean().optional().describe('Ask the recipients to acknowledge it.'),
    live: z.boolean().optional().describe("Also type it into the recipients' panes, if that is turned on."),
    scope: Scope,
  }),
  positional: ['body'],
  async run({ scope, thread, live, ...draft }, context) {
    const type = (id: string, text: string): Promise<unknown> =>
      callApp<typeof paneSendCommand>('pane.send', { id, text, enter: true }, context);
    const { message, ...receipt } = await sending(
      context,
      scope,
      (db) => ({ draft: { ...draft, from: db.ownerId(draft.from), threadId: thread }, live }),
      { type },
    );
    return { message_id: message.id, cursor: message.cursor, ...receipt };
  },
  print: ({ message_id, denied, unknown }) =>
    [
      `Sent ${message_id}.`,
      ...denied.map((agent) => `The contact policy of ${agent} refused it.`),
      ...unknown.map((agent) => `No agent is called ${agent} yet. See: mullion identity list`),
    ].join('\n'),
});

interface InboxPage {
  messages: (ReturnType<typeof wireMessage> & { from_name: string })[];
  cursor: number;
  has_more: boolean;
  timed_out?: boolean;
}

function readInbox(
  db: StoreContext,
  agent: string | undefined,
  page: { unread?: boolean; since?: number; limit: number },
): InboxPage {
  const id = db.ownerId(agent);
  const { store, project } = db;
  const messages = inbox(store, project, id, page);
  // Looking into another's inbox must not clear its unread mark.
  if (agent === undefined) markShown(store, messages, id);
  const cursor = messages.at(-1)?.cursor ?? page.since ?? 0;
  return {
    messages: messages.map((one) => ({
      ...wireMessage(one),
      from_name: nameOf(store, project.id, one.from),
    })),
    cursor,
    has_more:
      messages.length === page.limit &&
      inbox(store, project, id, { ...page, since: cursor, limit: 1 }).length > 0,
  };
}

const inboxCommand = anywhereCommand({
  name: 'mail.inbox',
  summary: 'Read an inbox, oldest first.',
  grant: 'coordinate',
  mcp: false,
  input: z.strictObject({
    agent: Agent,
    unread: z.boolean().optional().describe('Only what has not been read.'),
    since: z.int().min(0).optional().describe('Start after this cursor.'),
    limit: z.int().min(1).max(LIMITS.pageSize).default(100).describe('How many at most.'),
    wait: z
      .boolean()
      .default(false)
      .describe('Wait for mail: any after --since, or else any that is unread.'),
    timeout: timeoutFlag,
    scope: Scope,
  }),
  async run({ agent, scope, wait, timeout, ...page }, context): Promise<InboxPage> {
    const deadline = performance.now() + timeoutMsOf(timeout);
    const wanted = wait && page.since === undefined ? { ...page, unread: true } : page;
    for (;;) {
      const [store, version, found] = await reading(
        context,
        scope,
        (db) => [db.store, db.store.version(), readInbox(db, agent, wanted)] as const,
      );
      if (!wait || found.messages.length > 0) return found;
      if (performance.now() >= deadline) return { ...found, timed_out: true };
      await store.changed(version, context.signal, deadline - performance.now());
      refuseIfCancelled(context.signal);
    }
  },
  isNo: ({ timed_out }) => timed_out === true,
  print: ({ messages, cursor, has_more }) =>
    messages
      .map(({ id, from_name, created_at, subject, body }) => {
        const heading = `${from_name}  ${created_at}  ${id}`;
        return [heading, ...(subject ? [subject] : []), body].join('\n').replaceAll('\n', '\n    ');
      })
      .concat(has_more ? `There is more: add --since ${cursor}` : [])
      .join('\n') || 'There is no mail.',
});

const ack = anywhereCommand({
  name: 'mail.ack',
  summary: 'Acknowledge a message.',
  grant: 'coordinate',
  input: z.strictObject({ id: z.string().describe('The message.'), agent: Agent, scope: Scope }),
  positional: ['id'],
  run: ({ id, agent, scope }, context) =>
    writing(context, scope, (db) => {
      const reader = db.ownerId(agent);
      const message = findMessage(db.store, db.project, id);
      if (!message || !recipientsOf(db.store, message).includes(reader)) {
        throw new MullionError('not-found', `There is no message "${id}" in this inbox.`);
      }
      mark(db.store, message, reader, 'ack');
      return { message_id: message.id, acked: true };
    }),
});

export const mailCommands = [send, inboxCommand, ack] as const;
