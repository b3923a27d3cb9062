import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scriptCommand, scriptVariables } from '../../src-main/launch/task-scripts';
import { approvedCommands, describeScripts, readScripts } from '../../src-main/projects/scripts';
import { saveApproval } from '../../src-main/projects/scripts/approvals';
import { missingLines, parseForeignFile, scriptsFileText } from '../../src-main/projects/scripts/import';
import { resolvePaths } from '../../src-main/shared/paths';
import { MACHINES, machine } from '../git/machine';
import { createRepository, git, write } from './repository';

describe.each(MACHINES)('%s', (kind) => {
  async function setUp(text: string) {
    const { folder, at } = await machine(kind);
    const shop = createRepository(join(folder, 'shop'), { '.mullion.json': text });
    const [paths, root] = [resolvePaths(), at(shop)];
    const save = (content: string | Buffer) => write(shop, { '.mullion.json': content });
    return { folder, at, shop, paths, root, save, read: () => readScripts(paths, root) };
  }

  test('a script needs approval at first and after each change, and the others keep theirs', async () => {
    const { paths, root, save, read } = await setUp('{ "setup": "npm ci", "check": ["npm test"] }');
    await expect(approvedCommands(paths, root, 'setup')).rejects.toMatchObject({
      code: 'unapproved-scripts',
      message: expect.stringMatching(/setup +npm ci\n +check +npm test/),
    });
    expect(await approvedCommands(paths, root, 'run')).toBe(null);
    saveApproval(paths, root, (await read()).scripts);

    save(Buffer.from('\ufeff// Ours\r\n{ "check": " npm test ", "setup": ["npm ci", ""], }\r\n', 'utf16le'));
    expect((await read()).unapproved).toEqual([]);
    save('{ "setup": "npm ci", "check": "true" }');
    expect(await approvedCommands(paths, root, 'setup')).toEqual(['npm ci']);
    await expect(approvedCommands(paths, root, 'check')).rejects.toMatchObject({
      code: 'unapproved-scripts',
    });
  });

  test('a bad file is refused with its line', async () => {
    const { save, read } = await setUp('{\n"set-up": "x" }');
    await expect(read()).rejects.toThrow(/\.mullion\.json, line 2: set-up: is not a known key/);
    save('{ "run": 3 }');
    await expect(read()).rejects.toThrow(/run: must be a command, or a list of commands/);
    save(' '.repeat(300_000));
    await expect(read()).rejects.toMatchObject({ code: 'too-large' });
  });

  test("a bare repository's scripts are those of its default branch", async () => {
    const { folder, at, shop, paths } = await setUp('{ "run": "npm start" }');
    git(shop, 'clone', '--bare', '.', join(folder, 'bare'));
    expect((await readScripts(paths, at(join(folder, 'bare')))).scripts).toEqual({ run: ['npm start'] });
  });
});

test('a command can hide nothing from its reader', () => {
  expect(describeScripts({ setup: ['a\r\x1b[2Kb\u202e\nc'] })).toBe(
    '  setup     a\\u{d}\\u{1b}[2Kb\\u{202e}\n            c',
  );
});

test('a list runs in one shell, stops at its first failure, and finds the names of every tool', () => {
  const owner = { project: 'ssh://box/shop', cwd: 'ssh://box/trees/fix', worktree: null, port: 20010 };
  const env = { ...process.env, ...scriptVariables(owner, 'main') } as Record<string, string>;
  const commands = [
    'A=$CONDUCTOR_ROOT_PATH # kept for the next',
    'echo $A $EMDASH_TASK_NAME $PORT $MULLION_BASE_BRANCH',
    '(exit 3) && echo no',
    'false || echo never',
  ];
  const [file, ...args] = scriptCommand(commands, '.', env);
  expect(spawnSync(file!, args, { env, encoding: 'utf8' })).toMatchObject({
    status: 3,
    stdout: '/shop fix 20010 main\n',
  });
});

test("Conductor's and Emdash's files are imported", () => {
  const parse = (value: object) => parseForeignFile({ path: 'file', text: JSON.stringify(value) });
  const conductor = parse({
    scripts: { setup: 'npm i', run: '', archive: './down' },
    runScriptMode: 'concurrent',
  });
  expect(JSON.parse(scriptsFileText(conductor.scripts))).toEqual({ setup: 'npm i', teardown: './down' });
  const emdash = parse({
    preservePatterns: ['.env', '.envrc'],
    shellSetup: 'nvm use',
    scripts: { run: 'vite' },
  });
  expect(emdash.scripts).toEqual({ run: ['nvm use', 'vite'] });
  expect(missingLines('.env', emdash.patterns)).toBe('\n.envrc\n');
});
