import { z } from 'zod';
import { sendMail, type Outgoing } from '../../coordination/mail/deliver';
import type { LiveRoute } from '../../coordination/mail/live';
import { findMessage, mark, recipientsOf } from '../../coordination/mail/messages';
import { broadcast } from '../../coordination/mail/send';
import { projectById } from '../../coordination/scopes';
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

async function send(call: Call, type: LiveRoute['type']): Promise<object> {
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
  const compose = (): Outgoing =>
    call.writeIn(body.project, body.from, (project) => {
      const from = call.agentId(project, body.from);
      return {
        project,
        actor: { role: 'agent', id: from },
        draft: { ...body, from, threadId: body.thread_id, ackRequired: body.ack_required },
        live: body.transport === 'live' ? 'or-fail' : body.transport === 'both',
      };
    });
  const { message, delivery, denied } = await sendMail(call.store, compose, {
    type,
    windowKey: body.target_window_uuid,
  });
  return {
    message_id: message.id,
    cursor: message.cursor,
    denied: denied.length > 0 ? denied : undefined,
    delivery: message.to.length === 1 ? Object.values(delivery)[0] : delivery,
  };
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
    broadcast(call.store, found, { ...draft, from: call.agentId(found, draft.from) }),
  );
  return { message_id: message.id, cursor: message.cursor, delivered: delivered.length, denied };
}

/** intermute's clients leave out the project or the agent, and take anything but 200 for a failure. */
function markAs(call: Call, as: 'read' | 'ack'): void {
  const query = call.query({ project: Text, agent: Text });
  const named = call.body({ agent: Text }).agent || query.agent;
  const message = findMessage(call.store, call.projectIfAny(query.project, named), call.param('id'));
  if (!message) return;
  const [sole, ...others] = recipientsOf(call.store, message);
  const agent = named
    ? call.agentId(projectById(call.store, message.project), named)
    : others.length === 0 && sole;
  if (agent) mark(call.store, message, agent, as);
}
