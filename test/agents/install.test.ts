import { existsSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { WIRED_AGENTS } from '../../src-main/agents';
import { World, as } from '../coordination/support';

const HUSKY = resolve('node_modules/husky/bin.js');
const text = (...path: string[]) => readFileSync(join(...path), 'utf8');

function repository(files: Record<string, string> = {}) {
  const world = new World();
  world.git('init');
  for (const [name, content] of Object.entries({ 'README.md': '', ...files })) world.write(name, content);
  world.git('add', '.');
  world.git('commit', '-m', 'First');
  const hook = (words: string, input: string, env = {}) =>
    world.exec(join(world.paths.data, 'bin', 'mullion-hook'), words.split(' '), {
      input,
      env: { ...as('bob').env, ...env },
    });
  return { world, hook };
}

test("all four are installed beside the user's settings, out of git status, and removed again", async () => {
  const { world } = repository({ '.gemini/settings.json': '{}' });
  const theirs = '# Mine\r\nmodel = "o3"\r\n[features]\r\nweb_search = true\r\n';
  const config = world.write('.codex/config.toml', theirs);
  const { json } = await world.cli(['hooks', 'install', '--json']);
  expect(json.skipped).toEqual([join(world.root, '.gemini/settings.json')]);
  expect(world.git('status', '--porcelain')).toBe('');
  expect(parseToml(text(config))).toMatchObject({
    model: 'o3',
    features: { web_search: true },
    mcp_servers: { mullion: {} },
  });
  expect(existsSync(join(world.root, '.opencode/plugins/mullion.js'))).toBe(true);
  expect((await world.cli(['hooks', 'install', '--json'])).json.changes).toEqual([]);

  await world.cli(['hooks', 'uninstall']);
  expect(text(config)).toBe(theirs);
  expect(readdirSync(world.root).sort()).toEqual(['.codex', '.gemini', '.git', 'README.md']);

  const HOME = join(world.folder, 'user');
  await world.cli(['hooks', 'install', '--user', '--agent', 'Gemini'], {
    env: { HOME, GEMINI_CLI_HOME: '' },
  });
  expect(readdirSync(HOME).filter((name) => name !== '.cache')).toEqual(['.gemini']);

  writeFileSync(config, 'model = \n');
  expect((await world.cli(['hooks', 'install'])).stderr).toMatch(/config\.toml: .*invalid/i);
});

test.each([
  ['PreToolUse', { tool_input: { file_path: 'a.ts' } }, 'permissionDecisionReason'],
  [
    'codex PreToolUse',
    { tool_input: { command: '*** Add File: free.ts\n*** Update File: a.ts' } },
    'permissionDecisionReason',
  ],
  ['gemini BeforeTool', { tool_name: 'replace', tool_input: { file_path: 'a.ts' } }, 'reason'],
  ['opencode edit', { patchText: '*** Delete File: a.ts' }, 'refusal'],
])('the hook "%s" refuses a reserved file', async (words, input, field) => {
  const { world, hook } = repository();
  await world.cli(['hooks', 'install']);
  await world.reserve('ada', 'a.ts');
  expect((await hook(words, JSON.stringify(input))).stdout).toContain(
    `"${field}":"Mullion: a.ts is held by ada`,
  );
});

test('input of any shape, or too much of it, stops no agent and reserves nothing', async () => {
  const { world, hook } = repository();
  await world.cli(['hooks', 'install']);
  const odd = [null, 7, [], { details: null, tool_input: 'x', prompt: {}, session_id: '--flag', cwd: 1 }];
  for (const { integration } of WIRED_AGENTS) {
    for (const input of odd)
      for (const { read } of Object.values(integration.hooks))
        expect(() => read({ ...(input as object) })).not.toThrow();
  }
  const huge = JSON.stringify({ tool_input: { file_path: 'a.ts', content: 'x'.repeat(33 * 1024 * 1024) } });
  for (const input of ['', '{', 'null', JSON.stringify(odd[3]), huge]) {
    const { code, json } = await hook('claude PreToolUse', input);
    expect([code, json]).toEqual([0, { systemMessage: expect.stringContaining('The edit goes ahead') }]);
  }
  expect(await world.reservations()).toEqual([]);
});

test('a hook does nothing once the app is gone, and once its data folder is', async () => {
  const { world } = repository();
  await world.cli(['hooks', 'install', '--strict']);
  const { command } = JSON.parse(text(world.root, '.claude/settings.local.json')).hooks.PreToolUse[0]
    .hooks[0];
  const expectQuiet = async () => {
    const quiet = { code: 0, stdout: '', stderr: '' };
    expect(await world.exec('sh', ['-c', command], { input: '{}' })).toMatchObject(quiet);
    expect(await world.exec('git', ['commit', '--quiet', '--allow-empty', '-m', 'x'])).toMatchObject(quiet);
  };
  const program = join(world.paths.data, 'bin', 'mullion-hook');
  writeFileSync(program, text(program).replaceAll('hook.cjs', 'removed.cjs'));
  await expectQuiet();
  rmSync(world.paths.data, { recursive: true });
  await expectQuiet();
});

test.each(['before', 'after'])(
  "with husky set up %s the hooks, the commit gate and husky's own both run",
  async (when) => {
    const { world } = repository({ '.husky/pre-commit': 'echo husky ran\n' });
    const npmInstall = async (cwd = world.root) =>
      expect((await world.exec(process.execPath, [HUSKY], { cwd })).code).toBe(0);
    if (when === 'before') await npmInstall();
    await world.cli(['hooks', 'install']);
    await npmInstall();
    const worktree = join(world.folder, 'new');
    world.git('worktree', 'add', worktree);
    await world.reserve('ada', 'held.ts');

    let commits = 0;
    const commit = async (cwd: string, file: string) => {
      world.write(join(cwd, file), String(++commits));
      await world.exec('git', ['add', file], { cwd });
      return world.exec('git', ['commit', '-m', 'Work', file], { ...as('bob'), cwd });
    };
    const refused = { code: 1, stderr: expect.stringContaining('held by ada') };
    const passed = { code: 0, stderr: expect.stringContaining('husky ran') };
    expect(await commit(worktree, 'held.ts')).toMatchObject(refused);
    await npmInstall(worktree);
    for (const cwd of [world.root, worktree]) {
      expect(await commit(cwd, 'held.ts')).toMatchObject(refused);
      expect(await commit(cwd, 'free.ts')).toMatchObject(passed);
    }

    await world.cli(['hooks', 'uninstall']);
    expect(world.git('config', 'core.hooksPath')).toBe('.husky/_\n');
    expect(existsSync(join(world.root, '.git', 'mullion-hooks'))).toBe(false);
    expect(await commit(worktree, 'held.ts')).toMatchObject(passed);
  },
);

test("uninstalling keeps what git and the user added to .git/config, and leaves nothing of Mullion's", async () => {
  const { world } = repository({ '.husky/pre-commit': '' });
  const config = join(world.root, '.git/config');
  const before = text(config);
  world.git('branch', '--track', 'old');
  await world.cli(['hooks', 'install', '--agent', 'claude']);
  world.git('config', '--add', 'include.path', 'mine');
  world.git('branch', '-D', 'old');
  expect((await world.cli(['hooks', 'install', '--agent', 'claude', '--json'])).json.changes).toEqual([]);
  await world.cli(['hooks', 'uninstall']);
  expect(text(config)).toBe(`${before}[include]\n\tpath = mine\n`);
});

test("husky's hooks still run after the repository has moved, and installing again restores the gate", async () => {
  const { world } = repository({ '.husky/pre-commit': 'echo husky ran\n' });
  const [moved, worktree] = [join(world.folder, 'moved [1]'), join(world.folder, 'worktree')];
  world.git('worktree', 'add', worktree);
  for (const cwd of [world.root, worktree]) await world.exec(process.execPath, [HUSKY], { cwd });
  await world.cli(['hooks', 'install']);
  renameSync(world.root, moved);
  await world.exec('git', ['worktree', 'repair'], { cwd: moved });

  for (const hooksPath of ['.husky/_', join(moved, '.git/mullion-hooks')]) {
    for (const cwd of [moved, worktree]) {
      const { stderr } = await world.exec('git', ['commit', '--allow-empty', '-m', 'Work'], { cwd });
      expect(stderr).toContain('husky ran');
      expect((await world.exec('git', ['config', 'core.hooksPath'], { cwd })).stdout).toBe(`${hooksPath}\n`);
    }
    await world.cli(['hooks', 'install'], { cwd: moved });
  }
  expect(text(moved, '.git/config')).not.toContain(world.root);
});

test.each([
  ['without markers', '', ''],
  ['between markers', '# >>> mullion >>>\n', '# <<< mullion <<<\n'],
])("tables that Codex saves after Mullion's, %s, survive", async (_, begin, end) => {
  const { world } = repository();
  const CODEX_HOME = join(world.folder, 'codex');
  const run = (verb: string) =>
    world.cli(['hooks', verb, '--user', '--agent', 'codex'], { env: { CODEX_HOME } });
  const saved = '\n# Trusted\n[projects."/shop"]\ntrust_level = "trusted"\n\n[hooks.state]\n';
  await run('install');
  const ours = text(CODEX_HOME, 'config.toml');
  const outdated = `model = "o3"\n${begin}${ours.replace('3600', '60')}${saved}${end}`;

  writeFileSync(join(CODEX_HOME, 'config.toml'), outdated);
  await run('install');
  expect(text(CODEX_HOME, 'config.toml')).toBe(`model = "o3"\n${saved}${ours}`);
  writeFileSync(join(CODEX_HOME, 'config.toml'), outdated);
  await run('uninstall');
  expect(text(CODEX_HOME, 'config.toml')).toBe(`model = "o3"\n${saved}`);
});

test("a server named mullion that the user wrote is left alone, and another instance's is replaced", async () => {
  const { world } = repository();
  const home = join(world.folder, 'agents');
  const env = { GEMINI_CLI_HOME: home, CLAUDE_CONFIG_DIR: home, CODEX_HOME: home, XDG_CONFIG_HOME: home };
  const run = (verb: string, more = {}) => world.cli(['hooks', verb, '--user'], { env: { ...env, ...more } });
  const [gemini, claude, codex] = ['.gemini/settings.json', '.claude.json', 'config.toml'];
  const servers = () => [
    ...[gemini, claude].map((file) => JSON.parse(text(home, file)).mcpServers.mullion),
    (parseToml(text(home, codex)) as any).mcp_servers.mullion,
  ];
  await run('install', { MULLION_HOME: join(world.folder, 'other') });
  await run('install');
  expect(servers()).toMatchObject(Array(3).fill({ command: join(world.paths.data, 'bin', 'mullion') }));

  const mullion = { type: 'stdio', command: '/usr/bin/mullion', args: ['mcp'] };
  for (const file of [gemini, claude])
    world.write(join(home, file), JSON.stringify({ mcpServers: { mullion } }));
  world.write(join(home, codex), stringifyToml({ mcp_servers: { mullion } }));
  for (const verb of ['install', 'uninstall']) {
    expect((await run(verb)).code).toBe(0);
    expect(servers()).toEqual(Array(3).fill(mullion));
  }
});

test("the end of a turn releases the files that the agent's edits reserved and that it has committed", async () => {
  const { world, hook } = repository();
  await world.cli(['hooks', 'install']);
  for (const file of ['[id].ts', 'README.md', 'new.ts']) {
    await hook(
      'claude PreToolUse',
      JSON.stringify({ tool_input: { file_path: world.write(file, 'changed') } }),
    );
  }
  world.git('add', ':(literal)[id].ts');
  world.git('-c', 'core.hooksPath=/dev/null', 'commit', '-m', 'One');
  await hook('claude Stop', '{}');
  expect(await world.reservations()).toEqual(['bob README.md', 'bob new.ts']);
});
