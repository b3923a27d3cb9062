import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { WIRED_AGENTS, agentOfCommand } from '../../src-main/agents';
import { agentStateOf, commandToStart, remoteCommandsOf } from '../../src-main/agents/commands';
import { filesInPatch } from '../../src-main/agents/hook-format';
import type { AgentState } from '../../src-main/model/state';
import { resolvePaths } from '../../src-main/shared/paths';
import { launchAgent } from '../../src-main/launch/agent-launch';
import { operatorEnvironment } from '../../src-main/launch/environment';
import { launchOptionsOf, presetNamed, presetsFor } from '../../src-main/launch/presets';
import { createRepository, git, write } from '../projects/repository';
import { scratch } from '../support/scratch';

describe('resuming', () => {
  const resumed = (resume: string[], start: AgentState['start'], session: string | null = null) =>
    commandToStart(agentOfCommand(resume)!, { command: null, resume }, { start, session }, []).join(' ');

  test.each([
    ['claude --continue', 'claude --resume ID', 'claude --resume'],
    [
      '/opt/claude --model opus -c',
      '/opt/claude --model opus --resume ID',
      '/opt/claude --model opus --resume',
    ],
    ['codex resume --last', 'codex resume ID', 'codex resume'],
    ['codex -c model=o3 resume', 'codex -c model=o3 resume ID', 'codex -c model=o3 resume'],
    ['gemini --resume latest', 'gemini --resume ID', 'gemini'],
    ['opencode --continue', 'opencode --session ID', 'opencode'],
    ['claude --resume my-session --verbose', 'claude --verbose --resume ID', 'claude --verbose --resume'],
    ['claude --resume=my-session', 'claude --resume ID', 'claude --resume'],
    ['codex resume my-session', 'codex resume ID', 'codex resume'],
    ['gemini -r 2', 'gemini --resume ID', 'gemini'],
    ['opencode -s my-session', 'opencode --session ID', 'opencode'],
  ])("%s resumes only the pane's own conversation", (saved, byId, byChoice) => {
    expect(resumed(saved.split(' '), 'session', 'ID')).toBe(byId);
    expect(resumed(saved.split(' '), 'choose')).toBe(byChoice);
  });

  test('a custom preset that runs an agent is that agent, and a bare command or Aider is not', () => {
    const own = [{ name: 'Opus', command: ['C:\\bin\\claude.CMD', '--model', 'opus'] }];
    const preset = presetNamed('opus', presetsFor(null, own, { PATH: '' }));
    const stateOf = (prompt?: string) => agentStateOf(launchOptionsOf(preset, prompt) as any);
    expect(stateOf()).toMatchObject({ id: 'claude', hasFirstPrompt: false });
    expect(stateOf('Hello')).toMatchObject({ id: 'claude', hasFirstPrompt: true });
    expect(agentStateOf({ command: ['claude'], resume: null })).toBeUndefined();
    expect(agentStateOf({ command: ['aider'], resume: ['aider', '--restore-chat-history'] })).toBeUndefined();
  });
});

