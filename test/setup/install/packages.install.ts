import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { isAlive } from '../../../e2e/support/processes';
import { version } from '../../../package.json';
import { Operator, panesByWindow, pathWithoutNode, sh } from './operator';

const NOBODY = 65534;
const NEXT_VERSION = '999.0.0';
const { ELECTRON_RUN_AS_NODE, ...toolEnv } = process.env;
const scratch = mkdtempSync(join(tmpdir(), 'mullion-install-'));
const npm = (cwd: string, ...args: string[]) => sh('npm', args, { cwd, env: toolEnv });
const released = (root: string, ending: string) =>
  resolve(
    root,
    'release',
    readdirSync(join(root, 'release')).find((name) => name.endsWith(ending))!,
  );

beforeAll(() => chmodSync(scratch, 0o755));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** A git repository of the working tree as it is now, committed or not. */
async function repositoryCopy(): Promise<string> {
  const copy = mkdtempSync(join(scratch, 'source-'));
  const files = await sh('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of files.split('\0').filter(existsSync)) cpSync(file, join(copy, file));
  const git = (...args: string[]) =>
    sh('git', ['-c', 'user.name=test', '-c', 'user.email=test@localhost', ...args], { cwd: copy });
  await git('init');
  await git('add', '--all');
  await git('commit', '--message=Copy');
  return copy;
}

describe('with no Node on the machine', () => {
  const noNode = () => {
    const PATH = pathWithoutNode(scratch);
    chmodSync(PATH, 0o755);
    return { PATH };
  };
  beforeAll(() => npm('.', 'run', 'dist', '--', '--offline'));

  test('the tarball runs the main job from a path with spaces, through a link', async () => {
    const folder = join(scratch, 'My Programs (é)');
    mkdirSync(folder);
    await sh('tar', ['-xzf', released('.', '.tar.gz'), '-C', folder]);
    symlinkSync(join(folder, `mullion-${version}/bin/mullion`), join(scratch, 'link'));
    const operator = new Operator(join(scratch, 'link'), scratch, noNode());
    await operator.doMainJob();
    await operator.quit();
  });

  test('only the fuse that makes Electron a Node is left on, and the notices are there', async () => {
    const wire = await getCurrentFuseWire('release/linux-unpacked/mullion-desktop');
    const on = (name: string) => String.fromCharCode(wire[FuseV1Options[name]]) === '1';
    const risky = [
      'RunAsNode',
      'EnableNodeOptionsEnvironmentVariable',
      'EnableNodeCliInspectArguments',
      'GrantFileProtocolExtraPrivileges',
    ];
    expect(risky.filter(on)).toEqual(['RunAsNode']);
    expect(on('OnlyLoadAppFromAsar')).toBe(true);
    const notices = readFileSync('release/linux-unpacked/THIRD-PARTY-NOTICES.txt', 'utf8');
    for (const name of [
      '@xterm/xterm ',
      'react ',
      'zod ',
      'better-sqlite3 ',
      'jetbrains-mono ',
      'OPEN FONT LICENSE',
    ]) {
      expect(notices).toContain(name);
    }
  });

  describe('the .deb', () => {
    async function installDeb(): Promise<void> {
      expect(process.getuid!(), 'installing a .deb needs root').toBe(0);
      expect(existsSync('/opt/Mullion'), 'this would replace the installed Mullion').toBe(false);
      onTestFinished(async () => void (await sh('dpkg', ['--purge', 'mullion'])));
      await sh('dpkg', ['--install', released('.', '.deb')]);
      expect(await sh('dpkg', ['--status', 'mullion'])).toMatch(/^Depends: libc6 \(>= 2\.34\), /m);
    }

    test('runs the main job, upgrades under live panes, and leaves the data when removed', async () => {
      const next = await repositoryCopy();
      symlinkSync(resolve('node_modules'), join(next, 'node_modules'));
      await npm(next, 'version', NEXT_VERSION, '--no-git-tag-version');
      await npm(next, 'run', 'dist', '--', '--offline');

      await installDeb();
      const operator = new Operator('mullion', scratch, noNode());
      await operator.doMainJob();
      const before = await operator.mullion('state');
      const pane = before.windows[0].tabs[0].panes[0].id;

      await sh('dpkg', ['--install', released(next, '.deb')]);
      expect(await operator.run('mullion', '--version')).toBe(NEXT_VERSION);
      await operator.mullion('quit');
      const after = await operator.start();
      expect(isAlive(before.pids.main)).toBe(false);
      expect(after.pids.keeper).toBe(before.pids.keeper);
      expect(panesByWindow(after)).toEqual(panesByWindow(before));
      await operator.expectOutput(pane, 'echo now=$(mullion --version)', `now=${NEXT_VERSION}`);
      const opened = await operator.mullion('tab', 'new');
      await operator.expectOutput(opened.pane, 'echo fresh=$((3*3))', 'fresh=9');
      await operator.quit();

      await sh('dpkg', ['--purge', 'mullion']);
      expect(['/opt/Mullion', '/usr/bin/mullion'].filter(existsSync)).toEqual([]);
      await sh('dpkg', ['--install', released(next, '.deb')]);
      expect(await operator.mullion('coordination', 'list', '--scope', 'demo')).toMatchObject([
        { pattern: 'src/**' },
      ]);
    });

    test("runs the main job for an ordinary user, inside Chromium's sandbox", async () => {
      await installDeb();
      const operator = new Operator('mullion', scratch, noNode(), NOBODY);
      await operator.doMainJob();
      const { main, renderer } = (await operator.mullion('state')).pids;
      const status = (pid: number, field: string) =>
        new RegExp(`^${field}:\\s*(.*)`, 'm')
          .exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]
          .split('\t');
      expect(readFileSync(`/proc/${main}/cmdline`, 'utf8')).not.toContain('--no-sandbox');
      expect(status(renderer, 'Uid')[0]).toBe(String(NOBODY));
      // A process namespace and a system call filter of its own.
      expect(status(renderer, 'NSpid').length).toBeGreaterThan(status(main, 'NSpid').length);
      expect(status(renderer, 'Seccomp')).toEqual(['2']);
      await operator.quit();
    });
  });
});

describe('npm install', () => {
  async function installAndRun(spec: string): Promise<void> {
    const project = mkdtempSync(join(scratch, 'project-'));
    await npm(project, 'install', '--prefix=.', '--prefer-offline', spec);
    expect(existsSync(join(project, 'node_modules/electron'))).toBe(false);
    // No override: the installed package has to find or fetch its own runtime.
    const { ELECTRON_OVERRIDE_DIST_PATH, DISPLAY, WAYLAND_DISPLAY, MULLION_HOME, ...env } = toolEnv;
    const operator = new Operator(join(project, 'node_modules/.bin/mullion'), scratch, {
      ...Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('XDG_'))),
      XDG_CACHE_HOME: env.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
    });
    await operator.doMainJob();
    await operator.quit();
  }

  test('of the packed package runs the main job', async () => {
    await npm('.', 'pack', '--pack-destination', scratch);
    await installAndRun(join(scratch, `mullion-${version}.tgz`));
  });

  test('of a git URL runs the main job', async () => {
    await installAndRun(`git+${pathToFileURL(await repositoryCopy())}`);
  });
});
