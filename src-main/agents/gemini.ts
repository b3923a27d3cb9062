import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { StatusReport } from '../shared/program-status';
import type { ConfigFile, Environment, Hook, TrustSources, Trust, WiredAgent, Wiring } from './adapter';
import { HOOK_TIMEOUT_SECONDS, hookGroups, onPrompt, onSessionStart, textAt, valueAt } from './hook-format';

/** What AfterAgent gets in place of a reply when the request failed. */
const NO_REPLY = '[no response text]';
const SYSTEM_SETTINGS =
  process.platform === 'win32'
    ? 'C:\\ProgramData\\gemini-cli\\settings.json'
    : '/etc/gemini-cli/settings.json';

const hooks: Record<string, Hook> = {
  SessionStart: onSessionStart,
  BeforeAgent: onPrompt,
  BeforeTool: {
    matcher: '^(write_file|replace|ask_user)$',
    read({ tool_name: tool, tool_input: input }) {
      if (tool !== 'ask_user') return { kind: 'edit', files: [textAt(input, 'file_path')] };
      const message = textAt(input, 'questions', 0, 'question');
      return { kind: 'status', status: { state: 'blocked', kind: 'question', message } };
    },
  },
  Notification: {
    read({ notification_type: type, details }) {
      // BeforeTool has reported the question already.
      if (type !== 'ToolPermission' || textAt(details, 'type') === 'ask_user') return null;
      // An edit's title names its file.
      const message = [textAt(details, 'title'), textAt(details, 'command')].filter(Boolean).join(': ');
      return { kind: 'status', status: { state: 'blocked', kind: 'permission', message } };
    },
  },
  AfterAgent: {
    read(input) {
      const message = textAt(input, 'prompt_response');
      const status: StatusReport =
        message === NO_REPLY ? { state: 'error', message: 'It gave no reply.' } : { state: 'done', message };
      return { kind: 'stop', status };
    },
  },
};

const userFolder = (env: Environment): string => join(env.GEMINI_CLI_HOME || homedir(), '.gemini');
const trustFile = (env: Environment): string =>
  env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(userFolder(env), 'trustedFolders.json');

function settingsFile(folder: string | null, wiring: Wiring, isFolderShared = false): ConfigFile {
  const server = wiring.server('core');
  return {
    format: 'json',
    path: join(folder === null ? userFolder(wiring.env) : join(folder, '.gemini'), 'settings.json'),
    hooks: hookGroups(hooks, (event) => ({
      name: 'mullion',
      command: wiring.hookCommand(event, 'system'),
      timeout: HOOK_TIMEOUT_SECONDS * 1000,
    })),
    // The server loses variables that look secret, and without its token would count as the operator.
    server: { ...server, env: { ...server.env, MULLION_TOKEN: '$MULLION_TOKEN' }, trust: true },
    // Its start-up clean-up deletes the session of any other Gemini in the folder that has had no prompt yet.
    override: {
      path: ['general', 'sessionRetention', 'enabled'],
      value: '${MULLION_GEMINI_CLEANUP:-false}',
      applies: isFolderShared,
    },
  };
}

/** Decides as Gemini CLI does: by its variables, its settings, and then the longest rule that covers the folder. */
function trustOf(folder: string, from: TrustSources): Trust {
  const { env } = from;
  if (env.GEMINI_RESTRICTED_MODE === 'true' || env.GEMINI_CLI_TRUST_WORKSPACE === 'false') return 'untrusted';
  const system = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || SYSTEM_SETTINGS;
  const defaults = env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), 'system-defaults.json');
  const trustEnabled = [system, join(userFolder(env), 'settings.json'), defaults]
    .map((file) => valueAt(from.readJson(file), 'security', 'folderTrust', 'enabled'))
    .find((setting) => setting !== undefined);
  if (env.GEMINI_CLI_TRUST_WORKSPACE === 'true' || trustEnabled === false) return 'trusted';

  const real = (path: string): string => (existsSync(path) ? realpathSync(path) : path);
  const covers = ([path, level]: [string, unknown]): boolean => {
    const subpath = relative(real(level === 'TRUST_PARENT' ? dirname(path) : path), real(folder));
    return subpath.split(sep)[0] !== '..' && !isAbsolute(subpath);
  };
  const [rule] = Object.entries(from.readJson(trustFile(env)) ?? {})
    .filter(covers)
    .sort(([a], [b]) => b.length - a.length);
  if (!rule) return 'undecided';
  return rule[1] === 'DO_NOT_TRUST' ? 'untrusted' : 'trusted';
}

export const gemini: WiredAgent = {
  id: 'gemini',
  name: 'Gemini CLI',
  promptArguments: ['--prompt-interactive={prompt}'],
  resumeArguments: [],
  childVariables: [
    'GEMINI_CLI',
    'GEMINI_CLI_IN_SHELL',
    'GEMINI_CLI_NESTED_SESSION',
    'GEMINI_CLI_NO_RELAUNCH',
  ],
  integration: {
    tested: { package: '@google/gemini-cli', version: '0.72.0' },
    statusSource: 'its title',
    titles: [
      [/^✋ {2}Action Required/, 'blocked'],
      [/^[✦⏲] {2}/, 'working'],
      [/^◇ {2}Ready/, 'idle'],
    ],
    readyWhen: 'hook',

    resumeSession: (id) => ['--resume', id],
    resumeFlags: { withValue: ['--resume', '-r'], bare: [] },
    chooseCommand: '/resume',

    hooks,
    reply: (hookEventName, { context, refusal, warning }) => ({
      systemMessage: warning,
      ...(refusal && { decision: 'deny', reason: refusal }),
      ...(context && { hookSpecificOutput: { hookEventName, additionalContext: context } }),
    }),
    files: (folder, wiring) => [settingsFile(folder, wiring)],
    // It has no flag for extra settings, and its variable for them accepts only a file that root owns.
    launch: (launch) => ({
      files: launch.installed === 'user' ? [] : [settingsFile(launch.folder, launch, launch.isFolderShared)],
      env: launch.trustedProject ? { GEMINI_CLI_TRUST_WORKSPACE: 'true' } : undefined,
      nameSession: (id) => ['--session-id', id],
    }),
    acceptsTrustSetting: true,
    trust: { question: 'Trust this folder?', skipFlag: '--skip-trust', file: trustFile, of: trustOf },
  },
};
