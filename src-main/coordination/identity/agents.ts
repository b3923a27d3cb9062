import { randomUUID } from 'node:crypto';
import { MullionError } from '../../shared/errors';
import { recordEvent } from '../events';
import { LIMITS, checkName } from '../limits';
import { safeId, safeName, storedName } from './names';
import type { Project } from '../scopes';
import type { CoordinationStore } from '../store';

export const POLICIES = ['open', 'auto', 'contacts_only', 'block_all'] as const;
export const FOCUS_STATES = ['at-prompt', 'tool-use', 'thinking', 'unknown'] as const;
export type Policy = (typeof POLICIES)[number];

export interface Agent {
  project: number;
  id: string;
  name: string;
  sessionId: string;
  token: string | null;
  capabilities: string[];
  metadata: Record<string, string>;
  status: string;
  focusState: (typeof FOCUS_STATES)[number];
  policy: Policy;
  livePolicy: Policy;
  createdAt: number;
  lastSeen: number;
}

export type AgentChanges = Partial<Omit<Agent, 'project' | 'id' | 'createdAt' | 'lastSeen'>>;

/** The operator, as a sender whom no contact policy refuses, and as a recipient. */
export const OPERATOR = 'operator';

/** An agent that has been silent for this long no longer counts as active. */
export const ACTIVE_MS = 5 * 60_000;
/** `lastSeen` is written at most this often. */
export const FRESH_MS = 5000;

type Row = Omit<Agent, 'capabilities' | 'metadata'> & { capabilities: string; metadata: string };

export function meansOperator(name: string): boolean {
  return name.toLowerCase() === OPERATOR;
}

export function findAgent(store: CoordinationStore, project: number, id: string): Agent | undefined {
  return agentsWhere(store, 'id = ? AND project = ?', id, project)[0];
}

export function requireAgent(store: CoordinationStore, project: Project, nameOrId: string): Agent {
  const agent = findAgent(store, project.id, resolveAgentId(store, project, nameOrId));
  if (agent) return agent;
  throw new MullionError('not-found', `There is no agent "${nameOrId}" in the project ${project.name}.`);
}

export function agentWithToken(store: CoordinationStore, token: string): Agent | undefined {
  return agentsWhere(store, 'token = ?', token)[0];
}

/** The latest seen first. With `capabilities`, only those that have at least one of them. */
export function listAgents(
  store: CoordinationStore,
  project?: Project,
  capabilities: string[] = [],
): Agent[] {
  const agents = project ? agentsWhere(store, 'project = ?', project.id) : agentsWhere(store, 'TRUE');
  const wanted = capabilities.map((capability) => capability.trim()).filter(Boolean);
  return agents.filter(
    (agent) => wanted.length === 0 || wanted.some((one) => agent.capabilities.includes(one)),
  );
}

export function agentsNamed(store: CoordinationStore, project: Project, name: string): Agent[] {
  return agentsWhere(store, 'project = ? AND name = ? COLLATE NOCASE', project.id, name);
}

/** An id as it is; a name as the id of the one agent it can mean; any other text as it is. */
export function resolveAgentId(store: CoordinationStore, project: Project, nameOrId: string): string {
  const text = checkName('agent', nameOrId);
  const known = findAgent(store, project.id, text) ?? findAgent(store, project.id, safeId(text));
  if (known) return known.id;
  const named = agentsNamed(store, project, storedName(text));
  // An agent may have registered as `Operator`, and then that one spelling is its own.
  if (text === OPERATOR || (meansOperator(text) && !named.some(({ name }) => name === text))) return OPERATOR;
  // The name of a closed pane may be reused, so prefer the open one.
  const [only, ...others] = named.length > 1 ? named.filter((agent) => hasOpenPane(store, agent)) : named;
  if (only && others.length === 0) return only.id;
  if (named.length === 0) return text;
  const ids = named.map((agent) => agent.id).join(', ');
  throw new MullionError(
    'ambiguous-name',
    `Several agents are named "${text}". Use one of their ids: ${ids}.`,
  );
}

/** An owner's name, or its id if it never registered. */
export function nameOf(store: CoordinationStore, project: number, id: string): string {
  return store.value<string>('SELECT name FROM agents WHERE id = ? AND project = ?', id, project) ?? id;
}

/** Creates the agent if it is new. `name` applies only then: an existing agent keeps its own. */
export function ensureAgent(store: CoordinationStore, project: Project, id: string, name?: string): Agent {
  return (
    findAgent(store, project.id, id) ??
    store.write(() => {
      const first = safeName(name?.trim() || id);
      const created = store.run(
        'INSERT OR IGNORE INTO agents (project, id, name, created_at, last_seen) VALUES (?, ?, ?, ?, ?)',
        project.id,
        id,
        first,
        store.now(),
        store.now(),
      );
      if (created) recordEvent(store, 'identity.registered', project.id, { agent_id: id, name: first });
      return requireAgent(store, project, id);
    })
  );
}

