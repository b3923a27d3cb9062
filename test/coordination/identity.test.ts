import { describe, expect, test } from 'vitest';
import { windowKeyOf } from '../../src-main/coordination/identity/caller';
import { paneVariables } from '../../src-main/coordination/identity/panes';
import { ensureProject } from '../../src-main/coordination/scopes';
import { upsertWindow } from '../../src-main/coordination/identity/windows';
import { PaneTokens } from '../../src-main/permissions/pane-tokens';
import { World, as, pass } from './support';

const inWindow = (key: string) => ({ env: { INTERLOCK_WINDOW_ID: key } });

test.each([
  [{ INTERLOCK_WINDOW_ID: 'mine', TMUX_PANE: '%3' }, 'mine'],
  [{ TMUX_PANE: '%0' }, 'e15392c56d40bd2c3cc68e6c11b21311'],
  [{ INTERLOCK_WINDOW_ID: '', TMUX_PANE: '%42' }, 'b943da058b822da8259892833d4e9246'],
  [{}, undefined],
])('the window key of %o is %s', (env, key) => {
  expect(windowKeyOf(env)).toBe(key);
});

test('an upsert touches the row, and keeps its id and creation time', async () => {
  const world = new World();
  const store = await world.store();
  const project = ensureProject(store, world.root);
  pass(0);
  const first = upsertWindow(store, project, { windowKey: 'w', agentId: 'ada', tmuxTarget: 'main:1' });
  pass(10);
  expect(upsertWindow(store, project, { windowKey: 'w', agentId: 'bob' })).toEqual({
    ...first,
    agentId: 'bob',
    displayName: 'bob',
    lastActiveAt: first.lastActiveAt + 10_000,
  });
});

test('a window resumes its agent and name, and projects never mix', async () => {
  const world = new World();
  const first = await world.run('identity.whoami', {}, inWindow('w'));
  await world.run('identity.rename', { name: 'Zoë the tester' }, inWindow('w'));
  expect(await world.run('identity.whoami', {}, inWindow('w'))).toMatchObject({
    agent_id: first.agent_id,
    name: 'Zoe-the-tester',
  });
  expect(await world.run('identity.lookup', { window: 'zoe-the-tester' })).toHaveProperty('window_uuid', 'w');

  const cwd = world.project('other/shop');
  expect(await world.run('identity.list', {}, { cwd })).toEqual([]);
  expect(await world.run('identity.whoami', {}, { ...inWindow('w'), cwd })).not.toHaveProperty(
    'agent_id',
    first.agent_id,
  );
  await world.run('identity.whoami', {}, inWindow('second'));
  await expect(
    world.run('identity.rename', { name: 'zoe-the-tester' }, inWindow('second')),
  ).rejects.toMatchObject({
    code: 'name-taken',
  });
});

test('owners stay apart when their safe names would be one', async () => {
  const world = new World();
  await world.run('coordination.reserve', { pattern: 'a.ts' }, as('工人1'));
  expect(await world.reserve('工人1', 'a.ts')).toHaveProperty('lock');
  expect(await world.reserve('经理1', 'a.ts')).toHaveProperty('conflict');
});

test('expiry is soft, and the next agent in the window starts afresh', async () => {
  const world = new World();
  const first = await world.run('identity.whoami', {}, inWindow('w'));
  expect(await world.run('identity.expire', { window: 'w' })).toEqual({ window_uuid: 'w', expired: true });
  expect(await world.run('identity.lookup', { window: 'w' })).toBeNull();
  expect((await world.store()).all('SELECT expires_at FROM window_identities')).toEqual([
    { expires_at: expect.any(Number) },
  ]);
  expect(await world.run('identity.whoami', {}, inWindow('w'))).not.toHaveProperty(
    'agent_id',
    first.agent_id,
  );
});

describe('a pane', () => {
  const paneIn = (world: World) => {
    const pane = { pane: 'p1', name: 'brisk-otter', projectRoot: world.root };
    return { pane, from: { env: paneVariables({ ...pane, httpSocket: 'unused' }) } };
  };

  test('stays fresh while unused identities expire after the set time', async () => {
    const world = new World();
    const panes = [paneIn(world).pane];
    await world.run('coordination.configure', { identityTtl: '1h' });
    await world.run('identity.whoami', {}, inWindow('unused'));
    await world.run('identity.sync-panes', { panes, asOf: Date.now() });
    pass(3601);
    await world.run('coordination.sweep');
    expect(await world.run('identity.list')).toMatchObject([
      { window_uuid: 'p1', display_name: 'brisk-otter' },
    ]);
  });

  test('keeps a new name, though its environment has the old one, and frees its reservations when closed', async () => {
    const world = new World();
    const { pane, from } = paneIn(world);
    await world.run('coordination.reserve', { pattern: 'a.ts' }, from);
    await world.run('coordination.reserve', { pattern: 'b.ts' }, { ...from, cwd: world.project('other') });
    await world.run('identity.rename', { name: 'api' }, from);
    await world.run('identity.sync-panes', { panes: [pane], asOf: Date.now() });
    expect(await world.run('identity.whoami', {}, from)).toMatchObject({ name: 'api', window_uuid: 'p1' });

    // A list from before the pane was opened says nothing about it.
    await world.run('identity.sync-panes', { panes: [], asOf: Date.now() - 3600_000 });
    expect(await world.reservations()).toHaveLength(2);
    // Also after the clock has been set back.
    pass(-3600);
    await world.run('identity.sync-panes', { panes: [], asOf: Date.now() });
    expect(await world.reservations()).toEqual([]);
    expect(await world.run('identity.list')).toEqual([]);
  });

  test('exports names that a shell takes as plain words', () => {
    const { MULLION_PROJECT, ...variables } = paneVariables({
      pane: 'p1',
      name: '$(touch x); `y` "z"',
      projectRoot: '/tmp/a b;c',
      httpSocket: 'socket',
    });
    for (const value of Object.values(variables)) expect(value).toMatch(/^\w[\w.-]*$/);
  });
});

