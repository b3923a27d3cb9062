import { resolveAgentId } from '../../coordination/identity/agents';
import { clearPoke, findMessage, inbox, inboxCounts, pendingPokes } from '../../coordination/mail/messages';
import { thread, threadsOf, topicMessages } from '../../coordination/mail/messages';
import { wirePage, wireStaleAcks, wireTime } from '../../coordination/wire';
import { Count, Filled, Text, route, type Api, type Call } from './call';

export function addReadingRoutes(api: Api): void {
  api.get('/api/inbox/pokes', route(pokes));
  api.post('/api/inbox/pokes/:id/ack', route(ackPoke));
  api.get('/api/inbox/:agent', route(readInbox));
  api.get('/api/inbox/:agent/counts', route(counts));
  api.get('/api/inbox/:agent/stale-acks', route(stale));
  api.get('/api/threads', route(threads));
  api.get('/api/threads/:id', route(readThread));
  api.get('/api/topics/:project/:topic', route(readTopic));
}

/** Clients spell the cursor either way. */
function pageOf(call: Call): { since?: number; limit?: number; named?: string } {
  const query = call.query({ project: Text, since_cursor: Count, cursor: Count, limit: Count });
  return { since: query.since_cursor ?? query.cursor, limit: query.limit, named: query.project };
}

function readInbox(call: Call): object {
  const { named, ...page } = pageOf(call);
  const project = call.projectIfAny(named, call.param('agent'));
  return wirePage(
    inbox(call.store, project, call.agentId(project, call.param('agent')), page),
    page.since,
    named,
  );
}

function counts(call: Call): object {
  const project = call.project(call.query({ project: Text }).project, call.param('agent'));
  return inboxCounts(call.store, project, resolveAgentId(call.store, project, call.param('agent')));
}

function stale(call: Call): object {
  const query = call.query({ project: Text, ttl_seconds: Count, limit: Count });
  const project = call.project(query.project, call.param('agent'));
  return wireStaleAcks(call.store, project, resolveAgentId(call.store, project, call.param('agent')), query);
}

function threads(call: Call): object {
  const { agent } = call.query({ agent: Filled });
  const { named, since: before, limit } = pageOf(call);
  const project = call.projectIfAny(named, agent);
  const found = threadsOf(call.store, project, call.agentId(project, agent), before, limit);
  return {
    threads: found.map((summary) => ({ ...summary, last_at: wireTime(summary.last_at) })),
    cursor: found.at(-1)?.last_cursor ?? before ?? 0,
  };
}

function readThread(call: Call): object {
  const { named, ...page } = pageOf(call);
  const messages = thread(call.store, call.projectIfAny(named), call.param('id'), page);
  return { thread_id: call.param('id'), ...wirePage(messages, page.since, named) };
}

function readTopic(call: Call): object {
  const page = pageOf(call);
  const named = call.param('project');
  return wirePage(
    topicMessages(call.store, call.project(named), call.param('topic'), page),
    page.since,
    named,
  );
}

function pokes(call: Call): object {
  const query = call.query({ project: Text, agent: Filled });
  const project = call.project(query.project, query.agent);
  return {
    pokes: pendingPokes(call.store, project, call.agentId(project, query.agent)).map(
      ({ id, from, body, createdAt }) => ({
        message_id: id,
        sender: from,
        body,
        created_at: new Date(createdAt).toUTCString(),
      }),
    ),
  };
}

function ackPoke(call: Call): object {
  const query = call.query({ project: Text, agent: Filled });
  const project = call.project(query.project, query.agent);
  const message = findMessage(call.store, project, call.param('id'));
  if (message) clearPoke(call.store, message, call.agentId(project, query.agent));
  return { status: 'ok' };
}