describe('a launch', () => {
  function setUp() {
    const home = scratch();
    const cwd = createRepository(join(home, `it's a "shöp" [1]`));
    const paths = resolvePaths({ MULLION_HOME: join(home, `da'ta "é"`) });
    const launch = (line: string, env = {}, more: Partial<AgentState> = {}, keeperCannotReport = false) => {
      const words = line.split(' ');
      const agent = agentOfCommand(words)!;
      const pane = { command: [...words, '--', 'prompt'], resume: words, cwd, project: cwd };
      const state = { ...agentStateOf(pane)!, ...more };
      return launchAgent({
        paths,
        env: {
          GEMINI_CLI_HOME: home,
          CODEX_HOME: home,
          CLAUDE_CONFIG_DIR: home,
          XDG_CONFIG_HOME: home,
          ...env,
        },
        agent,
        pane,
        state,
        isFolderShared: false,
        keeperCannotReport,
      });
    };
    return { home, cwd, paths, launch };
  }
  const TRUSTED = { GEMINI_CLI_TRUST_WORKSPACE: 'true' };

  test.each(WIRED_AGENTS)('of $name keeps the prompt last and git status clean', async ({ id }) => {
    const { cwd, launch } = setUp();
    const { command, obstacle } = await launch(id, TRUSTED);
    expect([command.slice(-2), obstacle]).toEqual([['--', 'prompt'], undefined]);
    expect(git(cwd, 'status', '--porcelain')).toBe('');
    expect((await launch(id, TRUSTED, { wired: false })).command).toEqual([id, '--', 'prompt']);
  });

  test("gives Codex valid TOML, whatever is in the folders' names", async () => {
    const { launch, paths } = setUp();
    const { command } = await launch('codex');
    const settings: any = parseToml(command.filter((_, index) => command[index - 1] === '-c').join('\n'));
    expect(settings.mcp_servers.mullion).toMatchObject({
      command: join(paths.data, 'bin', 'mullion'),
      env_vars: expect.arrayContaining(['MULLION_TOKEN']),
    });
  });

  test("adds to the user's own OPENCODE_CONFIG_CONTENT", async () => {
    const { env } = await setUp().launch('opencode', {
      OPENCODE_CONFIG_CONTENT: '{"model":"m","plugin":["mine"],}',
    });
    expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT!)).toEqual({
      model: 'm',
      plugin: ['mine', expect.stringMatching(/^file:/)],
    });
  });

  test("leaves Gemini's damaged settings alone, starts it anyway, and says why it is not wired", async () => {
    const { cwd, launch } = setUp();
    write(cwd, { '.gemini/settings.json': '{\n"ui": [' });
    expect((await launch('gemini', TRUSTED)).obstacle).toContain('settings.json, line 2');
    expect(readFileSync(join(cwd, '.gemini/settings.json'), 'utf8')).toBe('{\n"ui": [');
  });

  test.each([
    [{}, true],
    [{ '/elsewhere': 'TRUST_FOLDER' }, true],
    [{ HOME: 'TRUST_FOLDER' }, false],
    [{ 'HOME/sibling': 'TRUST_PARENT' }, false],
    [{ HOME: 'DO_NOT_TRUST' }, false],
  ])("with the rules %j, Gemini's prompt waits for its trust dialog: %s", async (rules, asks) => {
    const { home, launch } = setUp();
    const file = join(home, '.gemini/trustedFolders.json');
    const text = `\ufeff${JSON.stringify(rules).replace('HOME', home)}`;
    write(home, { '.gemini/trustedFolders.json': text });
    const { command, question } = await launch('gemini');
    expect([question !== undefined, command.includes('prompt')]).toEqual([asks, !asks]);
    expect(existsSync(file) && readFileSync(file, 'utf8')).toBe(text);
  });

  test('gives Gemini its prompt at once when no restart would follow', async () => {
    const { launch } = setUp();
    const skipping = await launch('gemini --skip-trust');
    expect(skipping.obstacle).toContain('--skip-trust');
    for (const { command, question } of [skipping, await launch('gemini', {}, {}, true)]) {
      expect([command.at(-1), question]).toEqual(['prompt', undefined]);
    }
  });

  test("keeps the user's own server named mullion in Gemini's settings", async () => {
    const { cwd, launch } = setUp();
    const mcpServers = { mullion: { command: 'mullion', args: ['mcp'], trust: false } };
    write(cwd, { '.gemini/settings.json': JSON.stringify({ mcpServers }) });
    await launch('gemini', TRUSTED);
    expect(JSON.parse(readFileSync(join(cwd, '.gemini/settings.json'), 'utf8'))).toEqual({
      mcpServers,
      hooks: expect.anything(),
    });
  });

  test.each([
    ['claude --settings mine.json', '--settings', expect.stringMatching(/own --settings.*hooks install/)],
    ['claude --settings=mine.json', '--settings', expect.stringContaining('own --settings')],
    ['codex --no-daemon', '--no-daemon', undefined],
  ])('of %s does not repeat the flag, here or on another host', async (line, flag, reason) => {
    const { command, obstacle } = await setUp().launch(line);
    expect(obstacle).toEqual(reason);
    const pane = { command: line.split(' '), resume: line.split(' '), cwd: 'ssh://box', project: '' };
    const remote = remoteCommandsOf({ ...pane, agent: agentStateOf(pane) });
    for (const words of [command, remote.command!, remote.resume!]) {
      expect(words.filter((word) => word.startsWith(flag))).toHaveLength(1);
    }
  });
});

test("no pane inherits the variables that mark an agent's child, and each keeps the user's settings", () => {
  const settings = {
    CLAUDE_CODE_USE_BEDROCK: '1',
    CODEX_HOME: '/c',
    MULLION_KEYS_FILE: resolve('/keys'),
    GEMINI_API_KEY: 'k',
  };
  const marks = {
    MULLION_PANE: 'p',
    CLAUDECODE: '1',
    CLAUDE_CODE_CHILD_SESSION: '1',
    CODEX_THREAD_ID: 't',
    GEMINI_CLI: '1',
    OPENCODE: '1',
  };
  expect(operatorEnvironment({ ...settings, ...marks })).toEqual(settings);
});

test('every file that a patch touches is found', () => {
  const patch = [
    '*** Add File: a b.ts',
    '+*** Add File: not.ts',
    '*** Update File: é.ts',
    '*** Move to: c.ts',
    '*** Delete File: d.ts',
  ];
  expect(filesInPatch(patch.join('\r\n'))).toEqual(['a b.ts', 'é.ts', 'c.ts', 'd.ts']);
});
