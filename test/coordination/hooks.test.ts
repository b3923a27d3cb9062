import { existsSync, readFileSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi, onTestFinished } from 'vitest';
import { claude } from '../../src-main/agents/claude';
import { gateCommit, gateEdit, afterCommit } from '../../src-main/coordination/gates';
import { runAgentHook } from '../../src-main/surfaces/hooks/agent';
import { applyFileEdit } from '../../src-main/hook-setup/file-edits';
import { planInheritedHooks } from '../../src-main/hook-setup/plan';
import { World, as, hurry, type From } from './support';

const json = (file: string) => JSON.parse(readFileSync(file, 'utf8'));

function repository() {
  const world = new World();
  world.git('init');
  world.write('README.md');
  world.git('add', '.');
  world.git('commit', '-m', 'First');
  const worktree = join(world.folder, 'feature');
  world.git('worktree', 'add', worktree);
  return { world, worktree };
}

/** Every file under the folders, with its mode and bytes. */
function filesIn(...folders: string[]) {
  return folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name))))
    .sort()
    .map((path) => [path, statSync(path).mode, statSync(path).isFile() && readFileSync(path, 'latin1')]);
}

test('a later worktree inherits the hooks, and starts with no uncommitted work', async () => {
  const { world } = repository();
  const inherit = async (name: string) => {
    const folder = join(world.folder, name);
    world.git('worktree', 'add', folder);
    (await planInheritedHooks({ paths: world.paths, env: {}, folder }, world.root)).forEach(applyFileEdit);
    expect(world.git('-C', folder, 'status', '--porcelain')).toBe('');
    return folder;
  };
  world.write('.claude/settings.local.json', '{}');
  expect(readdirSync(await inherit('before')).sort()).toEqual(['.git', 'README.md']);

  await world.run('hooks.install', { strict: true });
  const after = await inherit('after');
  for (const file of ['.mcp.json', '.claude/settings.local.json'])
    expect(json(join(after, file))).toEqual(json(join(world.root, file)));

  world.write('.mcp.json', '{"mcpServers":{}}');
  world.git('add', '--force', '.mcp.json');
  world.git('commit', '--no-verify', '-m', 'Share servers');
  expect(json(join(await inherit('tracked'), '.claude/settings.local.json')).hooks.PreToolUse).toHaveLength(
    1,
  );
});

