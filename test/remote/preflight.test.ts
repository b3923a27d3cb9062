import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { resolvePaths } from '../../src-main/shared/paths';
import { preflight } from '../../src-main/remote';
import { parseRemoteFolder } from '../../src-main/remote/address';
import { retryDelayMs } from '../../src-main/remote/link';
import { startHost } from './sshd';

test.each([
  ['ssh://box/srv/app', { user: null, host: 'box', port: null, folder: '/srv/app' }],
  ['ssh://me@corp.example@Box:2222/a b/#?', { user: 'me@corp.example', port: 2222, folder: '/a b/#?' }],
  ['ssh://[::1]:22/~/x', { host: '::1', port: 22, folder: '~/x' }],
  ['ssh://box', { folder: '~' }],
  ['ssh://box/~x', { folder: '/~x' }],
])('%s is parsed', (address, parts) => expect(parseRemoteFolder(address)).toMatchObject(parts));

test.each([
  ['ssh:///srv', 'does not name a host'],
  ['ssh://-oProxyCommand=x/srv', 'does not name a host'],
  ['ssh://-l@box/srv', 'does not name a host'],
  ['ssh://a`b`/srv', 'does not name a host'],
  ['ssh://box:srv/app', 'does not name a host'],
  ['ssh://box:70000/srv', 'not a port'],
  ['ssh://me:secret@box/srv', 'cannot contain a password'],
  ['ssh://box/a\nb', 'control characters'],
])('%j is refused', (address, reason) => expect(() => parseRemoteFolder(address)).toThrow(reason));

test('retries slow down to one every 30 s', () => {
  expect([0, 1, 2, 6, 5000].map((failures) => retryDelayMs(failures, 0))).toEqual([
    500, 1000, 2000, 30_000, 30_000,
  ]);
});

describe.skipIf(process.platform === 'win32')('preflight', () => {
  async function setUp(options?: Parameters<typeof startHost>[0]) {
    const host = await startHost(options);
    const home = mkdtempSync(join(tmpdir(), 'mullion 100% '));
    onTestFinished(() => host.stop().then(() => rmSync(home, { recursive: true })));
    const context = { paths: resolvePaths({ MULLION_HOME: home }), environment: host.environment };
    return { host, context, check: (address: string) => preflight(address, context) };
  }

  test("every form of a folder's path gives one root, over one connection", async () => {
    const { host, check } = await setUp();
    const folder = join(host.home, `it's "é" $(x)`);
    mkdirSync(folder);
    symlinkSync(folder, join(host.home, 'link'));
    for (const spelling of [`${folder}/`, encodeURI(folder), '/~/link']) {
      expect(await check(`ssh://box${spelling}`)).toEqual({ root: `ssh://box${folder}`, notes: [] });
    }
    const inFull = `ssh://${userInfo().username}@box:${host.port}`;
    expect((await check(inFull)).root).toBe(inFull + host.home);
    await expect(check('ssh://box/~/missing')).rejects.toThrow('~/missing is not a folder');
    expect(host.state.logins).toBe(1);
  });

  test('one check lists every tool that a host lacks', async () => {
    const { check } = await setUp({ bare: true });
    expect((await check('ssh://box')).notes).toEqual([
      expect.stringContaining('no tmux'),
      expect.stringContaining('no curl'),
    ]);
  });

  test('each kind of connection failure has its own error', async () => {
    const { host, context, check } = await setUp();
    const codeOf = (attempt = check('ssh://box')) => attempt.catch((error) => error.code);
    host.trust(null);
    expect(await codeOf()).toBe('unknown-host-key');
    host.trust('user');
    expect(await codeOf()).toBe('changed-host-key');
    host.trust('host');
    host.revokeKey();
    expect(await codeOf()).toBe('login-refused');
    host.disconnect();
    expect(await codeOf()).toBe('host-unreachable');
    expect(await codeOf(preflight('ssh://box', { ...context, environment: { PATH: host.home } }))).toBe(
      'no-ssh',
    );
    expect(await codeOf(preflight('ssh://box', { ...context, signal: AbortSignal.abort() }))).toBe(
      'cancelled',
    );
  });

  test("a symlink in place of the panes' folder is refused", async () => {
    const { host, check } = await setUp();
    symlinkSync(host.home, host.base);
    await expect(check('ssh://box')).rejects.toMatchObject({ code: 'unsafe-folder' });
    rmSync(host.base);
  });
});
