import { isRemote } from '../shared/is-remote';
import { SHUTDOWN_EXIT_CODES } from '../shared/shutdown';
import type { AgentStart, Pane, PaneSpec } from './state';

const KILLED = 137;

/** It was interrupted, or ended by a signal from outside. */
export function wasCutOff({ status, exitCode }: Pane): boolean {
  return status === 'waiting' || (exitCode !== null && [...SHUTDOWN_EXIT_CODES, KILLED].includes(exitCode));
}

/** It can continue without a choice by the operator, and without its first prompt. */
export function canResume(pane: PaneSpec): boolean {
  return pane.resume !== null && resumeStartOf(pane) !== null;
}

/** How a pane's agent resumes. Null when its conversation is not known, and so the operator must choose. */
export function resumeStartOf({ agent, cwd }: PaneSpec): AgentStart | null {
  // On another host no id is recorded, and a session that is still running there is simply attached again.
  if (!agent || isRemote(cwd)) return 'choose';
  if (agent.session) return 'session';
  return agent.prompted || agent.hasFirstPrompt ? null : 'empty';
}