test('installed hooks guard edits and commits, across worktrees', async () => {
  const { world, worktree } = repository();
  expect((await world.cli(['hooks', 'install'])).code).toBe(0);
  expect(world.git('status', '--porcelain')).toBe('');

  // Runs the hook as Claude Code does: the command from its settings, in a shell, with JSON on its input.
  const edit = (file: string, { cwd = world.root, env }: From) => {
    const [{ matcher, hooks }] = json(join(cwd, '.claude/settings.local.json')).hooks.PreToolUse;
    expect(matcher.split('|')).toContain('Write');
    const tool_input = { file_path: world.write(join(cwd, file), 'new'), content: 'é'.repeat(100_000) };
    const input = JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Write', cwd, tool_input });
    return world.exec('sh', ['-c', hooks[0].command], { cwd, env, input });
  };
  const commit = async (from: From) => {
    await world.exec('git', ['add', '.'], from);
    return world.exec('git', ['commit', '-m', 'Work'], from);
  };
  const [ada, bob, file] = [as('ada'), { ...as('bob'), cwd: worktree }, 'app/[id]/pâge 1.tsx'];

  expect(await edit(file, ada)).toMatchObject({ code: 0, stdout: '' });
  expect((await edit(file, bob)).json).toEqual({
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining(`${file} is held by ada`),
    },
  });
  expect(await commit(bob)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`${file} is held by ada`),
  });

  await world.reserve('ada', 'docs/**');
  world.write('docs/a.md');
  expect((await commit(ada)).code).toBe(0);
  expect(await world.reservations()).toEqual(['ada docs/**']);
  expect((await world.run('mail.inbox', {}, bob)).messages).toMatchObject([
    { from: 'ada', subject: expect.stringMatching(/^Committed \w{8}: Work$/) },
  ]);

  // What a merge brings in unchanged is not the merger's own work.
  expect((await commit(bob)).code).toBe(0);
  await world.exec('git', ['merge', '--no-commit', 'main'], bob);
  expect((await commit(bob)).code).toBe(0);

  const { command, args, env } = json(join(worktree, '.mcp.json')).mcpServers.mullion;
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'identity_whoami' } })}\n`;
  const served = await world.exec(command, args, { ...bob, env: { ...bob.env, ...env }, input });
  expect(JSON.parse(served.json.result.content[0].text)).toMatchObject({ agent_id: 'bob', project: 'shop' });
});

test('a stray file with backslashes or only spaces for a name is one file, and hides no other', async () => {
  const { world } = repository();
  const strays = [' ', '.\\', 'C:\\temp\\a.txt', '\\', 'a\\b'];
  for (const file of [...strays, 'held.ts']) world.write(file);
  await world.reserve('ada', 'held.ts');
  await world.reserve('ada', 'a/b');
  expect((await world.run('coordination.unheld')).map(({ path }) => path)).toEqual(strays);
  expect(await world.run('coordination.files', { scope: world.root, folders: [''] })).toHaveLength(7);

  const store = await world.store();
  const [bob, cy] = ['bob', 'cy'].map((name) => ({ cwd: world.root, env: as(name).env! }));
  expect(gateCommit(store, bob!, [...strays, 'held.ts'])).toMatchObject([{ example: 'held.ts' }]);
  for (const file of strays) expect(gateEdit(store, bob!, join(world.root, file)).conflict).toBeUndefined();
  expect(gateCommit(store, cy!, strays).map(({ example }) => example)).toEqual(strays);
  afterCommit(store, bob!, { hash: 'abc', subject: 'Strays', files: strays, unfinished: [] });
  expect(await world.reservations()).toEqual(['ada held.ts', 'ada a/b']);
});

describe('installing', () => {
  test("keeps the user's settings and hooks, changes nothing the second time, and is undone exactly", async () => {
    const { world, worktree } = repository();
    const theirs = { matcher: 'Bash', hooks: [{ type: 'command', command: 'audit' }] };
    const settings = { permissions: { allow: ['Bash(ls)'] }, hooks: { PreToolUse: [theirs] } };
    const settingsFile = world.write(
      '.claude/settings.local.json',
      JSON.stringify(settings, null, '\t').replaceAll('\n', '\r\n'),
    );
    world.write('.mcp.json', `${JSON.stringify({ mcpServers: { other: { command: 'other' } } }, null, 4)}\n`);
    world.git('add', '.mcp.json');
    const log = join(world.folder, 'ran');
    const script = `#!/bin/sh\n# \xe9\necho "\${0##*/}" >> '${log}'\nexit 0\n`;
    world.write('.git/hooks/pre-commit', Buffer.from(script, 'latin1'), 0o750);
    symlinkSync(
      world.write(join(world.folder, 'linked'), script, 0o755),
      join(world.root, '.git/hooks/post-commit'),
    );
    const before = filesIn(world.root, worktree);

    const planned = await world.run('hooks.install', { dryRun: true });
    expect(filesIn(world.root, worktree)).toEqual(before);
    expect((await world.cli(['hooks', 'install', '--json'])).json.changes).toEqual(planned.changes);
    expect((await world.run('hooks.install', { dryRun: true }, { env: world.env })).changes).toEqual([]);
    expect(json(settingsFile)).toMatchObject({
      ...settings,
      hooks: { PreToolUse: [theirs, {}], SessionStart: [{}] },
    });
    expect(json(join(world.root, '.mcp.json')).mcpServers).toEqual({
      other: { command: 'other' },
      mullion: { type: 'stdio', command: 'mullion', args: ['mcp'] },
    });
    world.git('hook', 'run', 'pre-commit');
    world.git('hook', 'run', 'post-commit');
    expect(readFileSync(log, 'utf8')).toBe('pre-commit\npost-commit.before-mullion\n');

    await world.run('hooks.install', { strict: true });
    expect(json(settingsFile).hooks.PreToolUse).toMatchObject([
      theirs,
      { hooks: [{ command: expect.stringContaining('PreToolUse --strict') }] },
    ]);
    await world.run('hooks.uninstall');
    expect(filesIn(world.root, worktree)).toEqual(before);
  });

  test('stops at an invalid file, names the line, and changes nothing', async () => {
    const { world, worktree } = repository();
    world.write(join(worktree, '.mcp.json'), '{\n"mcpServers": [');
    const before = filesIn(world.root, worktree);
    await expect(world.run('hooks.install')).rejects.toThrow('.mcp.json, line 2');
    expect(filesIn(world.root, worktree)).toEqual(before);
  });

  test("can use the user's own settings, follows core.hooksPath, and leaves commits working once the app is gone", async () => {
    const { world } = repository();
    const config = join(world.folder, 'claude');
    world.write(join(config, '.claude.json'), Buffer.from('\ufeff{"theme": "dark"}', 'utf16le'));
    world.git('config', 'core.hooksPath', '.githooks');
    await world.run(
      'hooks.install',
      { user: true, agent: ['claude'] },
      { env: { CLAUDE_CONFIG_DIR: config } },
    );
    expect(Object.keys(json(join(config, '.claude.json')))).toEqual(['theme', 'mcpServers']);
    expect(Object.keys(json(join(config, 'settings.json')))).toEqual(['hooks']);
    expect(existsSync(join(world.root, '.claude'))).toBe(false);
    expect(readdirSync(join(world.root, '.githooks'))).toEqual(['post-commit', 'pre-commit']);

    // Installed from source, the hooks name a bundle that is not there.
    world.git('commit', '--allow-empty', '-m', 'Without the app');
    rmSync(join(world.paths.data, 'bin'), { recursive: true });
    world.git('commit', '--allow-empty', '-m', 'Without its data');
    expect(world.git('rev-list', '--count', 'HEAD')).toBe('3\n');
  });
});

