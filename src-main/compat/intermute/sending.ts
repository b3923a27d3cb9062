import { z } from 'zod';
import { resolveAgentId } from '../../coordination/identity/agents';
import { deliverLive, isOccupied, type LiveRoute } from '../../coordination/mail/live';
import { findMessage, mark, recipientsOf } from '../../coordination/mail/messages';
import { broadcast, sendMessage } from '../../coordination/mail/send';
import { readSettings } from '../../coordination/settings';
import { MullionError } from '../../shared/errors';
import { Filled, Text, optional, route, type Api, type Call } from './call';

const Recipients = z.array(z.string());

export function addSendingRoutes(api: Api, type: LiveRoute['type']): void {
  api.post(
    '/api/messages',
    route((call) => send(call, call.access.mayType ? type : undefined)),
  );
  api.post('/api/broadcast', route(sendToAll));
  api.post(
    '/api/messages/:id/ack',
    route((call) => markAs(call, 'ack')),
  );
  api.post(
    '/api/messages/:id/read',
    route((call) => markAs(call, 'read')),
  );
}

/** Not async: the sending must fail at once on a busy database to be tried again, and only the typing comes later. */
function send(call: Call, type: LiveRoute['type']): object {
  const { store } = call;
  const body = call.body({
    from: Filled,
    to: Recipients.min(1),
    cc: optional(Recipients),
    bcc: optional(Recipients),
    project: Text,
    body: z.string().default(''),
    id: Text,
    thread_id: Text,
    subject: Text,
    topic: Text,
    importance: Text,
    ack_required: optional(z.boolean()),
    transport: optional(z.enum(['', 'async', 'live', 'both'])),
    target_window_uuid: Text,
  });
  const live = body.transport === 'live' || body.transport === 'both';

  const { project, message, denied, repeated } = call.writeIn(body.project, body.from, (found) => {
    const occupied = (to: string): boolean => isOccupied(store, found, resolveAgentId(store, found, to));
    if (body.transport === 'live' && readSettings(store).liveDelivery && body.to.some(occupied)) {
      throw new MullionError('recipient-busy', 'recipient_busy');
    }
    const draft = {
      ...body,
      from: call.actor(found, body.from),
      threadId: body.thread_id,
      ackRequired: body.ack_required,
    };
    return { project: found, ...sendMessage(store, found, { ...draft, kind: live ? 'live' : 'direct' }) };
  });

  const answer = (typed?: Map<string, string>): object => {
    const outcomes = message.to.map((to) => [to, typed?.get(to) ?? 'async'] as const);
    return {
      message_id: message.id,
      cursor: message.cursor,
      denied: denied.length > 0 ? denied : undefined,
      delivery: outcomes.length === 1 ? outcomes[0]?.[1] : Object.fromEntries(outcomes),
    };
  };
  return live && !repeated
    ? deliverLive(store, project, message, { type, windowKey: body.target_window_uuid }).then(answer)
    : answer();
}

function sendToAll(call: Call): object {
  const { project, ...draft } = call.body({
    from: Filled,
    project: Text,
    topic: Filled,
    body: Filled,
    subject: Text,
  });
  const { message, delivered, denied } = call.writeIn(project, draft.from, (found) =>
    broadcast(call.store, found, { ...draft, from: call.actor(found, draft.from) }),
  );
  return { message_id: message.id, cursor: message.cursor, delivered: delivered.length, denied };
}

/** Existing clients leave out the project or the agent, and take anything but 200 for a failure. */
function markAs(call: Call, as: 'read' | 'ack'): void {
  const query = call.query({ project: Text, agent: Text });
  const named = call.body({ agent: Text }).agent || query.agent;
  const message = findMessage(call.store, call.projectIfAny(query.project, named), call.param('id'));
  if (!message) return;
  const [sole, ...others] = recipientsOf(call.store, message);
  const agent = named ? call.actor(call.project(message.scope), named) : others.length === 0 && sole;
  if (agent) mark(call.store, message, agent, as);
}
