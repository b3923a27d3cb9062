import type { AgentAdapter, Environment, TitleState, WiredAgent } from './adapter';
import { aider } from './aider';
import { claude } from './claude';
import { codex } from './codex';
import { gemini } from './gemini';
import { opencode } from './opencode';

/** In the order that the Launcher offers them. */
export const AGENTS: AgentAdapter[] = [claude, codex, gemini, opencode, aider];

export const WIRED_AGENTS = AGENTS.filter((agent): agent is WiredAgent => agent.integration !== undefined);

export function wiredAgent(id: string | undefined): WiredAgent | undefined {
  return WIRED_AGENTS.find((agent) => agent.id === id);
}

/** The agent that a command line runs, by name or by path. */
export function agentOfCommand([program = '']: string[]): WiredAgent | undefined {
  return wiredAgent(/([^\\/]*?)(\.(exe|cmd|bat))?$/i.exec(program)?.[1]);
}

const TITLES = WIRED_AGENTS.flatMap(({ integration }) => integration.titles ?? []);

export function stateOfTitle(title: string): TitleState | undefined {
  return TITLES.find(([pattern]) => pattern.test(title))?.[1];
}

/** The fallback message for an OSC 7501 record that has none. */
export function questionOf(app: string, id: string): string {
  const protocol = WIRED_AGENTS.find(({ integration }) => integration.protocol?.app === app)?.integration
    .protocol;
  return Object.entries(protocol?.questions ?? {}).find(([known]) => known === id)?.[1] ?? '';
}

/** The agent in whose sandbox this environment is. */
export function sandboxingAgent(env: Environment): AgentAdapter | undefined {
  return AGENTS.find(({ sandboxVariable }) => sandboxVariable && env[sandboxVariable]);
}