describe('mail', () => {
  test('goes to a name, is read once, and is acknowledged', async () => {
    const world = new World();
    await world.run('identity.rename', { name: 'reviewer' }, as('bob'));
    const body = "<b>$(x)</b>\n'; DROP TABLE messages";
    const sent = await world.run('mail.send', { to: ['Reviewer'], body, ackRequired: true }, as('ada'));
    expect(sent).toMatchObject({ delivery: { bob: 'async' }, unknown: [] });
    const unread = async () => (await world.run('mail.inbox', { unread: true }, as('bob'))).messages;
    expect(await unread()).toMatchObject([{ from: 'ada', body }]);
    expect(await unread()).toEqual([]);
    const ack = (agent: string) => world.run('mail.ack', { id: sent.message_id }, as(agent));
    await expect(ack('cy')).rejects.toMatchObject({ code: 'not-found' });
    await ack('bob');
    expect((await world.run('mail.inbox', {}, as('bob'))).messages[0]).toHaveProperty('acked_at');
  });

  test('finds an agent by its name as it was typed', async () => {
    const world = new World();
    await world.run('identity.rename', { name: 'Zoë the tester' }, as('bob'));
    const sent = await world.run('mail.send', { to: ['zoë the tester'], body: 'hello' }, as('ada'));
    expect(sent).toMatchObject({ delivery: { bob: 'async' }, unknown: [] });
  });

  test("reaches the operator in any case, and no agent can take the operator's name", async () => {
    const world = new World();
    await expect(world.run('identity.rename', { name: 'Operator' }, as('bob'))).rejects.toMatchObject({
      code: 'name-taken',
    });
    await world.run(
      'identity.whoami',
      {},
      { env: { INTERLOCK_WINDOW_ID: 'w', INTERLOCK_AGENT_NAME: 'operator' } },
    );
    for (const to of ['operator', 'Operator'])
      await world.run('mail.send', { to: [to], body: to }, as('ada'));
    expect((await world.run('mail.inbox', { agent: 'operator' })).messages).toMatchObject([
      { to: ['operator'] },
      { to: ['operator'] },
    ]);
    await expect(
      world.run(
        'mail.send',
        { from: 'OPERATOR', to: ['ada'], body: 'hi' },
        { env: { MULLION_TOKEN: new PaneTokens(world.paths).tokenFor('p-1') } },
      ),
    ).rejects.toMatchObject({ code: 'forbidden' });
  });

  test('says when an inbox has more than was shown', async () => {
    const world = new World();
    for (const body of ['one', 'two']) await world.run('mail.send', { to: ['bob'], body }, as('ada'));
    const { stdout } = await world.cli(['mail', 'inbox', '--limit', '1'], as('bob'));
    const since = Number(/There is more: add --since (\d+)/.exec(stdout)?.[1]);
    expect(await world.run('mail.inbox', { since, limit: 1, unread: true }, as('bob'))).toMatchObject({
      messages: [{ body: 'two' }],
      has_more: false,
    });
  });

  test('obeys contact policies', async () => {
    const world = new World();
    const arrives = (from = 'ada') =>
      world.run('mail.send', { from, to: ['bob'], body: 'hello' }).then(
        () => true,
        (error) => error.code,
      );
    const bobs = (name: string, input: object) => world.run(name, input, as('bob'));
    await bobs('contacts.policy', { policy: 'contacts_only' });
    expect(await arrives()).toBe('policy-denied');
    await bobs('contacts.add', { contact: 'ada' });
    expect(await bobs('contacts.list', {})).toEqual([{ agent_id: 'ada', name: 'ada' }]);
    expect(await arrives()).toBe(true);
    await bobs('contacts.policy', { policy: 'block_all' });
    expect([await arrives(), await arrives('operator')]).toEqual(['policy-denied', true]);
    const posing = world.run(
      'mail.send',
      { from: 'operator', to: ['bob'], body: 'hi' },
      { env: { MULLION_TOKEN: new PaneTokens(world.paths).tokenFor('p-1') } },
    );
    await expect(posing).rejects.toMatchObject({ code: 'forbidden' });

    await bobs('contacts.remove', { contact: 'ada' });
    await bobs('contacts.policy', { policy: 'auto' });
    expect(await arrives()).toBe('policy-denied');
    for (const owner of ['ada', 'bob']) await world.reserve(owner, 'a.ts', { exclusive: false });
    expect(await arrives()).toBe(true);
  });
});

test('old mail is deleted only by a setting, and only once it has been read and acknowledged', async () => {
  const world = new World();
  for (const [body, more] of [
    ['read'],
    ['unacknowledged', { ackRequired: true }],
    ['half read', { to: ['bob', 'cy'] }],
  ] as any)
    await world.run('mail.send', { to: ['bob'], body, ...more }, as('ada'));
  const afterSweep = async () => {
    await world.run('coordination.sweep');
    return (await world.run('mail.inbox', {}, as('bob'))).messages.map(({ body }) => body);
  };
  await afterSweep();
  pass(40 * 86_400);
  await world.run('mail.send', { to: ['bob'], body: 'new' }, as('ada'));
  expect(await afterSweep()).toEqual(['read', 'unacknowledged', 'half read', 'new']);
  await world.run('coordination.configure', { mailRetention: '30d' });
  expect(await afterSweep()).toEqual(['unacknowledged', 'half read', 'new']);
});
