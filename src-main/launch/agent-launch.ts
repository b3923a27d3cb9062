// Wires an agent for one start of its pane.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import type { LaunchWiring, Trust, WiredAgent } from '../agents/adapter';
import { commandToStart, hasFlag } from '../agents/commands';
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
  /** A question that the agent will ask at start, and not report. */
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
  /** A keeper of protocol 1 reports no `question`, so nothing would restart the agent after its trust dialog. */
  keeperCannotReport?: boolean;
}

const MAX_SETTINGS_BYTES = 16 * 1024 * 1024;

export function trustOf({ integration }: WiredAgent, folder: string, env: Environment): Trust {
  const readJson = (file: string): unknown => {
    try {
      return readJsonFile(file, z.looseObject({}), MAX_SETTINGS_BYTES);
    } catch {
      // The agent reports errors in its own files.
      return undefined;
    }
  };
  return integration.trust?.of(folder, { env, readJson }) ?? 'trusted';
}

/** A wiring failure does not stop the agent: it starts unwired, and `obstacle` says why. */
export async function launchAgent(start: Start): Promise<AgentLaunch> {
  const { agent, pane, state } = start;
  const wiring: LaunchWiring = state.wired
    ? await wire(start).catch((error: unknown) => ({ obstacle: messageOf(error) }))
    : {};
  const { args = [] } = wiring;
  const env = { ...start.env, ...wiring.env };

  const trust = trustOf(agent, pane.cwd, env);
  const { question, skipFlag } = agent.integration.trust ?? {};
  const skipsTrust = trust !== 'trusted' && skipFlag !== undefined && presetHasFlag(start, skipFlag);
  if (trust === 'undecided' && !skipsTrust && !start.keeperCannotReport) {
    // It would run a first prompt behind the dialog, unwired, and again after. So the prompt waits for a restart.
    return { command: commandToStart(agent, pane, { start: 'empty', session: null }, args), env, question };
  }

  let { obstacle } = wiring;
  if (skipsTrust && wiring.files?.length) {
    obstacle = `With ${skipFlag} it does not read this folder's settings. ${installAdvice(agent)}`;
  } else if (!skipsTrust && trust === 'untrusted' && state.wired) obstacle = 'It does not trust this folder.';

  const isNew = state.start === 'fresh' || state.start === 'empty';
  const session = obstacle && isNew && wiring.nameSession ? randomUUID() : undefined;
  const sessionArgs = (session && wiring.nameSession?.(session)) || [];
  return { command: commandToStart(agent, pane, state, [...args, ...sessionArgs]), env, session, obstacle };
}

function presetHasFlag({ agent, pane, state }: Start, flag: string): boolean {
  return hasFlag(commandToStart(agent, pane, state, []), flag);
}

function installAdvice({ id }: WiredAgent): string {
  return `To wire it anyway, run: mullion hooks install --user --agent ${id}`;
}

async function wire(start: Start): Promise<LaunchWiring> {
  const { paths, env, agent, pane, isFolderShared } = start;
  const [inFolder, forUser] = [pane.cwd, null].map((folder) => installedHooks({ paths, env }, agent, folder));
  const base = wiringOf(paths, env, agent.id, inFolder?.strict ?? false);
  const wiring = agent.integration.launch({
    ...base,
    folder: pane.cwd,
    isFolderShared,
    trustedProject: RecentProjects.of(paths).find(pane.project)?.trusted ? pane.project : null,
    installed: forUser ? 'user' : inFolder ? 'folder' : null,
    dataFolder: join(paths.data, 'agents'),
    hasFlag: (flag) => presetHasFlag(start, flag),
    parseJson: (text) => parseJsonText(text, z.looseObject({}), `The environment of ${agent.name}`),
  });
  writeHookProgram(paths, env.MULLION_HOME);

  // In the home folder, the folder's settings file is the user-level one.
  const userFiles = agent.integration.files(null, base).map(({ path }) => path);
  const files = wiring.files ?? [];
  const { changes, skipped } = await planUntracked(
    pane.cwd,
    files.filter(({ path }) => !userFiles.includes(path)),
  );
  changes.forEach(applyFileEdit);
  const unchanged = skipped[0] ?? files.find(({ path }) => userFiles.includes(path))?.path;
  const obstacle = unchanged ? `Mullion does not change ${unchanged}.` : wiring.obstacle;
  return { ...wiring, obstacle: obstacle && `${obstacle} ${installAdvice(agent)}` };
}
