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

/** The variables that say each thing about a caller. The first that is set wins. */
export const VARIABLES = {
  window: ['MULLION_WINDOW_ID', 'INTERLOCK_WINDOW_ID'],
  id: ['MULLION_AGENT_ID', 'INTERLOCK_AGENT_ID', 'INTERMUTE_AGENT_ID'],
  name: ['MULLION_AGENT_NAME', 'INTERLOCK_AGENT_NAME', 'INTERMUTE_AGENT_NAME'],
  scope: ['MULLION_SCOPE', 'INTERLOCK_PROJECT', 'INTERMUTE_PROJECT'],
  session: ['CLAUDE_SESSION_ID', 'CLAUDE_CODE_SESSION_ID'],
};

/** Variables that say who a process is. A new pane must never inherit them from whatever started the app. */
export const IDENTITY_VARIABLES = [
  ...Object.values(VARIABLES).flat(),
  'MULLION_PROJECT',
  'INTERMUTE_SOCKET',
  'TMUX_PANE',
];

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

/** The owner of a pane's reservations. It comes from the id, as a later pane may be given the same name. */
export function paneAgentId(pane: string): string {
  return `pane-${digest(pane).slice(0, 12)}`;
}

export function isPaneAgent(id: string): boolean {
  return /^pane-[0-9a-f]{12}$/.test(id);
}
