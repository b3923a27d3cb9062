import { z } from 'zod';
import {
  FOCUS_STATES,
  POLICIES,
  listAgents,
  markSeen,
  registerAgent,
  updateAgent,
  type Agent,
} from '../../coordination/identity/agents';
import { projectById } from '../../coordination/scopes';
import { wireAgent, wireTime } from '../../coordination/wire';
import { MullionError } from '../../shared/errors';
import { Text, optional, route, type Api, type Call } from './call';

const Metadata = z.record(z.string(), z.string());
const Policy = optional(z.enum([...POLICIES, '']));

export function addAgentRoutes(api: Api): void {
  api.post('/api/agents', route(register));
  api.get('/api/agents', route(list));
  api.get('/api/agents/presence', route(presence));
  api.post('/api/agents/:id/heartbeat', route(heartbeat));
  api.patch('/api/agents/:id/metadata', route(mergeMetadata));
  api.get(
    '/api/agents/:id/policy',
    route((call) => policiesOf(call.agentInPath().agent)),
  );
  api.on(['POST', 'PUT'], '/api/agents/:id/policy', route(setPolicies));
}

function register(call: Call): object {
  const { id, agent_id, project, session_id, ...profile } = call.body({
    id: Text,
    agent_id: Text,
    name: Text,
    project: Text,
    session_id: Text,
    capabilities: optional(z.array(z.string())),
    metadata: optional(Metadata),
    status: Text,
  });
  if (session_id && !z.guid().safeParse(session_id).success) {
    return Response.json({ error: 'session_id must be a UUID', code: 'invalid_session_id' }, { status: 400 });
  }
  const registration = {
    ...profile,
    id: id || agent_id,
    sessionId: session_id,
    status: profile.status || undefined,
  };
  const agent = call.writeIn(project, profile.name || registration.id, (found) =>
    registerAgent(call.store, found, registration),
  );
  return { agent_id: agent.id, session_id: agent.sessionId, name: agent.name, token: agent.token, cursor: 0 };
}

function list(call: Call): object {
  const { project, capability } = call.query({ project: Text, capability: Text });
  const agents = listAgents(call.store, call.projectIfAny(project), capability?.split(','));
  return {
    agents: agents.map((agent) => wireAgent(agent, project ?? projectById(call.store, agent.project).name)),
  };
}

function presence(call: Call): object {
  const { project, ...wanted } = call.query({ project: Text, repo: Text, active_bead_id: Text });
  const agents = listAgents(call.store, call.projectIfAny(project))
    .filter(({ metadata }) =>
      Object.entries(wanted).every(([key, value]) => !value || metadata[key] === value),
    )
    .map(({ id, status, lastSeen, metadata }) => ({
      agent_id: id,
      kind: metadata.agent_kind ?? metadata.kind ?? '',
      status: metadata.status ?? status,
      last_seen: wireTime(lastSeen),
      repo: metadata.repo ?? '',
      files: filesIn(metadata.files ?? ''),
      objective: metadata.objective ?? '',
      confidence: metadata.active_bead_confidence ?? metadata.confidence ?? '',
      active_bead_id: metadata.active_bead_id ?? '',
      thread_id: metadata.thread_id ?? '',
    }));
  return { agents };
}

/** Metadata values are text, so clients write a list as JSON or with commas. */
function filesIn(text: string): string[] {
  try {
    return z.array(z.string()).parse(JSON.parse(text));
  } catch {
    return text
      .split(',')
      .map((file) => file.trim())
      .filter(Boolean);
  }
}

function heartbeat(call: Call): object {
  const { focus_state } = call.body({ focus_state: optional(z.enum([...FOCUS_STATES, ''])) });
  const { agent, project } = call.agentInPath();
  call.store.write(() => {
    markSeen(call.store, agent.id, project, 0);
    if (focus_state) updateAgent(call.store, agent, { focusState: focus_state });
  });
  return { agent_id: agent.id };
}

function mergeMetadata(call: Call): object {
  const { metadata } = call.body({ metadata: Metadata });
  if (Object.keys(metadata).length === 0) throw new MullionError('usage', 'metadata: is empty');
  const { agent, project } = call.agentInPath();
  call.agentId(project, agent.id);
  return wireAgent(updateAgent(call.store, agent, { metadata }), project.name);
}

function setPolicies(call: Call): object {
  const body = call.body({ policy: Policy, live_contact_policy: Policy });
  const changes = { policy: body.policy || undefined, livePolicy: body.live_contact_policy || undefined };
  if (!changes.policy && !changes.livePolicy)
    throw new MullionError('usage', 'Give policy or live_contact_policy.');
  return policiesOf(updateAgent(call.store, call.agentInPath().agent, changes));
}

function policiesOf({ id, policy, livePolicy }: Agent): object {
  return { agent_id: id, policy, live_contact_policy: livePolicy };
}
