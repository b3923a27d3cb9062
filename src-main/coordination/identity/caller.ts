import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, resolve } from 'node:path';
import { FRESH_MS, agentsNamed, ensureAgent, markSeen, type Agent } from './agents';
import { digest, safeId, safeName } from './names';
import { VARIABLES, paneAgentId } from './panes';
import { identifyProject, projectKey } from '../../git/project-identity';
import { isRemote } from '../../shared/is-remote';
import type { Project } from '../scopes';
import type { CoordinationStore } from '../store';
import { lookupWindow, upsertWindow } from './windows';

type Environment = Record<string, string | undefined>;

export interface Caller {
  cwd: string;
  env: Environment;
}

export function windowKeyOf(env: Environment): string | undefined {
  return (
    variable(env, 'window') ?? (env.TMUX_PANE ? digest(`interlock:${env.TMUX_PANE}`).slice(0, 32) : undefined)
  );
}

/** The scope that a caller means by `given`, or by saying nothing. */
export function scopeOf({ cwd, env }: Caller, given?: string): string {
  const home = env.MULLION_PROJECT;
  const named = given ?? variable(env, 'scope');
  if (named !== undefined && /^\.\.?([\\/]|$)/.test(named)) return resolve(cwd, named);

  // A pane's variables name the project it was opened in, but its shell may since have moved to another.
  if (home && given === undefined && (named === undefined || named === projectKey(home))) {
    const here = identifyProject(cwd);
    return here.isRepository && !isRemote(home) ? here.checkout : home;
  }
  return named === undefined ? identifyProject(cwd).checkout : scopeInFolder(cwd, named);
}

/** The name of the repository or working tree that a caller is in means that one, even if another has the name. */
export function scopeInFolder(cwd: string, named: string): string {
  const here = identifyProject(cwd);
  return here.isRepository && [here.name, basename(here.checkout)].includes(named) ? here.checkout : named;
}

/** Whether the environment says who this is. Otherwise the caller is known only by its terminal. */
export function hasIdentity(env: Environment): boolean {
  return Boolean(idIn(env) ?? windowKeyOf(env) ?? variable(env, 'name') ?? variable(env, 'session'));
}

/** Resumes the agent that belongs to the caller's window, or registers one and records the link. */
export function identifyCaller(store: CoordinationStore, project: Project, env: Environment): Agent {
  const windowKey = windowKeyOf(env);
  const agent = windowKey
    ? agentInWindow(store, project, windowKey, env)
    : ensureAgent(store, project, idIn(env) ?? idWithoutWindow(store, project, env), variable(env, 'name'));
  markSeen(store, agent.id, project);
  return agent;
}

function agentInWindow(
  store: CoordinationStore,
  project: Project,
  windowKey: string,
  env: Environment,
): Agent {
  const window =
    lookupWindow(store, project, windowKey) ??
    store.write(() => {
      const raced = lookupWindow(store, project, windowKey);
      if (raced) return raced;
      const agentId = idIn(env) ?? `agent-${randomUUID().slice(-12)}`;
      const displayName = ensureAgent(store, project, agentId, variable(env, 'name')).name;
      return upsertWindow(store, project, {
        windowKey,
        agentId,
        displayName,
        isPane: agentId === paneAgentId(windowKey),
      });
    });
  const id = idIn(env) ?? window.agentId;
  if (id !== window.agentId) return ensureAgent(store, project, id, variable(env, 'name'));

  const agent = ensureAgent(store, project, id, window.displayName);
  if (store.now() - window.lastActiveAt >= FRESH_MS) {
    store.writeUnlessBusy(() => upsertWindow(store, project, { windowKey, agentId: id }));
  }
  return agent;
}

function idWithoutWindow(store: CoordinationStore, project: Project, env: Environment): string {
  const name = variable(env, 'name');
  if (name) {
    const [only, ...others] = agentsNamed(store, project, safeName(name));
    return only && others.length === 0 ? only.id : safeId(name);
  }
  const session = variable(env, 'session');
  return safeId(session ? `claude-${session.slice(0, 8)}` : `${hostname()}-${terminalSession(env)}`);
}

/** The same for every command typed in one terminal. */
function terminalSession(env: Environment): string {
  if (process.platform !== 'linux') return env.WT_SESSION?.slice(0, 8) ?? String(process.ppid);
  const stat = readFileSync('/proc/self/stat', 'utf8');
  const [, , , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return session ?? String(process.ppid);
}

function idIn(env: Environment): string | undefined {
  const id = variable(env, 'id');
  return id ? safeId(id) : undefined;
}

function variable(env: Environment, what: keyof typeof VARIABLES): string | undefined {
  return VARIABLES[what].map((name) => env[name]?.trim()).find(Boolean);
}
