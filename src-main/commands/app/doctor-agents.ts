import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { AGENTS } from '../../agents';
import type { AgentAdapter, WiredAgent } from '../../agents/adapter';
import { identifyProject } from '../../git/project-identity';
import { messageOf } from '../../shared/errors';
import type { Environment } from '../../shared/environment';
import { hasCommitGate } from '../../hook-setup/commit-gate';
import { installedHooks } from '../../hook-setup/plan';
import { findProgram } from '../../launch/programs';
import type { Context } from '../define';

export interface Check {
  name: string;
  status: 'ok' | 'limited' | 'failed';
  detail: string;
}

const VERSION_MS = 15_000;

async function versionOf(program: string, env: Environment): Promise<string | undefined> {
  // On Windows npm installs a batch file, which only a shell runs.
  const shell = process.platform === 'win32';
  const options = { env, shell, timeout: VERSION_MS, windowsHide: true };
  const running = promisify(execFile)(shell ? `"${program}"` : program, ['--version'], options);
  // A wrapper script may read its input.
  running.child.stdin?.end();
  const { stdout } = await running;
  return /\d+\.\d+\.\d+\S*/.exec(stdout)?.[0];
}

function describeWiring(agent: WiredAgent, { paths, caller }: Context, env: Environment): string {
  const places = [identifyProject(caller.cwd).checkout, null];
  const byHand = places.some((folder) => installedHooks({ paths, env }, agent, folder));
  const parts = `state by ${agent.integration.statusSource}, edit gate, session id, MCP`;
  const installed = byHand
    ? `Its hooks are installed here. ${agent.integration.manualStartAdvice ?? ''}`
    : 'Started by hand here, it is not wired.';
  return `Presets get: ${parts}. ${installed}`.trim();
}

async function checkAgent(agent: AgentAdapter, context: Context, env: Environment): Promise<Check> {
  const { id: name, integration } = agent;
  const program = findProgram(name, env);
  if (!program) return { name, status: 'ok', detail: 'not installed' };
  try {
    const version = (await versionOf(program, env)) ?? 'of an unknown version';
    if (!integration) return { name, status: 'ok', detail: `${version}. It is never wired` };
    const tested = version === integration.tested.version ? '' : ` (tested: ${integration.tested.version})`;
    const wiring = describeWiring({ ...agent, integration }, context, env);
    return { name, status: 'ok', detail: `${version}${tested}. ${wiring}` };
  } catch (error) {
    return {
      name,
      status: 'limited',
      detail: messageOf(error)
        .trim()
        .replace(/\s*\n\s*/g, ' '),
    };
  }
}

async function checkCommitGate({ caller }: Context): Promise<Check[]> {
  const { checkout, isRepository } = identifyProject(caller.cwd);
  if (!isRepository) return [];
  const [status, detail] = (await hasCommitGate(checkout).catch(() => false))
    ? (['ok', `checked against reservations in ${checkout}`] as const)
    : (['limited', `not checked against reservations in ${checkout}. Run: mullion hooks install`] as const);
  return [{ name: 'commits', status, detail }];
}

export async function checkAgents(context: Context, env: Environment): Promise<Check[]> {
  const agents = await Promise.all(AGENTS.map((agent) => checkAgent(agent, context, env)));
  return [...agents, ...(await checkCommitGate(context))];
}
