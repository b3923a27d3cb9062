import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Hook, HookGroup, WiredAgent, Wiring } from './adapter';
import {
  HOOK_TIMEOUT_SECONDS,
  filesInPatch,
  hookGroups,
  onPrompt,
  onSessionStart,
  onStop,
  standardReply,
  textAt,
} from './hook-format';

/** `task_wait` and `negotiate_release` may wait this long. Codex's own limit is a minute. */
const TOOL_TIMEOUT_SECONDS = 3600;

/** The shared daemon runs every turn in its first pane's environment, and keeps running after a pane has closed. */
const NO_DAEMON = '--no-daemon';

const hooks: Record<string, Hook> = {
  SessionStart: onSessionStart,
  UserPromptSubmit: onPrompt,
  PreToolUse: {
    matcher: 'apply_patch',
    read: (input) => ({ kind: 'edit', files: filesInPatch(textAt(input, 'tool_input', 'command')) }),
  },
  PermissionRequest: {
    read(input) {
      const [tool, command] = [textAt(input, 'tool_name'), textAt(input, 'tool_input', 'command')];
      const subject = tool === 'apply_patch' ? filesInPatch(command).join(', ') : command;
      const message = `Allow ${tool}${subject && `: ${subject}`}`;
      return { kind: 'status', status: { state: 'blocked', kind: 'permission', message } };
    },
  },
  Stop: onStop,
};

// Codex asks for a review of each hook that has changed, so these must be the same at every launch.
const groupsOf = (wiring: Wiring): Record<string, HookGroup[]> =>
  hookGroups(hooks, (event) => ({
    command: wiring.hookCommand(event, 'system'),
    timeout: HOOK_TIMEOUT_SECONDS,
  }));

const serverOf = (wiring: Wiring): object => ({
  ...wiring.server('core'),
  // The server gets no variable that is not listed, and without its token would count as the operator.
  env_vars: wiring.serverVariables,
  default_tools_approval_mode: 'approve',
  tool_timeout_sec: TOOL_TIMEOUT_SECONDS,
});

/** `-c` takes one TOML value on one line, which TOML libraries do not write. */
function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join()}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${inlineToml(inner)}`);
  return `{${entries.join()}}`;
}

export const codex: WiredAgent = {
  id: 'codex',
  name: 'Codex',
  promptArguments: ['--', '{prompt}'],
  resumeArguments: ['resume'],
  childVariables: [
    'CODEX_CI',
    'CODEX_PERMISSION_PROFILE',
    'CODEX_SANDBOX',
    'CODEX_SANDBOX_NETWORK_DISABLED',
    'CODEX_SESSION_ID',
    'CODEX_THREAD_ID',
    'CODEX_TOOL_CALL_ID',
  ],
  sandboxVariable: 'CODEX_THREAD_ID',
  integration: {
    tested: { package: '@openai/codex', version: '0.177.3' },
    statusSource: 'OSC 7501',
    protocol: {
      app: 'codex',
      questions: {
        'startup/trust': 'Trust this folder?',
        'startup/hooks': "Trust these hooks? Without Mullion's, edits are not checked against reservations.",
      },
    },
    titles: [
      [/^\[ [!.] \] Action Required/, 'blocked'],
      [/^[\u2801-\u28ff] /, 'working'],
    ],

    resumeSession: (id) => ['resume', id],
    resumeFlags: { withValue: ['resume'], bare: ['--last'] },

    remoteArguments: [NO_DAEMON],

    hooks,
    reply: standardReply,
    files(folder, wiring) {
      const home =
        folder === null ? wiring.env.CODEX_HOME || join(homedir(), '.codex') : join(folder, '.codex');
      return [
        { format: 'json', path: join(home, 'hooks.json'), hooks: groupsOf(wiring) },
        { format: 'toml', path: join(home, 'config.toml'), server: serverOf(wiring) },
      ];
    },
    manualStartAdvice: `Start Codex by hand as "codex ${NO_DAEMON}", or all of them count as the first.`,
    launch(launch) {
      const groups = launch.installed ? [] : Object.entries(groupsOf(launch));
      const settings = {
        ...Object.fromEntries(groups.map(([event, group]) => [`hooks.${event}`, group])),
        'mcp_servers.mullion': serverOf(launch),
        // A login shell would reset PATH, and the pane has the login shell's environment already.
        allow_login_shell: false,
        ...(launch.trustedProject && { projects: { [launch.trustedProject]: { trust_level: 'trusted' } } }),
      };
      const overrides = Object.entries(settings).flatMap(([key, value]) => [
        '-c',
        `${key}=${inlineToml(value)}`,
      ]);
      return { args: launch.hasFlag(NO_DAEMON) ? overrides : [NO_DAEMON, ...overrides] };
    },
    acceptsTrustSetting: true,
  },
};
