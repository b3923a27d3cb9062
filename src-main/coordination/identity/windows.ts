import { randomUUID } from 'node:crypto';
import { MullionError } from '../../shared/errors';
import { agentsNamed, findAgent, meansOperator, updateAgent } from './agents';
import { recordEvent } from '../events';
import { checkName, normaliseName } from '../limits';
import { safeId, safeName } from './names';
import type { Project } from '../scopes';
import { readSettings } from '../stored-settings';
import type { CoordinationStore } from '../store';

/** Which agent belongs to a terminal window, so that whatever starts there next is the same agent. */
export interface WindowIdentity {
  id: string;
  project: number;
  windowKey: string;
  agentId: string;
  displayName: string;
  tmuxTarget: string | null;
  /** 1 while it is an open Mullion pane. */
  isPane: number;
  createdAt: number;
  lastActiveAt: number;
  expiresAt: number | null;
}

export interface WindowUpsert {
  windowKey: string;
  agentId: string;
  /** Like the target, kept when absent. */
  displayName?: string;
  tmuxTarget?: string;
  isPane?: boolean;
}

const SELECT = `SELECT id, project, window_uuid AS windowKey, agent_id AS agentId, display_name AS displayName,
  tmux_target AS tmuxTarget, is_pane AS isPane, created_at AS createdAt, last_active_at AS lastActiveAt,
  expires_at AS expiresAt FROM window_identities`;

/** Unused is the same as expired, whether or not a sweep has said so yet. An open pane is in use, as is an agent that calls. */
const IN_USE = `(is_pane OR last_active_at > :unusedSince OR EXISTS (
  SELECT 1 FROM agents WHERE agents.id = agent_id AND agents.project = window_identities.project
  AND last_seen > :unusedSince))`;

export function listWindows(store: CoordinationStore, project: Project): WindowIdentity[] {
  return store.all(
    `${SELECT} WHERE project = :project AND expires_at IS NULL AND ${IN_USE} ORDER BY last_active_at DESC, rowid DESC`,
    { project: project.id, unusedSince: unusedSince(store) },
  );
}

export function lookupWindow(
  store: CoordinationStore,
  project: Project,
  windowKey: string,
): WindowIdentity | undefined {
  return store.get(
    `${SELECT} WHERE project = :project AND window_uuid = :windowKey AND expires_at IS NULL AND ${IN_USE}`,
    { project: project.id, windowKey: checkName('window key', windowKey), unusedSince: unusedSince(store) },
  );
}

function requireWindow(store: CoordinationStore, project: Project, windowKey: string): WindowIdentity {
  const window = lookupWindow(store, project, windowKey);
  if (window) return window;
  throw new MullionError('not-found', `There is no identity "${windowKey}" in the project ${project.name}.`);
}

/** Keeps the row's id and creation time, touches it, and revives it if it had expired. */
export function upsertWindow(
  store: CoordinationStore,
  project: Project,
  upsert: WindowUpsert,
): WindowIdentity {
  const agentId = safeId(upsert.agentId);
  return store.write(() => {
    const before = lookupWindow(store, project, upsert.windowKey);
    const oldName = before?.agentId === agentId ? before.displayName : undefined;
    const displayName = upsert.displayName?.trim() ? safeName(upsert.displayName) : (oldName ?? agentId);
    store.run(
      `INSERT INTO window_identities
         (id, project, window_uuid, agent_id, display_name, tmux_target, is_pane, created_at, last_active_at)
       VALUES (:id, :project, :windowKey, :agentId, :displayName, :tmuxTarget, :isPane, :now, :now)
       ON CONFLICT (project, window_uuid) DO UPDATE SET
         agent_id = :agentId, display_name = :displayName, tmux_target = coalesce(:tmuxTarget, tmux_target),
         is_pane = max(is_pane, :isPane), last_active_at = :now, expires_at = NULL`,
      {
        id: randomUUID(),
        project: project.id,
        windowKey: checkName('window key', upsert.windowKey),
        agentId,
        displayName,
        tmuxTarget: upsert.tmuxTarget || null,
        isPane: Number(upsert.isPane ?? false),
        now: store.now(),
      },
    );
    // Conflicts and mail go by the agent's name, so renaming its window renames it too.
    const agent = findAgent(store, project.id, agentId);
    if (agent && oldName !== undefined && oldName !== displayName) {
      updateAgent(store, agent, { name: displayName });
      recordEvent(store, 'identity.renamed', project.id, {
        agent_id: agentId,
        name: displayName,
        was: agent.name,
      });
    }
    return requireWindow(store, project, upsert.windowKey);
  });
}

export function renameWindow(
  store: CoordinationStore,
  project: Project,
  windowKey: string,
  name: string,
): WindowIdentity {
  const displayName = safeName(name);
  if (meansOperator(displayName))
    throw new MullionError('name-taken', `"${displayName}" is the operator's name.`);
  return store.write(() => {
    const { agentId } = requireWindow(store, project, windowKey);
    const namesakes = agentsNamed(store, project, displayName).filter((agent) => agent.id !== agentId);
    if (
      listWindows(store, project).some((window) => namesakes.some((agent) => agent.id === window.agentId))
    ) {
      throw new MullionError(
        'name-taken',
        `Another agent in ${project.name} is already named "${displayName}".`,
      );
    }
    return upsertWindow(store, project, { windowKey, agentId, displayName });
  });
}

/** The row stays, marked. Returns false when there was nothing to expire. */
export function expireWindow(store: CoordinationStore, project: number, windowKey: string): boolean {
  return store.write(() => {
    const expired = store.run(
      `UPDATE window_identities SET expires_at = ?, is_pane = 0
       WHERE project = ? AND window_uuid = ? AND expires_at IS NULL`,
      store.now(),
      project,
      normaliseName(windowKey),
    );
    if (expired) recordEvent(store, 'identity.expired', project, { window_uuid: windowKey });
    return expired > 0;
  });
}

export function expireUnusedWindows(store: CoordinationStore): void {
  const unused = store.all<WindowIdentity>(`${SELECT} WHERE expires_at IS NULL AND NOT ${IN_USE}`, {
    unusedSince: unusedSince(store),
  });
  for (const window of unused) expireWindow(store, window.project, window.windowKey);
}

/** One window has a row in each project that it has worked in. */
export function windowsWithKey(store: CoordinationStore, windowKey: string): WindowIdentity[] {
  return store.all(`${SELECT} WHERE window_uuid = ?`, windowKey);
}

/** A pane that seems to be from the future was registered before the clock was set back. */
export function paneKeysOlderThan(store: CoordinationStore, time: number): string[] {
  const sql =
    'SELECT DISTINCT window_uuid AS key FROM window_identities WHERE is_pane AND created_at NOT BETWEEN ? AND ?';
  return store.all<{ key: string }>(sql, time, store.now()).map(({ key }) => key);
}

/** For a process that knows the panes are still open. */
export function refreshPaneWindows(store: CoordinationStore): void {
  store.run('UPDATE window_identities SET last_active_at = ? WHERE is_pane', store.now());
}

function unusedSince(store: CoordinationStore): number {
  return store.now() - readSettings(store).identityTtlSeconds * 1000;
}
