// What a pane is doing, and whether it needs the operator. A reported status takes precedence over output.
import { isRemote } from '../shared/is-remote';
import type { Pane } from './state';

export const TASK_STATES = ['needs-you', 'working', 'paused', 'idle', 'exited'] as const;
export const REASONS = ['permission', 'question', 'done', 'failed', 'notice', 'reservation'] as const;

/** A `paused` task was interrupted, as by a reboot, and waits to be resumed. */
export type TaskState = (typeof TASK_STATES)[number];
export type Reason = (typeof REASONS)[number];

export interface PaneState {
  state: TaskState;
  reason: Reason | null;
  /** When it entered that state, in Unix milliseconds. */
  since: number;
  /** The question, the reply or the like. Null when the pane's last line should be shown instead. */
  message: string | null;
}

/** `blocked` lasts until the program continues. Every other need lasts until the pane is focused. */
export function needOf({ programStatus: status, attention, exitCode, error }: Pane): PaneState | null {
  const need = (reason: Reason, since: number, message = ''): PaneState => ({
    state: 'needs-you',
    reason,
    since,
    message: message || null,
  });
  if (status?.state === 'blocked') {
    return need(status.kind === 'permission' ? 'permission' : 'question', status.since, status.message);
  }
  if (status?.state === 'error')
    return need('failed', status.since, status.message || 'It reported an error.');
  if (attention && (exitCode || error)) return need('failed', attention.at, attention.message);
  if (status?.state === 'done') return need('done', status.since, status.message);
  return attention && need('notice', attention.at, attention.message);
}

/** Whether its agent runs Mullion's hooks, and so will report its status. */
export function isWired({ agent, cwd }: Pane): boolean {
  return agent?.wired === true && !agent.obstacle && !isRemote(cwd);
}

/** An agent that was started with a prompt is silent at first, and then reports idle just before that turn begins. */
export function awaitsFirstPrompt(pane: Pane): boolean {
  const { agent, active, turns, programStatus, awaitsReport } = pane;
  if (agent?.start !== 'fresh' || !agent.hasFirstPrompt || turns > 0) return false;
  return programStatus ? active && programStatus.state === 'idle' : awaitsReport && isWired(pane);
}

export function isSettingUp({ script, status }: Pane): boolean {
  return script?.name === 'setup' && (status === 'starting' || status === 'running');
}

export function stateOfPane(pane: Pane): PaneState {
  const { status, active, programStatus, reservationWait, changedAt: since } = pane;
  const plain = (state: TaskState): PaneState => ({ state, reason: null, since, message: null });
  if (status === 'waiting') return plain('paused');
  const need = needOf(pane);
  if (need) return need;
  if (status !== 'running') return plain(status === 'starting' ? 'working' : 'exited');
  if (isSettingUp(pane)) return plain('working');
  if (reservationWait) return { state: 'idle', reason: 'reservation', ...reservationWait };
  if (!programStatus) return plain(active || awaitsFirstPrompt(pane) ? 'working' : 'idle');
  const state = awaitsFirstPrompt(pane) || programStatus.state === 'working' ? 'working' : 'idle';
  // The message is never null, since such a program's last line is only its footer.
  return { state, reason: null, since: programStatus.since, message: programStatus.message ?? '' };
}
