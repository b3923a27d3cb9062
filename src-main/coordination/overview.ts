import { setTimeout as sleep } from 'node:timers/promises';
import { ACTIVE_MS, OPERATOR, listAgents } from './identity/agents';
import { expiryCauseOf, listReservations, type ReservationType } from './reservations/records';
import { probeOwner } from './reservations/processes';
import { holdersBlocking, waitersAhead, waitersIn } from './reservations/queue';
import { inboxCounts, latestMail } from './mail/messages';
import { describeStep } from './mail/negotiation';
import { isPaneAgent } from './identity/panes';
import { fixedPart } from './patterns/syntax';
import { allProjects, exactScope, type Project } from './scopes';
import { retryWhileBusy, type CoordinationStore } from './store';
import { listWindows } from './identity/windows';

/** Everything that the Reservations view and the tab badges show. Times are Unix milliseconds. */
export interface Overview {
  projects: ProjectOverview[];
}

/** An owner's id, its name, and its window key, which for a pane is the pane's id. */
export interface AgentRef {
  id: string;
  name: string;
  windowKey: string | null;
}

export interface MessagePreview {
  id: string;
  at: number;
  from: AgentRef;
  /** Its subject and body, cut short. */
  text: string;
  read: boolean;
}

export interface ProjectOverview {
  name: string;
  /** For the `scope` of a command, where `name` may be ambiguous. */
  scope: string;
  root: string | null;
  reservations: {
    id: string;
    type: ReservationType;
    owner: AgentRef;
    pattern: string;
    /** The names up to the first wildcard, and what follows them: nothing for a file, `**` for a folder. */
    path: string[];
    rest: string;
    exclusive: boolean;
    reason: string;
    renewedAt: number;
    expiresAt: number | null;
  }[];
  waiters: {
    id: string;
    owner: AgentRef;
    pattern: string;
    exclusive: boolean;
    reason: string;
    since: number;
    waitsFor: AgentRef[];
  }[];
  /** Newest first. */
  conflicts: {
    cursor: number;
    at: number;
    owner: AgentRef;
    pattern: string;
    blocker: AgentRef;
    blockerPattern: string;
    example: string;
    deadlock: boolean;
  }[];
  agents: (AgentRef & {
    lastActiveAt: number;
    active: boolean;
    unread: number;
    /** Newest first. */
    mail: MessagePreview[];
  })[];
  operatorMail: MessagePreview[];
}

interface ConflictDetails {
  owner: string;
  pattern: string;
  blocker_owner: string;
  blocker_pattern: string;
  example_path: string;
  deadlock?: string[];
}

const RECENT_CONFLICTS = 20;
const RECENT_MAIL = 10;
const PREVIEW_CHARACTERS = 500;
/** An agent without a window or a reservation is shown for this long after it was last seen, unless it was a pane. */
const LINGER_MS = 24 * 3600_000;
/** Reservations run out and processes end without a write, so the overview is also rebuilt on a timer. */
const RECHECK_MS = { soonest: 1000, latest: 30_000 };
/** However large and busy the store, rebuilding uses at most about a fifth of a core. */
const REST_FACTOR = 4;

export function overview(store: CoordinationStore): Overview {
  return store.read(() => ({
    projects: allProjects(store).map((project) => projectOverview(store, project)),
  }));
}

/** The overview now, and again each time that it is different. */
export async function* watchOverview(
  store: CoordinationStore,
  signal: AbortSignal,
): AsyncGenerator<Overview> {
  let last = '';
  while (!signal.aborted) {
    const started = performance.now();
    const [version, current] = await retryWhileBusy(() => [store.version(), overview(store)] as const);
    const text = JSON.stringify(current);
    const cost = performance.now() - started;
    if (text !== last) yield current;
    last = text;
    await sleep(Math.min(cost * REST_FACTOR, RECHECK_MS.soonest));
    await store.changed(version, signal, staysTrueFor(current, store.now()));
  }
}

