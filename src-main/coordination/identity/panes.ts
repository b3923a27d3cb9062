import { digest, safeName } from './names';
import { projectKey } from '../../git/project-identity';

export interface PaneIdentity {
  /** The pane's id, which is its window key. It must never be used for another pane. */
  pane: string;
  /** A readable name, such as `brisk-otter`. */
  name: string;
  /** The `root` that `identifyProject` gives. */
  projectRoot: string;
}

/** Variables that say who a process is. A new pane must never inherit them from whatever started the app. */
export const IDENTITY_VARIABLES = [
  'MULLION_PROJECT',
  'INTERLOCK_WINDOW_ID',
  'INTERLOCK_AGENT_ID',
  'INTERLOCK_AGENT_NAME',
  'INTERLOCK_PROJECT',
  'INTERMUTE_AGENT_ID',
  'INTERMUTE_AGENT_NAME',
  'INTERMUTE_PROJECT',
  'INTERMUTE_SOCKET',
  'TMUX_PANE',
  'CLAUDE_SESSION_ID',
  'CLAUDE_CODE_SESSION_ID',
] as const;

/** They carry the whole identity, so a pane's first call works whether or not the app has registered it. */
export function paneVariables({
  pane,
  name,
  projectRoot,
  httpSocket,
}: PaneIdentity & { httpSocket: string }): Record<string, string> {
  return {
    MULLION_PROJECT: projectRoot,
    INTERLOCK_WINDOW_ID: pane,
    INTERLOCK_AGENT_NAME: safeName(name),
    INTERLOCK_PROJECT: projectKey(projectRoot),
    INTERMUTE_AGENT_ID: paneAgentId(pane),
    INTERMUTE_AGENT_NAME: safeName(name),
    INTERMUTE_PROJECT: projectKey(projectRoot),
    INTERMUTE_SOCKET: httpSocket,
  };
}

/** The owner of a pane's holds. It comes from the id, as a later pane may be given the same name. */
export function paneAgentId(pane: string): string {
  return `pane-${digest(pane).slice(0, 12)}`;
}

export function isPaneAgent(id: string): boolean {
  return /^pane-[0-9a-f]{12}$/.test(id);
}
