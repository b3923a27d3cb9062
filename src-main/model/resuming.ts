import { isRemote } from '../shared/is-remote';
import type { AgentStart, PaneSpec } from './state';

/** How a pane's agent resumes. Null when its conversation is not known, and so the operator must choose. */
export function resumeStartOf({ agent, cwd }: PaneSpec): AgentStart | null {
  // On another host no id is recorded, and a session that is still running there is simply attached again.
  if (!agent || isRemote(cwd)) return 'choose';
  if (agent.session) return 'session';
  return agent.prompted || agent.hasFirstPrompt ? null : 'empty';
}
