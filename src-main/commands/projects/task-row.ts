// A task as `task list` shows it.
import { paneAgentId } from '../../coordination/identity/panes';
import type { Reason, TaskState } from '../../model/pane-state';
import { find, lastSegment, titleOf } from '../../model/queries';
import type { PaneId, State, Task } from '../../model/state';
import { paneTitle, panesOfTask, statusOf, taskTitle } from '../../model/task-status';
import { branchOf, changesIn } from '../../git/status';
import { describeConflict, type Conflict } from '../../shared/task-progress';
import type { AppContext } from '../app-context';
import { mayReadTask } from '../authorise';
import type { listCommand, unreservedCommand } from '../coordination/reservations';
import { progressOf } from '../review/progress';
import { lastLineOf } from './last-line';
import { checkoutOf } from './common';
import { listeningOf } from './task-ports';
import { worktreePathOf } from './task-worktree';

export interface TaskSummary {
  id: string;
  name: string;
  project: string;
  cwd: string;
  state: TaskState;
  reason: Reason | null;
  /** When it entered that state, in RFC 3339. Null once its tabs are closed. */
  since: string | null;
  branch: string | null;
  worktree: boolean;
  changed: string[];
  /** Commits and lines against its base, uncommitted work included. */
  ahead: number;
  behind: number;
  added: number;
  removed: number;
  conflicts: Conflict[];
  holds: string[];
  /** Its changed files that another agent has reserved. */
  breaches: { path: string; holder: string; pattern: string }[];
  /** For each `holder` above that is a pane, the title of its task. */
  holderTitles: Record<string, string>;
  /** The first of its ten ports, if it has a worktree. */
  port: number | null;
  /** The ports that its programs listen on. */
  listening: number[];
  panes: PaneId[];
  /** Its question or reply, or else its last line. Null for a pane that lacks the grant to read that task. */
  lastLine: string | null;
}

/** The states are those of the moment of the call, however long git takes. */
export async function summarise(context: AppContext, tasks: Task[]): Promise<TaskSummary[]> {
  const { state } = context.store;
  const reservations = await context.call<typeof listCommand>('coordination.list', { active: true });
  const [listening, progress] = await Promise.all([listeningOf(state, tasks), progressOf(context, tasks)]);
  const summaries: TaskSummary[] = [];
  // One at a time, since each starts git.
  for (const task of tasks) {
    const panes = panesOfTask(state, task.id).map(({ id }) => id);
    const owners = panes.map(paneAgentId);
    const { pane, message, since, ...status } = statusOf(state, task.id);
    const checkout = checkoutOf(task);
    // A task whose folder has gone is still listed, so that it can be finished.
    const [branch, changes, lastLine] = await Promise.all([
      checkout && branchOf(checkout, context.signal).catch(() => null),
      checkout ? changesIn(checkout, context.signal).catch(() => []) : [],
      pane && mayReadTask(context, task.id) ? (message ?? lastLineOf(context, pane.id)) : null,
    ]);
    const mayBreach = checkout && changes.length > 0 && reservations.length > 0;
    const breaches = mayBreach ? await breachesIn(context, checkout) : [];
    const { ahead = 0, behind = 0, added = 0, removed = 0, conflicts = [] } = progress[task.id] ?? {};
    summaries.push({
      id: task.id,
      name: taskTitle(state, task, titleOf),
      project: task.project,
      cwd: task.cwd,
      ...status,
      since: since === null ? null : new Date(since).toISOString(),
      branch,
      worktree: worktreePathOf(context, task) !== null,
      changed: changes.map(({ path }) => path),
      ahead,
      behind,
      added,
      removed,
      conflicts,
      holds: reservations.filter(({ owner }) => owners.includes(owner)).map(({ pattern }) => pattern),
      breaches,
      holderTitles: titlesOf(state, breaches),
      port: task.port ?? null,
      listening: listening[task.id] ?? [],
      panes,
      lastLine,
    });
  }
  return summaries;
}

async function breachesIn(context: AppContext, checkout: string): Promise<TaskSummary['breaches']> {
  const changes = await context.call<typeof unreservedCommand>('coordination.unheld', {
    scope: checkout,
    here: true,
  });
  return changes.flatMap(({ path, reserved_by: other }) =>
    other ? { path, holder: other.name, pattern: other.pattern } : [],
  );
}

function titlesOf(state: State, breaches: TaskSummary['breaches']): TaskSummary['holderTitles'] {
  const holders = Object.values(state.panes).filter(({ name }) =>
    breaches.some(({ holder }) => holder === name),
  );
  return Object.fromEntries(holders.map((pane) => [pane.name, paneTitle(state, pane)]));
}

export function printTask(task: TaskSummary): string {
  const { id, name, project, state, reason, branch, changed, holds, listening, lastLine } = task;
  const { ahead, behind, added, removed, conflicts, breaches, holderTitles } = task;
  const facts = [
    reason,
    lastSegment(project),
    branch,
    ahead > 0 && `${ahead} ahead`,
    behind > 0 && `${behind} behind`,
    added + removed > 0 && `+${added} -${removed}`,
    changed.length > 0 && `${changed.length} changed`,
    listening.length > 0 && `listens on ${listening.join(' ')}`,
    holds.length > 0 && `holds ${holds.join(' ')}`,
  ];
  const heading = `${id}  ${state.replace('-', ' ').padEnd(9)}  ${name}  (${facts.filter(Boolean).join(', ')})`;
  const warnings = breaches.map(
    ({ path, holder }) =>
      `WARNING: it changed ${path}, which ${find(holderTitles, holder) ?? holder} has reserved.`,
  );
  return [heading, ...conflicts.map(describeConflict), ...warnings, ...(lastLine ? [lastLine] : [])].join(
    '\n    ',
  );
}
