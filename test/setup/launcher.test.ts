import { existsSync, readdirSync, rmSync, writeFileSync, cpSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import which from 'which';
import { describe, expect, test } from 'vitest';
import { whenChanged } from '../../scripts/support/freshness';
import { scratch } from '../support/scratch';
import { exec, onLinux, writeProgram } from './support';

/** The real launcher beside a CLI of the test's own, on the machine's Node. */
function installation(cli: string, nodeApi?: number) {
  const root = scratch();
  const launcher = join(root, 'launcher.cjs');
  buildSync({
    entryPoints: ['src-main/entries/launcher.ts'],
    outfile: launcher,
    bundle: true,
    platform: 'node',
    external: ['koffi'],
    supported: { 'dynamic-import': false },
  });
  const write = (source: string) => writeFileSync(join(root, 'cli.cjs'), source);
  write(cli);
  const pretend = join(root, 'pretend.cjs');
  writeFileSync(
    pretend,
    nodeApi
      ? `Object.defineProperty(process.versions, 'napi', { value: '${nodeApi}' }); console.error(process.pid)`
      : '',
  );
  const env = {
    ...process.env,
    NODE_PATH: resolve('node_modules'),
    XDG_CACHE_HOME: root,
    LOCALAPPDATA: root,
  };
  const runOn = (node: string, ...args: string[]) =>
    exec(node, ['--require', pretend, launcher, ...args], { env });
  return { root, write, runOn, run: (...args: string[]) => runOn(which.sync('node'), ...args) };
}

describe('on a Node too old for SQLite', () => {
  const report = `process.exitCode = 3; console.log(JSON.stringify({
    electron: 'electron' in process.versions, pid: process.pid,
    args: process.argv.slice(2), leak: process.env.ELECTRON_RUN_AS_NODE ?? null }))`;

  test('a command that may need it runs on Electron, with its arguments and exit code', async () => {
    const args = ['--json', 'coordination', 'two words', '', '"é$HOME'];
    const { code, stdout, stderr } = await installation(report, 9).run(...args);
    const pid = onLinux ? Number(stderr) : expect.any(Number);
    expect(JSON.parse(stdout)).toEqual({ electron: true, pid, args, leak: null });
    expect(code).toBe(3);
  });

  test('a desktop command runs at once', async () => {
    const { stdout } = await installation(report, 9).run('--json', 'tab', 'new');
    expect(JSON.parse(stdout)).toMatchObject({ electron: false, leak: null });
  });
});

test('the compile cache is filled, and never outlives its source', async () => {
  const { root, write, runOn } = installation('console.log("one")');
  // The tests run on Electron's Node, which has the cache.
  expect((await runOn(process.execPath, 'help')).stdout).toBe('one');
  const folder = join(root, onLinux ? 'mullion/code' : 'Mullion/cache/code');
  expect(readdirSync(folder, { recursive: true, withFileTypes: true }).some((entry) => entry.isFile())).toBe(
    true,
  );
  write('console.log("two")');
  expect((await runOn(process.execPath, 'help')).stdout).toBe('two');
});

test('a build step is repeated only after a change, or after it failed', async () => {
  const [root, sources] = [scratch(), scratch()];
  const step = async (work = () => {}) => {
    let ran = false;
    await whenChanged(join(root, 'stamp'), [sources], () => ((ran = true), work()));
    return ran;
  };
  expect([await step(), await step()]).toEqual([true, false]);
  writeFileSync(join(sources, 'a.ts'), '');
  await expect(step(() => expect.fail('broken'))).rejects.toThrow('broken');
  rmSync(join(sources, 'a.ts'));
  expect([await step(), await step()]).toEqual([true, false]);
});

test.runIf(onLinux)(
  'an AppImage runs from a copy that outlasts its mount, and leaves no path to it',
  async () => {
    const [mount, HOME] = [scratch(), scratch()];
    cpSync('packaging/linux/appimage-entry', join(mount, 'mullion'));
    writeFileSync(join(mount, 'build-id'), 'abc\n');
    writeProgram(join(mount, 'bin/mullion'), 'printf "%s\\n" "$0" "$*" "$PATH" "${LD_LIBRARY_PATH-unset}"');
    const env = { HOME, APPDIR: mount, PATH: `${mount}:/usr/bin:/bin`, LD_LIBRARY_PATH: `${mount}/usr/lib` };

    const { stdout } = await exec(join(mount, 'mullion'), ['--no-sandbox'], { env });
    const copy = join(HOME, '.cache/mullion/app-abc/bin/mullion');
    expect(stdout.split('\n')).toEqual([copy, 'start --focus', '/usr/bin:/bin', 'unset']);
    expect(existsSync(copy)).toBe(true);
  },
);
