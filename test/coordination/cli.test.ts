import { expect, test } from 'vitest';
import { PaneTokens } from '../../src-main/permissions/pane-tokens';
import { LAUNCHER, World, as } from './support';

// Windows does not let a folder be removed while a program stands in it.
test.runIf(process.platform !== 'win32')(
  'a shell whose folder was removed can still list the reservations',
  async () => {
    const script = 'mkdir gone && cd gone && rmdir "$PWD" && exec "$0" "$1" coordination list --json';
    const answer = await new World().exec('sh', ['-c', script, process.execPath, LAUNCHER]);
    expect(answer).toMatchObject({ code: 0, json: [] });
  },
);

test('the command line keeps its flags, JSON and exit codes', async () => {
  const world = new World();
  const ic = (line: string) => world.cli(['coordination', ...line.split(' '), '--json']);

  const granted = await ic(
    'reserve --owner ada --scope shop --pattern=src/** --ttl 60 --exclusive=false --reason why',
  );
  const { id, created_at } = granted.json.lock;
  expect([granted.code, id]).toEqual([0, expect.any(String)]);
  expect(Math.abs(created_at - Date.now() / 1000)).toBeLessThan(600);
  expect(granted.json.lock).toMatchObject({
    type: 'file_reservation',
    owner: 'ada',
    scope: 'shop',
    pattern: 'src/**',
    exclusive: false,
    reason: 'why',
    ttl_seconds: 60,
    expires_at: created_at + 60,
    released_at: null,
  });

  const answers = {
    'reserve --owner bob --pattern src/a.ts': { code: 1, json: { conflict: { blocker_id: id } } },
    'check --pattern src/a.ts': { code: 1, json: [{ id }] },
    'transfer --from nobody --to bob': { code: 1, json: { transferred: 0 } },
    'reserve --pattern a --ttl -5': { code: 3, json: { error: { message: expect.stringContaining('ttl') } } },
    'reserve --pattern a --colour red': {
      code: 3,
      json: { error: { message: expect.stringContaining('--colour') } },
    },
    'reserve --pattern ../a': { code: 2, json: { error: { code: 'outside-project' } } },
  };
  await Promise.all(
    Object.entries(answers).map(async ([line, answer]) => expect(await ic(line), line).toMatchObject(answer)),
  );
  expect(await world.reservations()).toEqual(['ada src/**']);
});

test('mail cannot drive the terminal that shows it', async () => {
  const world = new World();
  await world.run('mail.send', { from: 'ada', to: ['bob'], body: 'a\x1b]0;title\x07b' });
  const { stdout } = await world.cli(['mail', 'inbox', '--agent', 'bob']);
  expect(stdout).toContain('a\ufffd]0;title\ufffdb');
});

test("a pane may change the operator's settings, but not so as to reach other panes", async () => {
  const world = new World();
  const inPaneOf = ({ paths }: World) => ({ env: { MULLION_TOKEN: new PaneTokens(paths).tokenFor('p-1') } });
  const pane = inPaneOf(world);

  for (const [name, input] of Object.entries({
    'coordination.configure': { liveDelivery: true },
    'coordination.release-panes': { panes: ['p-2'] },
    'identity.sync-panes': { panes: [], asOf: 0 },
  })) {
    await expect(world.run(name, input, pane), name).rejects.toMatchObject({ code: 'grant-needed' });
  }
  expect(await world.run('coordination.configure', {}, pane)).toMatchObject({ live_delivery: false });

  await world.run('coordination.configure', { liveDelivery: true }, inPaneOf(new World()));
  expect(await world.run('coordination.configure', {})).toMatchObject({ live_delivery: true });
  await world.run('coordination.configure', { liveDelivery: false }, pane);
  expect(await world.run('coordination.configure', {})).toMatchObject({ live_delivery: false });

  await world.run('settings.set', { key: 'theme', value: 'light' }, pane);
  expect((await world.run('settings.list')).settings.theme).toBe('light');
  await world.run('hooks.install', { folder: world.folder }, pane);
  expect((await world.run('hooks.uninstall', { folder: world.folder }, pane)).changes).toHaveLength(6);
});

test('mail inbox --wait wakes on new mail, times out, and can be cancelled', async () => {
  const world = new World();
  const wait = (more: object = {}, signal?: AbortSignal) =>
    world.run('mail.inbox', { wait: true, ...more }, { ...as('ada'), signal });
  const send = (body: string) => world.cli(['mail', 'send', body, '--to', 'ada'], as('bob'));
  for (const body of ['first', 'second']) {
    const [{ messages }] = await Promise.all([wait(), send(body)]);
    expect(messages).toMatchObject([{ body }]);
  }
  const late = await world.cli(['mail', 'inbox', '--wait', '--timeout', '0.1', '--json'], as('ada'));
  expect([late.code, late.json]).toEqual([1, expect.objectContaining({ messages: [], timed_out: true })]);
  await expect(wait({}, AbortSignal.timeout(50))).rejects.toMatchObject({ code: 'cancelled' });
});
