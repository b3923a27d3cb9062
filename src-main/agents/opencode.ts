import { homedir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ConfigFile, Hook, WiredAgent, Wiring } from './adapter';
import { HOOK_TIMEOUT_SECONDS, filesInPatch, onPrompt, onSessionStart, onStop, textAt } from './hook-format';

/** OpenCode has no hooks of its own. These are what the plugin below runs. */
const hooks: Record<string, Hook> = {
  start: onSessionStart,
  prompt: onPrompt,
  edit: {
    read(input) {
      const file = textAt(input, 'filePath');
      return { kind: 'edit', files: file ? [file] : filesInPatch(textAt(input, 'patchText')) };
    },
  },
  stop: onStop,
};

// It sends each state to the keeper itself: starting a hook for that takes a few hundred milliseconds on a busy machine.
const PLUGIN = `
const EDITS = ['write', 'edit', 'multiedit', 'patch', 'apply_patch'];

/** Each call waits for the one before, or a late "working" would outlast the end of its turn. */
function serialized(work) {
  let last = Promise.resolve();
  return (...args) => (last = last.then(() => new Promise((done) => work(done, ...args))));
}

const report = serialized((done, { message, ...status }, session) => {
  const pane = process.env.MULLION_PANE;
  if (!pane) return done();
  const params = { pane, session, status: { ...status, message: message?.slice(0, 2000) } };
  const request = Buffer.from(JSON.stringify({ id: 0, method: 'signal', params }));
  const length = Buffer.alloc(4);
  length.writeUInt32BE(request.length);
  const socket = connect(KEEPER);
  const close = () => socket.destroy();
  socket.on('data', close).on('error', close).on('close', done).setTimeout(TIMEOUT_MS, close);
  socket.write(Buffer.concat([length, request]));
});

const runHook = serialized((done, event, input) => {
  const hook = exec(COMMANDS[event], { timeout: TIMEOUT_MS, windowsHide: true }, (_, output) => done(output));
  hook.stdin.on('error', () => {}).end(JSON.stringify(input));
});

export const Mullion = async ({ directory: cwd }) => {
  const subagents = new Set();
  const questions = new Map();
  /** For each session in a turn, the status to report if the turn ended now. */
  const turns = new Map();

  function begin(session, message) {
    if (subagents.has(session)) return;
    turns.set(session, { state: 'done' });
    report([...questions.values()][0] ?? { state: 'working', message }, session);
    runHook('prompt', { cwd });
  }

  function end(session, status = turns.get(session)) {
    if (!turns.delete(session)) return;
    questions.clear();
    report(status, session);
    runHook('stop', { cwd });
  }

  function ask(id, question) {
    if (question) questions.set(id, { state: 'blocked', ...question });
    else if (!questions.delete(id)) return;
    report([...questions.values()][0] ?? { state: 'working' });
  }

  report({ state: 'idle' });
  runHook('start', { cwd });
  return {
    config: async (config) => void (config.mcp = { ...config.mcp, mullion: SERVER }),
    'chat.message': async ({ sessionID }, { parts }) => begin(sessionID, parts[0]?.text),
    'tool.execute.before': async ({ tool }, { args }) => {
      if (!EDITS.includes(tool)) return;
      const { filePath, patchText } = args;
      const { refusal } = JSON.parse((await runHook('edit', { cwd, filePath, patchText })) || '{}');
      if (refusal) throw new Error(refusal);
    },
    event: async ({ event: { type, properties } }) => {
      const session = properties.sessionID;
      const endsAs = (status) => turns.has(session) && turns.set(session, status);
      switch (type) {
        case 'session.created':
          return properties.info.parentID && subagents.add(properties.info.id);
        case 'session.status':
          return properties.status.type === 'busy' && !turns.has(session) && begin(session);
        case 'session.idle':
          return end(session);
        case 'session.error': {
          const { name, data } = properties.error ?? {};
          const isInterrupt = name === 'MessageAbortedError';
          return end(session, isInterrupt ? { state: 'idle' } : { state: 'error', message: data?.message ?? name });
        }
        case 'message.part.updated':
          return properties.part.type === 'text' && properties.part.time?.end && endsAs({ state: 'done', message: properties.part.text });
        case 'permission.asked': {
          const subject = properties.metadata?.command ?? properties.patterns.join(', ');
          return ask(properties.id, { kind: 'permission', message: 'Allow ' + properties.permission + ': ' + subject });
        }
        case 'question.asked':
          return ask(properties.id, { kind: 'question', message: properties.questions[0]?.question });
        case 'permission.replied':
        case 'question.replied':
        case 'question.rejected':
          if (type === 'question.rejected' || properties.reply === 'reject') endsAs({ state: 'idle' });
          return ask(properties.requestID);
      }
    },
  };
};
`;

function pluginFile(path: string, wiring: Wiring): ConfigFile {
  const { command, args, env } = wiring.server('core');
  const constants = {
    COMMANDS: Object.fromEntries(
      Object.keys(hooks).map((event) => [event, wiring.hookCommand(event, 'system')]),
    ),
    SERVER: { type: 'local', command: [command, ...args], environment: env },
    KEEPER: wiring.keeperSocket,
    TIMEOUT_MS: HOOK_TIMEOUT_SECONDS * 1000,
  };
  const lines = [
    '// Written by Mullion, which replaces any change to it.',
    "import { exec } from 'node:child_process';",
    "import { connect } from 'node:net';\n",
    ...Object.entries(constants).map(([name, value]) => `const ${name} = ${JSON.stringify(value, null, 2)};`),
  ];
  return { format: 'text', path, text: lines.join('\n') + PLUGIN };
}

export const opencode: WiredAgent = {
  id: 'opencode',
  name: 'OpenCode',
  promptArguments: ['--prompt={prompt}'],
  resumeArguments: [],
  childVariables: ['OPENCODE', 'OPENCODE_PID'],
  integration: {
    tested: { package: 'opencode-ai', version: '1.19.5' },
    statusSource: 'a plugin',
    reportsOwnStatus: true,
    readyWhen: 'cursor',

    resumeSession: (id) => ['--session', id],
    // `--continue` takes the latest session of any worktree, and then works in that worktree.
    resumeFlags: { withValue: ['--session', '-s'], bare: ['--continue', '-c'] },
    chooseCommand: '/sessions',

    hooks,
    reply: (_, { refusal }) => ({ refusal }),
    files(folder, wiring) {
      const userFolder = join(wiring.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode');
      return [
        pluginFile(
          join(folder === null ? userFolder : join(folder, '.opencode'), 'plugins', 'mullion.js'),
          wiring,
        ),
      ];
    },
    launch(launch) {
      if (launch.installed) return {};
      const plugin = pluginFile(join(launch.dataFolder, 'opencode-plugin.js'), launch);
      const userConfig = launch.parseJson(launch.env.OPENCODE_CONFIG_CONTENT || '{}') as {
        plugin?: unknown[];
      };
      const plugins = new Set([...(userConfig.plugin ?? []), pathToFileURL(plugin.path).href]);
      return {
        files: [plugin],
        env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...userConfig, plugin: [...plugins] }) },
      };
    },
  },
};
