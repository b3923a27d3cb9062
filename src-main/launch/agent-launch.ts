// Wires an agent for one start of its pane.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import type { LaunchWiring, Trust, WiredAgent } from '../agents/adapter';
import { commandToStart } from '../agents/commands';
import type { AgentState, PaneSpec } from '../model/state';
import { messageOf } from '../shared/errors';
import type { Paths } from '../shared/paths';
import type { Environment } from '../shared/environment';
import { applyFileEdit } from '../hook-setup/file-edits';
import { installedHooks, planUntracked } from '../hook-setup/plan';
import { wiringOf, writeHookProgram } from '../hook-setup/program';
import { parseJsonText, readJsonFile } from '../shared/json-file';
import { RecentProjects } from '../projects/recent';

export interface AgentLaunch {
  command: string[];
  env: Environment;
  session?: string;
  /** The agent will open with this, and not report it. */
  question?: string;
  /** Why it is not wired. */
  obstacle?: string;
}

interface Start {
  paths: Paths;
  env: Environment;
  agent: WiredAgent;
  pane: PaneSpec;
  state: AgentState;
  isFolderShared: boolean;
}

const MAX_SETTINGS_BYTES = 16 * 1024 * 1024;

export function trustOf({ integration }: WiredAgent, folder: string, env: Environment): Trust {
  const readJson = (file: string): unknown => {
    try {
      return readJsonFile(file, z.looseObject({}), MAX_SETTINGS_BYTES);
    } catch {
      // The agent itself says what is wrong with its files.
      return undefined;
    }
  };
  return integration.trust?.of(folder, { env, readJson }) ?? 'trusted';
}

/** Wiring that fails does not stop the agent: it starts without, and the operator is told. */
export async function launchAgent(start: Start): Promise<AgentLaunch> {
  const { agent, pane, state } = start;
  const { wiring, obstacle } = state.wired
    ? await wire(start).catch((error: unknown) => ({ wiring: {}, obstacle: messageOf(error) }))
    : { wiring: {}, obstacle: undefined };
  const { args = [], env: added, ...rest }: LaunchWiring = wiring;
  const env = { ...start.env, ...added };

  const trust = trustOf(agent, pane.cwd, env);
  if (trust === 'undecided') {
    // It would run a first prompt behind the dialog, unwired, and again after. It is restarted once it has an answer.
    const command = commandToStart(agent, pane, { start: 'empty', session: null }, args);
    return { command, env, question: agent.integration.trust?.question };
  }

  const reason = trust === 'untrusted' && state.wired ? 'It does not trust this folder.' : obstacle;
  const isNew = state.start === 'fresh' || state.start === 'empty';
  const session = reason && isNew && rest.nameSession ? randomUUID() : undefined;
  return {
    command: commandToStart(agent, pane, state, [
      ...args,
      ...((session && rest.nameSession?.(session)) || []),
    ]),
    env,
    session,
    obstacle: reason,
  };
}

async function wire({
  paths,
  env,
  agent,
  pane,
  isFolderShared,
}: Start): Promise<{ wiring: LaunchWiring; obstacle?: string }> {
  const [inFolder, forUser] = [pane.cwd, null].map((folder) => installedHooks({ paths, env }, agent, folder));
  const ways = wiringOf(paths, env, agent.id, inFolder?.strict ?? false);
  const wiring = agent.integration.launch({
    ...ways,
    folder: pane.cwd,
    isFolderShared,
    trustedProject: RecentProjects.of(paths).find(pane.project)?.trusted ? pane.project : null,
    installed: forUser ? 'user' : inFolder ? 'folder' : null,
    dataFolder: join(paths.data, 'agents'),
    parseJson: (text) => parseJsonText(text, z.looseObject({}), `The environment of ${agent.name}`),
  });
  writeHookProgram(paths, env.MULLION_HOME);

  // In the home folder, a folder's settings are the user's own.
  const usersOwn = agent.integration.files(null, ways).map(({ path }) => path);
  const files = wiring.files ?? [];
  const { changes, skipped } = await planUntracked(
    pane.cwd,
    files.filter(({ path }) => !usersOwn.includes(path)),
  );
  changes.forEach(applyFileEdit);
  const leftAlone = skipped[0] ?? files.find(({ path }) => usersOwn.includes(path))?.path;
  const advice = `To wire it all the same, run: mullion hooks install --user --agent ${agent.id}`;
  return { wiring, obstacle: leftAlone && `Mullion does not change ${leftAlone}. ${advice}` };
}
