import type { Agent } from './identity/agents';
import { conflictWith, type Conflict } from './reservations/conflicts';
import { isActive, reservationsOver, targetOf, type Reservation } from './reservations/records';
import { staleAcks, type Delivered, type Message } from './mail/messages';
import type { Project } from './scopes';
import type { CoordinationStore } from './store';
import type { WindowIdentity } from './identity/windows';

// The JSON that intermute's clients read. HTTP, MCP and the commands for identities and mail all use it.

export interface WireAgent {
  agent_id: string;
  session_id: string;
  name: string;
  project: string;
  capabilities: string[];
  metadata: Record<string, string>;
  status: string;
  last_seen: string;
  created_at: string;
}

export interface WireWindow {
  id: string;
  project: string;
  window_uuid: string;
  agent_id: string;
  display_name: string;
  tmux_target?: string;
  created_at: string;
  last_active_at: string;
  expires_at?: string;
}

export interface WireReservation {
  id: string;
  agent_id: string;
  project: string;
  path_pattern: string;
  exclusive: boolean;
  reason?: string;
  created_at: string;
  expires_at: string;
  released_at?: string;
  is_active: boolean;
}

export interface WireConflict {
  reservation_id: string;
  agent_id: string;
  held_by: string;
  pattern: string;
  reason?: string;
  expires_at: string;
  exclusive: boolean;
  seconds_left: number | null;
  holder_active: boolean;
  example_path: string;
}

export interface WireMessage {
  id: string;
  thread_id: string;
  project: string;
  from: string;
  to: string[];
  cc?: string[];
  subject: string;
  topic?: string;
  body: string;
  importance?: string;
  ack_required?: boolean;
  created_at: string;
  cursor: number;
  read_at?: string;
  acked_at?: string;
}

/** Clients require a time, also of a reservation that has no limit. */
const NEVER = '9999-12-31T23:59:59.000Z';

const MAX_TTL_MINUTES = 24 * 60;

/** Clients count in minutes, and expect anything longer than a day to be cut to one. */
export function wireTtlSeconds(minutes: number): number {
  return Math.ceil(Math.min(minutes, MAX_TTL_MINUTES) * 60);
}

export function wireTime(ms: number): string {
  return new Date(ms).toISOString();
}

function optionalTime(ms: number | null | undefined): string | undefined {
  return typeof ms === 'number' ? wireTime(ms) : undefined;
}

export function wireAgent(agent: Agent, project: string): WireAgent {
  return {
    agent_id: agent.id,
    session_id: agent.sessionId,
    name: agent.name,
    project,
    capabilities: agent.capabilities,
    metadata: agent.metadata,
    status: agent.status,
    last_seen: wireTime(agent.lastSeen),
    created_at: wireTime(agent.createdAt),
  };
}

export function wireWindow(window: WindowIdentity, project: string): WireWindow {
  return {
    id: window.id,
    project,
    window_uuid: window.windowKey,
    agent_id: window.agentId,
    display_name: window.displayName,
    tmux_target: window.tmuxTarget ?? undefined,
    created_at: wireTime(window.createdAt),
    last_active_at: wireTime(window.lastActiveAt),
    expires_at: optionalTime(window.expiresAt),
  };
}

export function wireReservation(reservation: Reservation, project: string, now: number): WireReservation {
  return {
    id: String(reservation.id),
    agent_id: reservation.owner,
    project,
    path_pattern: reservation.pattern,
    exclusive: reservation.exclusive,
    reason: reservation.reason || undefined,
    created_at: wireTime(reservation.createdAt),
    expires_at: optionalTime(reservation.expiresAt) ?? NEVER,
    released_at: optionalTime(reservation.releasedAt),
    is_active: isActive(reservation, now),
  };
}

export function wireConflict(conflict: Conflict): WireConflict {
  return {
    reservation_id: conflict.id,
    agent_id: conflict.owner,
    held_by: conflict.name,
    pattern: conflict.pattern,
    reason: conflict.reason || undefined,
    expires_at: optionalTime(conflict.expiresAt) ?? NEVER,
    exclusive: conflict.exclusive,
    seconds_left: conflict.secondsLeft,
    holder_active: conflict.active,
    example_path: conflict.example,
  };
}

/** What a reserve of this pattern would run into, the caller's own reservations included. */
export function wireConflictsOver(
  store: CoordinationStore,
  project: Project,
  pattern: string,
  exclusive = true,
): WireConflict[] {
  return reservationsOver(store, project, targetOf(project, pattern))
    .filter(({ reservation }) => exclusive || reservation.exclusive)
    .map(({ reservation, example }) => wireConflict(conflictWith(store, project, reservation, example)));
}

export function wireMessage(message: Message & Partial<Delivered>, project = message.scope): WireMessage {
  return {
    id: message.id,
    thread_id: message.threadId,
    project,
    from: message.from,
    to: message.to,
    cc: message.cc.length > 0 ? message.cc : undefined,
    // Always there: one message without it makes interlock's hooks skip the whole inbox.
    subject: message.subject,
    topic: message.topic || undefined,
    body: message.body,
    importance: message.importance || undefined,
    ack_required: message.ackRequired || undefined,
    created_at: wireTime(message.createdAt),
    cursor: message.cursor,
    read_at: optionalTime(message.readAt),
    acked_at: optionalTime(message.ackedAt),
  };
}

/** `next_cursor` is for clients that page by a string, and stays as it was once there is nothing more. */
export function wirePage(
  messages: Message[],
  since = 0,
  project?: string,
): { messages: WireMessage[]; cursor: number; next_cursor: string } {
  const cursor = messages.at(-1)?.cursor ?? since;
  return {
    messages: messages.map((message) => wireMessage(message, project)),
    cursor,
    next_cursor: cursor === 0 ? '' : String(cursor),
  };
}

export function wireStaleAcks(
  store: CoordinationStore,
  project: Project,
  agent: string,
  { ttl_seconds = 1800, limit = 20 }: { ttl_seconds?: number; limit?: number },
): object {
  const messages = staleAcks(store, project, agent, ttl_seconds, limit).map((message) => ({
    ...wireMessage(message),
    kind: message.kind,
    read_at: optionalTime(message.readAt) ?? null,
    age_seconds: Math.floor((store.now() - message.createdAt) / 1000),
  }));
  return { project: project.name, agent, ttl_seconds, count: messages.length, messages };
}