function staysTrueFor({ projects }: Overview, now: number): number {
  const reservations = projects.flatMap((project) => project.reservations);
  const restsOnProcesses =
    projects.some(({ waiters }) => waiters.length > 0) ||
    reservations.some(({ owner }) => probeOwner(owner.id) !== 'unknown');
  const firstExpiry = reservations.reduce(
    (first, { expiresAt }) => Math.min(first, expiresAt ?? Infinity),
    Infinity,
  );
  return Math.min(firstExpiry - now, restsOnProcesses ? RECHECK_MS.soonest : RECHECK_MS.latest);
}

function projectOverview(store: CoordinationStore, project: Project): ProjectOverview {
  const now = store.now();
  const agents = listAgents(store, project);
  const names = new Map(agents.map((agent) => [agent.id, agent.name]));
  const windows = new Map(
    listWindows(store, project)
      .reverse()
      .map((window) => [window.agentId, window.windowKey]),
  );
  const who = (id: string): AgentRef => ({
    id,
    name: names.get(id) ?? id,
    windowKey: windows.get(id) ?? null,
  });
  const reservations = listReservations(store, { project, active: true }).filter(
    (reservation) => !expiryCauseOf(reservation, now),
  );
  const holders = new Set(reservations.map((reservation) => reservation.owner));
  const mailOf = (agent: string): MessagePreview[] =>
    latestMail(store, project, agent, RECENT_MAIL).map((message) => ({
      id: message.id,
      at: message.createdAt,
      from: who(message.from),
      text: (describeStep(message) ?? `${message.subject}\n${message.body}`)
        .trim()
        .slice(0, PREVIEW_CHARACTERS),
      read: message.readAt !== null,
    }));

  return {
    name: project.name,
    scope: exactScope(project),
    root: project.root,
    reservations: reservations.map(
      ({ id, type, owner, pattern, glob, exclusive, reason, renewedAt, expiresAt }) => ({
        id: String(id),
        type,
        owner: who(owner),
        pattern,
        ...(type === 'named_lock' ? { path: [], rest: pattern } : fixedPart(glob)),
        exclusive,
        reason,
        renewedAt,
        expiresAt,
      }),
    ),
    waiters: waitersIn(store, project).map((waiter) => {
      const { id, owner, pattern, exclusive, reason, since } = waiter;
      const ahead = waitersAhead(store, project, waiter, id).map((earlier) => earlier.owner);
      const waitsFor = [...new Set([...holdersBlocking(store, project, waiter), ...ahead])].map(who);
      return { id: String(id), owner: who(owner), pattern, exclusive, reason, since, waitsFor };
    }),
    conflicts: recentConflicts(store, project, who),
    agents: agents
      .filter(
        ({ id, lastSeen }) =>
          windows.has(id) || holders.has(id) || (!isPaneAgent(id) && now - lastSeen < LINGER_MS),
      )
      .map(({ id, lastSeen }) => ({
        ...who(id),
        lastActiveAt: lastSeen,
        active: now - lastSeen <= ACTIVE_MS,
        unread: inboxCounts(store, project, id).unread,
        mail: mailOf(id),
      })),
    operatorMail: mailOf(OPERATOR),
  };
}

function recentConflicts(
  store: CoordinationStore,
  project: Project,
  who: (id: string) => AgentRef,
): ProjectOverview['conflicts'] {
  const rows = store.all<{ cursor: number; at: number; details: string }>(
    `SELECT cursor, at, details FROM events WHERE type = 'coordination.conflict' AND project = ?
     ORDER BY cursor DESC LIMIT ?`,
    project.id,
    RECENT_CONFLICTS,
  );
  return rows.map(({ cursor, at, details }) => {
    const conflict = JSON.parse(details) as ConflictDetails;
    return {
      cursor,
      at,
      owner: who(conflict.owner),
      pattern: conflict.pattern,
      blocker: who(conflict.blocker_owner),
      blockerPattern: conflict.blocker_pattern,
      example: conflict.example_path,
      deadlock: conflict.deadlock !== undefined,
    };
  });
}
