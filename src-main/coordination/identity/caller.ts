import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, resolve } from 'node:path';
import { FRESH_MS, agentsNamed, ensureAgent, markSeen, type Agent } from './agents';
import { digest, safeId, safeName } from './names';
import { paneAgentId } from './panes';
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
  if (env.INTERLOCK_WINDOW_ID?.trim()) return env.INTERLOCK_WINDOW_ID.trim();
  return env.TMUX_PANE ? digest(`interlock:${env.TMUX_PANE}`).slice(0, 32) : undefined;
}

/** The scope that a caller means by `given`, or by saying nothing. */
export function scopeOf({ cwd, env }: Caller, given?: string): string {
  const home = env.MULLION_PROJECT;
  const named = given ?? (env.INTERLOCK_PROJECT || env.INTERMUTE_PROJECT || undefined);
  if (named !== undefined && /^\.\.?([\\/]|$)/.test(named)) return resolve(cwd, named);

  const here = identifyProject(cwd);
  // A pane's variables name the project it was opened in, but its shell may since have moved to another.
  if (home && given === undefined && (named === undefined || named === projectKey(home))) {
    return here.isRepository && !isRemote(home) ? here.checkout : home;
  }
  if (named === undefined) return here.checkout;
  // Its own folder's name means this project, even if another has the same name.
  return here.isRepository && [here.name, basename(here.checkout)].includes(named) ? here.checkout : named;
}

/** Whether the environment says who this is. Otherwise the caller is known only by its terminal. */
export function hasIdentity(env: Environment): boolean {
  return Boolean(idIn(env) ?? windowKeyOf(env) ?? nameIn(env) ?? sessionIn(env));
}

/** Resumes the agent that lives in the caller's window, or registers one and records that it lives there. */
export function identifyCaller(store: CoordinationStore, project: Project, env: Environment): Agent {
  const windowKey = windowKeyOf(env);
  const agent = windowKey
    ? agentInWindow(store, project, windowKey, env)
    : ensureAgent(store, project, idIn(env) ?? idWithoutWindow(store, project, env), nameIn(env));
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
      const displayName = ensureAgent(store, project, agentId, nameIn(env)).name;
      return upsertWindow(store, project, {
        windowKey,
        agentId,
        displayName,
        isPane: agentId === paneAgentId(windowKey),
      });
    });
  const id = idIn(env) ?? window.agentId;
  if (id !== window.agentId) return ensureAgent(store, project, id, nameIn(env));

  const agent = ensureAgent(store, project, id, window.displayName);
  if (store.now() - window.lastActiveAt >= FRESH_MS) {
    store.writeUnlessBusy(() => upsertWindow(store, project, { windowKey, agentId: id }));
  }
  return agent;
}

function idWithoutWindow(store: CoordinationStore, project: Project, env: Environment): string {
  const name = nameIn(env);
  if (name) {
    const [only, ...others] = agentsNamed(store, project, safeName(name));
    return only && others.length === 0 ? only.id : safeId(name);
  }
  const session = sessionIn(env);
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
  const id = env.INTERLOCK_AGENT_ID?.trim() || env.INTERMUTE_AGENT_ID?.trim();
  return id ? safeId(id) : undefined;
}

function nameIn(env: Environment): string | undefined {
  return env.INTERLOCK_AGENT_NAME?.trim() || env.INTERMUTE_AGENT_NAME?.trim() || undefined;
}

function sessionIn(env: Environment): string | undefined {
  return env.CLAUDE_SESSION_ID || env.CLAUDE_CODE_SESSION_ID || undefined;
}
