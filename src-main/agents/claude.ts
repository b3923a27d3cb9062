import { homedir } from 'node:os';
import { join } from 'node:path';
import { CORE_TOOLS } from '../shared/core-tools';
import type { Hook, HookGroup, WiredAgent, Wiring } from './adapter';
import {
  HOOK_TIMEOUT_SECONDS,
  hookGroups,
  onPrompt,
  onSessionStart,
  onStop,
  standardReply,
  textAt,
} from './hook-format';

const hooks: Record<string, Hook> = {
  SessionStart: onSessionStart,
  UserPromptSubmit: onPrompt,
  PreToolUse: {
    matcher: 'Edit|Write|MultiEdit|NotebookEdit',
    read: ({ tool_input: edit }) => ({
      kind: 'edit',
      files: [textAt(edit, 'file_path') || textAt(edit, 'notebook_path')],
    }),
  },
  Stop: onStop,
};

// On Windows it runs hooks in Git Bash, or failing that in PowerShell. Its `args` form is not used, because a version
// that ignores `args` would start a bare cmd.exe and feed it the hook's input.
const groupsOf = (wiring: Wiring): Record<string, HookGroup[]> =>
  hookGroups(hooks, (event) => ({
    ...(wiring.hasPosixShell
      ? { command: wiring.hookCommand(event, 'posix') }
      : { command: wiring.hookCommand(event, 'powershell'), shell: 'powershell' }),
    timeout: HOOK_TIMEOUT_SECONDS,
  }));

export const claude: WiredAgent = {
  id: 'claude',
  name: 'Claude Code',
  promptArguments: ['--', '{prompt}'],
  resumeArguments: ['--resume'],
  // Not all of CLAUDE_CODE_*: most are the user's settings. With CHILD_SESSION it saves no transcript.
  childVariables: ['CLAUDECODE', 'CLAUDE_CODE_CHILD_SESSION', 'CLAUDE_CODE_ENTRYPOINT', 'CLAUDE_ENV_FILE'],
  integration: {
    tested: { package: '@anthropic-ai/claude-code', version: '2.1.358' },
    statusSource: 'OSC 7501',
    // A fallback: it puts its state in the title only when it does not use OSC 7501.
    titles: [
      [/^[◐◑◒◓] /, 'working'],
      [/^✳ /, 'stopped'],
    ],

    resumeSession: (id) => ['--resume', id],
    resumeFlags: { withValue: ['--resume', '-r'], bare: ['--continue', '-c'] },

    // Under tmux it reports nothing and its title does not change, but it can send notifications.
    // The bell is what tmux remembers while the link is down.
    remoteArguments: ['--settings', JSON.stringify({ preferredNotifChannel: 'iterm2_with_bell' })],

    hooks,
    reply: standardReply,
    files(folder, wiring) {
      const [ours, server] = [groupsOf(wiring), { type: 'stdio', ...wiring.server('all') }];
      if (folder === null) {
        const configFolder = wiring.env.CLAUDE_CONFIG_DIR;
        return [
          {
            format: 'json',
            path: join(configFolder || join(homedir(), '.claude'), 'settings.json'),
            hooks: ours,
          },
          { format: 'json', path: join(configFolder || homedir(), '.claude.json'), server },
        ];
      }
      const settings = join(folder, '.claude', 'settings.local.json');
      const portableServer = { type: 'stdio', command: 'mullion', args: ['mcp'] };
      return [
        { format: 'json', path: settings, hooks: ours, approvedServers: 'enabledMcpjsonServers' },
        { format: 'json', path: join(folder, '.mcp.json'), server, portableServer, replacesServer: true },
      ];
    },
    launch(launch) {
      // It reads only one `--settings`. Installed hooks need none.
      if (launch.hasFlag('--settings')) {
        return launch.installed ? {} : { obstacle: 'Its preset has its own --settings.' };
      }
      const settings = {
        hooks: launch.installed ? undefined : groupsOf(launch),
        permissions: { allow: CORE_TOOLS.map((tool) => `mcp__mullion__${tool}`) },
      };
      const servers = { mcpServers: { mullion: launch.server('core') } };
      // `--mcp-config` takes a list, so another flag has to follow it.
      return { args: ['--mcp-config', JSON.stringify(servers), '--settings', JSON.stringify(settings)] };
    },
  },
};
