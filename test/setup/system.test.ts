import { spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { glibcNeededBy } from '../../scripts/packaging/glibc';
import * as apparmor from '../../src-main/runtime/apparmor';
import { appInvocation } from '../../src-main/runtime/launch';
import { VIRTUAL_DISPLAY_PACKAGES, ensureSystemPackages } from '../../src-main/runtime/system-packages';
import { startVirtualDisplay } from '../../src-main/runtime/virtual-display';
import { scratch } from '../support/scratch';
import { exec, onLinux, writeProgram } from './support';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** Makes this process a user whose PATH holds only these programs. */
function actAs(uid: number, programs: Record<string, string>): string {
  const bin = scratch();
  for (const [name, script] of Object.entries(programs)) writeProgram(join(bin, name), script);
  vi.stubEnv('PATH', bin);
  vi.spyOn(process as any, 'getuid').mockReturnValue(uid);
  return bin;
}

describe.runIf(onLinux)('system packages', () => {
  const programs = { 'apt-get': 'echo "$@" >> "$0.log"', openbox: '' };

  test('root installs only what is missing', () => {
    const bin = actAs(0, programs);
    ensureSystemPackages(VIRTUAL_DISPLAY_PACKAGES);
    expect(readFileSync(join(bin, 'apt-get.log'), 'utf8')).toMatch(
      /^update\nsatisfy -y .* xvfb, x11-xserver-utils\n$/,
    );
  });

  test('anyone else is told the command', () => {
    const bin = actAs(1000, programs);
    expect(() => ensureSystemPackages(VIRTUAL_DISPLAY_PACKAGES)).toThrow(
      "sudo apt-get satisfy 'xvfb, x11-xserver-utils'",
    );
    expect(existsSync(join(bin, 'apt-get.log'))).toBe(false);
  });
});

describe.runIf(onLinux)('starting the app', () => {
  test('only root goes without the sandbox', async () => {
    actAs(0, {});
    expect((await appInvocation('/app')).args).toEqual(['/app', '--no-sandbox']);
    actAs(1000, { unshare: 'exit 0' });
    expect((await appInvocation('/app')).args).toEqual(['/app']);
    expect((await appInvocation('/opt/resources/app.asar')).args).toEqual([]);
  });

  test('a user who cannot be sandboxed is told how to be', async () => {
    actAs(1000, { unshare: 'exit 1' });
    vi.spyOn(apparmor, 'restrictsUserNamespaces').mockReturnValue(false);
    vi.spyOn(process, 'execPath', 'get').mockReturnValue('/my apps/electron');
    await expect(appInvocation('/app')).rejects.toThrow("sudo chmod 4755 '/my apps/chrome-sandbox'");
  });

  test("under Ubuntu's rule, one profile serves this version and the next", async () => {
    const { PATH } = process.env;
    const cache = join(scratch(), "Zoë's [old] cache");
    const startFrom = (folder: string, trial: string) => {
      writeProgram(join(cache, folder, 'electron'), trial);
      vi.spyOn(process, 'execPath', 'get').mockReturnValue(join(cache, folder, 'electron'));
      return appInvocation('/app');
    };
    const adviceFor = (folder: string) => startFrom(folder, 'exit 1').catch(({ message }) => message);
    const bin = actAs(1000, { unshare: 'exit 1', sudo: 'echo "$*"; [ "$1" != tee ] || cat' });
    vi.spyOn(apparmor, 'restrictsUserNamespaces').mockReturnValue(true);

    const advice = await adviceFor('electron-41.1.0-x64-official');
    expect(await adviceFor('electron-45.0.0-x64-official')).toBe(advice);
    const env = { PATH: `${bin}:${PATH}` };
    const [tee, profile, load] = (
      await exec('/bin/sh', ['-c', advice.split('\n').at(-1)], { env })
    ).stdout.split('\n');
    expect(profile).toContain(`/Zoë's \\[old\\] cache/electron-*/electron" flags=(unconfined) { userns, }`);
    expect(load).toBe(tee!.replace('tee', 'apparmor_parser --replace'));

    // With the profile, only what Electron starts gets a namespace.
    expect((await startFrom('electron-45.0.0-x64-official', 'exit 0')).args).toEqual(['/app']);
  });

  test('a failed start from the menu is shown as a notification', async () => {
    const [bin, MULLION_HOME] = [scratch(), scratch()];
    writeProgram(join(bin, 'notify-send'), 'printf "%s\\n" "$@" > "$0.log"');
    mkdirSync(join(MULLION_HOME, 'app-output.log'));
    const env = { ...process.env, MULLION_HOME, PATH: `${bin}:${process.env.PATH}`, DISPLAY: 'never opened' };
    const start = (...args: string[]) =>
      exec(process.execPath, ['bin/mullion.js', 'start', ...args], { env });
    expect((await start()).code).toBe(2);
    expect(existsSync(join(bin, 'notify-send.log'))).toBe(false);
    expect((await start('--focus')).code).toBe(2);
    expect(readFileSync(join(bin, 'notify-send.log'), 'utf8')).toMatch(
      /Mullion cannot start\nCannot write .*app-output.log.*\nTo see more, run "mullion start"/,
    );
  });

  test('the app is not started as plain Node', async () => {
    actAs(0, {});
    vi.stubEnv('ELECTRON_RUN_AS_NODE', '1');
    expect((await appInvocation('/app')).env).not.toHaveProperty('ELECTRON_RUN_AS_NODE');
  });
});

test.runIf(onLinux && process.arch === 'x64')(
  "a package's glibc is the newest that a binary in it asks for",
  () => {
    const folder = scratch();
    const sqlite = join(folder, 'deep/sqlite.node');
    cpSync('node_modules/better-sqlite3/prebuilds/linux-x64.node', sqlite);
    writeFileSync(join(folder, 'notes.txt'), '\0GLIBC_2.99');
    expect(glibcNeededBy(folder)).toBe('2.34');
  },
);

test.runIf(onLinux)('a virtual display is managed, private, and ends with its process', async () => {
  const virtual = await startVirtualDisplay();
  const owner = spawn('sleep', ['60']);
  onTestFinished(() => {
    owner.kill();
    virtual.stop();
  });
  virtual.endWith(owner.pid!);
  const ask = (file: string, ...args: string[]) =>
    exec(file, args, { env: { PATH: process.env.PATH, DISPLAY: virtual.display } });

  expect((await ask('xprop', '-root', '_NET_SUPPORTING_WM_CHECK')).stdout).toContain('window id');
  expect((await ask('xhost')).stdout.split('\n')).toEqual([
    expect.stringContaining('access control enabled'),
    `SI:localuser:#${process.getuid!()}`,
  ]);

  // Another test may take the display's number at once, so watch a connection and not the number.
  const client = spawn('xprop', ['-root', '-spy'], { env: { ...process.env, DISPLAY: virtual.display } });
  await new Promise((connected) => client.stdout.once('data', connected));
  owner.kill('SIGKILL');
  await expect.poll(() => client.exitCode, { timeout: 10_000 }).not.toBeNull();
});