export interface Registration extends Pick<
  AgentChanges,
  'sessionId' | 'capabilities' | 'metadata' | 'status'
> {
  id?: string;
  name?: string;
}

/** Resumes the agent that the id, a pane's name or the session belongs to, or else creates one. */
export function registerAgent(
  store: CoordinationStore,
  project: Project,
  { id, name, ...profile }: Registration,
): Agent {
  return store.write(() => {
    const wantedId = id?.trim() ? safeId(id) : undefined;
    const wantedName = name?.trim() ? safeName(name) : undefined;
    const known =
      (wantedId && findAgent(store, project.id, wantedId)) ||
      (wantedName && agentsNamed(store, project, wantedName).find((agent) => hasOpenPane(store, agent))) ||
      (profile.sessionId &&
        agentsWhere(store, 'project = ? AND session_id = ?', project.id, profile.sessionId)[0]);
    const fresh = randomUUID();
    const agent =
      known ||
      ensureAgent(store, project, wantedId ?? fresh, wantedName ?? wantedId ?? `agent-${fresh.slice(0, 8)}`);
    markSeen(store, agent.id, project);
    return updateAgent(store, agent, {
      ...profile,
      // A client's environment still has the name that its window started with, and must not undo a rename.
      name: hasWindow(store, agent) ? undefined : wantedName,
      sessionId: profile.sessionId || agent.sessionId || fresh,
      token: agent.token ?? randomUUID(),
    });
  });
}

/** Metadata is merged key by key; everything else given replaces what was there. */
export function updateAgent(store: CoordinationStore, { project, id }: Agent, changes: AgentChanges): Agent {
  return store.write(() => {
    const before = findAgent(store, project, id);
    if (!before) throw new MullionError('not-found', `There is no agent "${id}".`);
    const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
    const agent: Agent = { ...before, ...given, metadata: { ...before.metadata, ...changes.metadata } };
    const row = {
      ...agent,
      capabilities: JSON.stringify(agent.capabilities),
      metadata: JSON.stringify(agent.metadata),
    };
    if (Buffer.byteLength(row.capabilities + row.metadata + row.status) > LIMITS.metadataBytes) {
      throw new MullionError(
        'too-large',
        `An agent's metadata may be at most ${LIMITS.metadataBytes} bytes.`,
      );
    }
    store.run(
      `UPDATE agents SET name = :name, session_id = :sessionId, token = :token, capabilities = :capabilities,
         metadata = :metadata, status = :status, focus_state = :focusState, policy = :policy, live_policy = :livePolicy
       WHERE id = :id AND project = :project`,
      row,
    );
    return agent;
  });
}

/** Any call by an agent shows that it is alive. Without a project, it counts in all that the agent is in. */
export function markSeen(store: CoordinationStore, id: string, project?: Project, freshMs = FRESH_MS): void {
  const now = store.now();
  const stale = agentsWhere(store, 'id = ?', id).filter(
    (agent) => (!project || agent.project === project.id) && Math.abs(now - agent.lastSeen) >= freshMs,
  );
  if (stale.length === 0) return;
  store.writeUnlessBusy(() => {
    for (const agent of stale)
      store.run('UPDATE agents SET last_seen = ? WHERE id = ? AND project = ?', now, id, agent.project);
  });
}

function hasWindow(store: CoordinationStore, { project, id }: Agent): boolean {
  const sql = 'SELECT 1 FROM window_identities WHERE project = ? AND agent_id = ? AND expires_at IS NULL';
  return store.get(sql, project, id) !== undefined;
}

function hasOpenPane(store: CoordinationStore, { project, id }: Agent): boolean {
  const sql = 'SELECT 1 FROM window_identities WHERE project = ? AND agent_id = ? AND is_pane';
  return store.get(sql, project, id) !== undefined;
}

function agentsWhere(store: CoordinationStore, condition: string, ...values: (string | number)[]): Agent[] {
  const rows = store.all<Row>(
    `SELECT project, id, name, session_id AS sessionId, token, capabilities, metadata, status,
       focus_state AS focusState, policy, live_policy AS livePolicy, created_at AS createdAt, last_seen AS lastSeen
     FROM agents WHERE ${condition} ORDER BY last_seen DESC, rowid DESC`,
    ...values,
  );
  return rows.map((row) => ({
    ...row,
    capabilities: JSON.parse(row.capabilities) as string[],
    metadata: JSON.parse(row.metadata) as Record<string, string>,
  }));
}
