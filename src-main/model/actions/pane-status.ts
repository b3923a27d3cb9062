// Applies the keeper's reports to a pane.
import type { PaneStatus } from '../../shared/pane-status';
import { isResult, type ProgramStatus } from '../../shared/program-status';
import { isRemote } from '../../shared/is-remote';
import { isShell } from '../queries';
import type { AgentState, Pane } from '../state';
import { emit, log, type Step } from '../step';
import { announceNeed, markForAttention } from './focus';

/** Exit codes from this one up mean that a program could not be run, or was ended by a signal. */
const FIRST_SYSTEM_EXIT_CODE = 126;

export function applyProgress(step: Step, pane: Pane, paneStatus: PaneStatus): void {
  const { pid, title, program, busy, active, attention, awaitsReport = false } = paneStatus;
  if (pid !== null && pid !== pane.pid) log(step, 'pane.started', { pane: pane.id, pid });
  if (active !== pane.active || pid !== pane.pid) pane.changedAt = step.now;
  Object.assign(pane, { pid, title, program, busy, active, awaitsReport });
  const { progress } = paneStatus;
  if (!progress) delete pane.progress;
  else if (progress.state !== pane.progress?.state || progress.percent !== pane.progress.percent)
    pane.progress = { ...progress };
  followFolder(pane, paneStatus);
  applyJob(pane, paneStatus);
  if (attention && attention.at !== pane.lastAttentionAt) {
    pane.lastAttentionAt = attention.at;
    markForAttention(step, pane, attention);
  } else if (attention && pane.attention) pane.attention.message = attention.message;
  applyStatus(step, pane, paneStatus);
  applyConversation(pane, paneStatus);
}

function followFolder(pane: Pane, { cwd }: PaneStatus): void {
  if (!cwd || cwd === pane.cwd || isRemote(pane.cwd)) return;
  if (!isShell(pane)) pane.startCwd ??= pane.cwd;
  pane.cwd = cwd;
}

/** The offer ends when the operator runs that command themselves. */
function applyJob(pane: Pane, { lostJob, job }: PaneStatus): void {
  if (lostJob && isShell(pane) && !isRemote(pane.cwd))
    pane.lostJob = { ...lostJob, command: [...lostJob.command] };
  else if (job && job.command.join('\0') === pane.lostJob?.command.join('\0')) {
    delete pane.lostJob;
    delete pane.lostWithKeeper;
  }
}

const needsOperator = (status: ProgramStatus | null): boolean =>
  status?.state === 'blocked' || isResult(status);

function applyStatus(step: Step, pane: Pane, { programStatus: status = null }: PaneStatus): void {
  const before = pane.programStatus;
  if (JSON.stringify(status) === JSON.stringify(before)) return;
  pane.programStatus = status && { ...status };
  if (status?.since === before?.since) return;
  log(step, 'pane.status', { pane: pane.id, state: status?.state ?? null });
  if (needsOperator(status)) return announceNeed(step, pane);
  // An agent also rings the bell when it asks or finishes. Once it continues, that bell is stale.
  if (!needsOperator(before) || !pane.attention) return;
  pane.attention = null;
  emit(step, { kind: 'clearAttention', pane: pane.id });
}

function applyConversation(pane: Pane, { conversation, pid }: PaneStatus): void {
  const { agent } = pane;
  pane.turns = conversation?.turns ?? 0;
  if (!agent) return;
  agent.session = conversation?.session ?? agent.session;
  // An older keeper, or an agent that is not wired, would not report a prompt.
  agent.prompted ||= pane.turns > 0 || (pid !== null && !(conversation && agent.wired));
}

/** Why an agent seems to have ended before it could be used. */
export function startFailureOf({ agent, cwd, turns }: Pane, paneStatus: PaneStatus): AgentState['failure'] {
  const { exitCode, conversation, hasReported } = paneStatus;
  if (!agent || !conversation || isRemote(cwd) || !exitCode || exitCode >= FIRST_SYSTEM_EXIT_CODE)
    return undefined;
  if (agent.start === 'session' && turns === 0) return 'resume';
  return agent.wired && !hasReported ? 'wiring' : undefined;
}