describe("Claude Code's hooks", () => {
  function hookIn(world: World) {
    vi.stubEnv('MULLION_HOME', world.paths.data);
    onTestFinished(() => void vi.unstubAllEnvs());
    return async (
      name: any,
      event: object | string,
      { env = {}, strict = false }: From & { strict?: boolean } = {},
    ) => {
      const input = typeof event === 'string' ? event : JSON.stringify(event);
      const { code, stdout } = await runAgentHook(claude, name, async () => input, {
        caller: { cwd: world.root, env },
        strict,
      });
      expect(code).toBe(0);
      return stdout && JSON.parse(stdout);
    };
  }
  const editOf = (file_path: string) => ({ tool_input: { file_path } });

  test('SessionStart gives the agent its name, reservations and mail, and its shell the same identity', async () => {
    const world = new World();
    const hook = hookIn(world);
    const session = { session_id: '12345678-0000-0000-0000-000000000000' };
    await hook('PreToolUse', { ...session, tool_input: { notebook_path: 'a.ipynb' } });
    await world.run('mail.send', { to: ['claude-12345678'], body: 'hello' }, as('bob'));

    const env = { CLAUDE_ENV_FILE: join(world.folder, 'env') };
    const started = await hook('SessionStart', session, { env });
    expect(started.hookSpecificOutput.additionalContext).toMatch(
      /claude-12345678.*here: bob.*hold: a\.ipynb.*1 unread/s,
    );
    expect(readFileSync(env.CLAUDE_ENV_FILE, 'utf8')).toBe('export INTERMUTE_AGENT_ID=claude-12345678\n');
    expect(await hook('UserPromptSubmit', session)).toHaveProperty('hookSpecificOutput.additionalContext');
    expect(await hook('Stop', session)).toBeUndefined();
    expect(await world.reservations()).toEqual(['claude-12345678 a.ipynb']);
  });

  test('a file outside any project needs no reservation, and one in another project is reserved there', async () => {
    const world = new World();
    const hook = hookIn(world);
    for (const folder of [world.folder, world.project('other')]) {
      expect(await hook('PreToolUse', editOf(join(folder, 'a.ts')), as('ada'))).toBeUndefined();
    }
    expect(await world.run('coordination.list')).toMatchObject([{ scope: 'other', pattern: 'a.ts' }]);
  });

  test('when the store is unavailable it warns, and only a strict hook refuses the edit', async () => {
    const world = new World();
    const hook = hookIn(world);
    expect(await hook('PreToolUse', '{broken')).toEqual({
      systemMessage: expect.stringContaining('not JSON'),
    });
    await world.lockDatabase();
    hurry();
    const systemMessage = expect.stringContaining('locked');
    expect(await hook('PreToolUse', editOf('a.ts'), as('ada'))).toEqual({ systemMessage });
    expect(await hook('PreToolUse', editOf('a.ts'), { ...as('ada'), strict: true })).toMatchObject({
      systemMessage,
      hookSpecificOutput: { permissionDecision: 'deny' },
    });
  });
});
