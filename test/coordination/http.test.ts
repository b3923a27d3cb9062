import { randomUUID } from 'node:crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { serveCommands } from '../../src-main/surfaces/socket/server';
import { serve } from './serve';
import { World, hurry, pass, until } from './support';

const project = 'shop';
const TIME = expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/);
const by = (id: string) => ({ 'X-Agent-ID': id });

describe('agents', () => {
  test('registering is idempotent, honours an id, and makes names safe for a shell', async () => {
    const { http, register } = await serve(new World());
    const session_id = randomUUID();
    const first = await register('ada', {
      session_id,
      name: 'a; rm $HOME',
      capabilities: ['go'],
      unknown: 1,
    });
    expect(first).toEqual({
      agent_id: 'ada',
      session_id,
      name: 'a-rm-HOME',
      token: expect.any(String),
      cursor: 0,
    });
    expect((await http('POST /api/agents', { project, session_id, metadata: null })).body).toEqual(first);
    expect((await http('POST /api/agents', { project })).body.name).toMatch(/^agent-/);
    expect(await http('POST /api/agents', { project, session_id: 'x' })).toMatchObject({
      status: 400,
      body: { code: 'invalid_session_id' },
    });
    expect((await http('GET /api/agents?project=shop&capability=rust,go')).body.agents).toEqual([
      {
        agent_id: 'ada',
        session_id,
        name: first.name,
        project,
        capabilities: ['go'],
        metadata: {},
        status: 'active',
        last_seen: TIME,
        created_at: TIME,
      },
    ]);
    expect((await http('GET /api/agents?project=other')).body).toEqual({ agents: [] });
  });

  test('heartbeats, metadata, presence and policies', async () => {
    const { http, register } = await serve(new World());
    await register('ada', { metadata: { repo: 'shop' } });
    expect((await http('POST /api/agents/ada/heartbeat')).body).toEqual({ agent_id: 'ada' });
    expect((await http('POST /api/agents/ada/heartbeat', { focus_state: 'asleep' })).status).toBe(400);
    expect((await http('POST /api/agents/nobody/heartbeat', {})).status).toBe(404);

    const patched = await http('PATCH /api/agents/ada/metadata', { metadata: { files: 'a.ts, b.ts' } });
    expect(patched.body.metadata).toEqual({ repo: 'shop', files: 'a.ts, b.ts' });
    expect((await http('GET /api/agents/presence?repo=shop')).body.agents).toMatchObject([
      { agent_id: 'ada', files: ['a.ts', 'b.ts'] },
    ]);
    expect((await http('GET /api/agents/presence?repo=other')).body.agents).toEqual([]);

    await http('PUT /api/agents/ada/policy', { policy: 'auto' });
    expect((await http('GET /api/agents/ada/policy')).body).toEqual({
      agent_id: 'ada',
      policy: 'auto',
      live_contact_policy: 'contacts_only',
    });
  });

  test('any request counts as a heartbeat', async () => {
    const { http, register } = await serve(new World());
    await register('ada');
    pass(600);
    await http('GET /api/reservations?project=shop', undefined, by('ada'));
    expect((await http('GET /api/agents')).body.agents[0].last_seen).toBe(new Date().toISOString());
  });
});

test('windows are upserted, listed and expired; a token is optional, but checked when sent', async () => {
  const { http, register } = await serve(new World());
  const { token } = await register('ada');
  const upsert = (more: object) =>
    http('POST /api/windows', { project, window_uuid: 'w', agent_id: 'ada', ...more });
  const { body: first } = await upsert({ registration_token: token, tmux_target: 'main:1.0' });
  expect(first).toMatchObject({ project, window_uuid: 'w', display_name: 'ada', created_at: TIME });
  expect(await upsert({ registration_token: 'wrong' })).toMatchObject({
    status: 403,
    body: { error: 'agent_token_mismatch' },
  });
  await upsert({ display_name: 'architect' });
  expect((await http('GET /api/windows?project=shop')).body.windows).toEqual([
    { ...first, display_name: 'architect', last_active_at: TIME },
  ]);
  for (const key of ['w', 'unknown']) {
    expect((await http(`DELETE /api/windows/${key}?project=shop`)).body).toEqual({ status: 'expired' });
  }
  expect((await http('GET /api/windows?project=shop')).body).toEqual({ windows: [] });
});

describe('reservations', () => {
  const hold = (agent_id: string, path_pattern: string, more = {}) => ({
    agent_id,
    project,
    path_pattern,
    ...more,
  });

  test('reserve, renew, conflict, check, list and release, in the store that the commands use', async () => {
    const world = new World();
    const { http, register } = await serve(world);
    await register('ada', { name: 'architect' });
    pass(0);
    const first = await http(
      'POST /api/reservations',
      hold('ada', 'src/**', { reason: 'why', ttl_minutes: 9999 }),
    );
    const { id, expires_at } = first.body;
    expect([first.status, first.body]).toEqual([
      200,
      {
        ...hold('ada', 'src/**'),
        id,
        exclusive: false,
        reason: 'why',
        created_at: TIME,
        expires_at,
        is_active: true,
      },
    ]);
    expect(Date.parse(expires_at) - Date.now()).toBe(1440 * 60_000);
    expect((await http('POST /api/reservations', hold('ada', 'src/**'))).body.id).toBe(id);
    expect(await world.reservations()).toEqual(['ada src/**']);

    const conflicts = [
      { reservation_id: id, agent_id: 'ada', held_by: 'architect', pattern: 'src/**', reason: 'why' },
    ];
    expect(
      await http('POST /api/reservations', hold('bob', 'src/a/b.ts', { exclusive: true })),
    ).toMatchObject({
      status: 409,
      body: { error: 'reservation_conflict', conflicts },
    });
    const check = 'GET /api/reservations/check?project=shop&pattern=src/a.ts';
    expect((await http(check)).body).toMatchObject({ conflicts });
    expect((await http(`${check}&exclusive=false`)).body).toEqual({ conflicts: [] });

    expect((await http(`DELETE /api/reservations/${id}`, undefined, by('bob'))).status).toBe(403);
    expect(await http(`DELETE /api/reservations/${id}`)).toMatchObject({ status: 200, body: '' });
    expect((await http(`DELETE /api/reservations/${id}`, undefined, by('ada'))).status).toBe(404);
    expect((await http('GET /api/reservations?project=shop')).body).toEqual({ reservations: [] });
    expect((await http('GET /api/reservations?agent=ada')).body.reservations).toMatchObject([
      { id, is_active: false, released_at: TIME },
    ]);
  });

  test("an edit hook's unescaped path is held exactly, and repeats do not pile up", async () => {
    const world = new World();
    const { socket } = await serve(world);
    const edit = { exclusive: true, reason: 'auto-reserve: editing', ttl_minutes: 15 };
    for (let round = 0; round < 12; round += 1)
      await socket('POST /api/reservations', hold('ada', 'app/[id/a.tsx', edit));
    expect(await world.reservations()).toEqual(['ada app/[id/a.tsx']);
  });

  test('a holder that registered after it reserved can still release', async () => {
    const { http } = await serve(new World());
    const { id } = (await http('POST /api/reservations', hold('alice', 'a.ts'))).body;
    expect((await http('POST /api/agents', { name: 'alice', project: 'shop' })).status).toBeLessThan(300);
    expect((await http(`DELETE /api/reservations/${id}`, undefined, by('alice'))).status).toBe(200);
  });

  test('a holder releases by the name that it reserved with', async () => {
    const { http, register } = await serve(new World());
    await register('ada', { name: 'builder' });
    const { id } = (await http('POST /api/reservations', hold('builder', 'a.ts'))).body;
    expect((await http(`DELETE /api/reservations/${id}`, undefined, by('builder'))).status).toBe(200);
  });

  test("another's hold may be deleted once the caller's own request for it is overdue", async () => {
    const world = new World();
    const { http } = await serve(world);
    const { id } = (await world.reserve('ada', 'a.ts', { ttl: 3600 })).lock;
    const body = JSON.stringify({
      type: 'release-request',
      file: 'a.ts',
      requester: 'bob',
      urgency: 'urgent',
    });
    await http('POST /api/messages', { project, from: 'bob', to: ['ada'], thread_id: 'negotiate-1', body });
    const force = async (agent: string) =>
      (await http(`DELETE /api/reservations/${id}`, undefined, by(agent))).status;
    expect(await force('bob')).toBe(403);
    pass(301);
    expect([await force('cy'), await force('bob')]).toEqual([403, 200]);
  });

  test('rule 8: a busy database is a 503 to retry, never a 409 or a 200', async () => {
    const world = new World();
    const { http } = await serve(world);
    await world.lockDatabase();
    hurry();
    expect(await http('POST /api/reservations', hold('ada', 'a.ts'))).toMatchObject({
      status: 503,
      headers: { 'retry-after': '1' },
      body: { kind: 'busy', retry_after: 1 },
    });
    expect((await http('GET /health')).body).toEqual({ status: 'ok' });
  });
});

describe('messages', () => {
  const mail = (more: object) => ({ project, from: 'ada', to: ['bob'], body: 'hello', ...more });

  test('an inbox pages by either cursor, counts, and lists stale acknowledgements', async () => {
    const { http, register } = await serve(new World());
    await register('bob', { name: 'builder' });
    const first = (
      await http('POST /api/messages', mail({ to: ['builder'], ack_required: true, bcc: ['cy'] }))
    ).body;
    expect(first).toEqual({ message_id: expect.any(String), cursor: expect.any(Number), delivery: 'async' });
    const second = (await http('POST /api/messages', mail({ id: 'm2' }))).body;
    expect((await http('POST /api/messages', mail({ id: 'm2' }))).body).toEqual(second);

    const page = async (query: string) => (await http(`GET /api/inbox/bob?project=shop&${query}`)).body;
    const one = await page('limit=1');
    expect(one).toMatchObject({
      messages: [{ to: ['bob'], subject: '' }],
      cursor: first.cursor,
      next_cursor: `${first.cursor}`,
    });
    expect(one.messages[0]).not.toHaveProperty('bcc');
    for (const name of ['cursor', 'since_cursor']) {
      expect((await page(`${name}=${first.cursor}`)).messages).toMatchObject([{ id: 'm2' }]);
    }
    expect(await page(`cursor=${second.cursor}`)).toMatchObject({ messages: [], cursor: second.cursor });

    const stale = async () => (await http('GET /api/inbox/bob/stale-acks?project=shop&ttl_seconds=0')).body;
    expect(await stale()).toMatchObject({
      count: 1,
      messages: [{ id: first.message_id, kind: 'to', read_at: null }],
    });
    await http(`POST /api/messages/${first.message_id}/ack`, { agent: 'bob' });
    expect(await stale()).toMatchObject({ count: 0 });
    const counts = async () => (await http('GET /api/inbox/bob/counts?project=shop')).body;
    expect(await counts()).toEqual({ total: 2, unread: 1 });
    await http('POST /api/messages/m2/read?project=shop');
    expect(await counts()).toEqual({ total: 2, unread: 0 });
    expect((await http('POST /api/messages/unknown/ack')).status).toBe(200);
  });

  test('an acknowledged commit message is not shown again to a hook that would rebase for it', async () => {
    const { http } = await serve(new World());
    await http('POST /api/messages', mail({ id: 'm', subject: 'commit:abc1234' }));
    await http('POST /api/messages/m/ack', { agent: 'bob' });
    expect((await http('GET /api/inbox/bob?project=shop&limit=50')).body.messages).toEqual([]);
    expect((await http('GET /api/inbox/bob?project=shop&since_cursor=0')).body.messages).toHaveLength(1);
    expect((await http('GET /api/messages/inbox?agent=bob')).status).toBe(404);
  });

  test('threads and topics', async () => {
    const { http } = await serve(new World());
    await http('POST /api/messages', mail({ thread_id: 't1', topic: 'Build' }));
    await http('POST /api/messages', mail({ thread_id: 't1', from: 'bob', to: ['ada'], body: 'reply' }));
    await http('POST /api/messages', mail({ thread_id: 't2' }));
    const newest = (await http('GET /api/threads?agent=bob&project=shop&limit=1')).body;
    expect(newest.threads).toMatchObject([{ thread_id: 't2' }]);
    expect((await http(`GET /api/threads?agent=bob&cursor=${newest.cursor}`)).body.threads).toMatchObject([
      { thread_id: 't1', message_count: 2, last_from: 'bob', last_body: 'reply', last_at: TIME },
    ]);
    expect((await http('GET /api/threads/t1?project=shop')).body.messages).toMatchObject([
      { from: 'ada' },
      { from: 'bob' },
    ]);
    expect((await http('GET /api/threads/unknown')).body).toMatchObject({
      thread_id: 'unknown',
      messages: [],
    });
    expect((await http('GET /api/topics/shop/BUILD')).body.messages).toMatchObject([{ topic: 'build' }]);
  });

  test('policies refuse some or all recipients, and broadcasts are limited', async () => {
    const { http, register } = await serve(new World());
    for (const id of ['ada', 'bob', 'cy']) await register(id);
    await http('POST /api/agents/bob/policy', { policy: 'block_all' });
    expect(await http('POST /api/messages', mail({}))).toMatchObject({
      status: 403,
      body: { error: 'policy_denied', denied: ['bob'] },
    });
    expect((await http('POST /api/messages', mail({ to: ['bob', 'cy'] }))).body.denied).toEqual(['bob']);
    const broadcast = () => http('POST /api/broadcast', { project, from: 'ada', topic: 'news', body: 'hi' });
    pass(0);
    for (let sent = 0; sent < 10; sent += 1)
      expect((await broadcast()).body).toMatchObject({ delivered: 1, denied: ['bob'] });
    expect(await broadcast()).toMatchObject({ status: 429, headers: { 'retry-after': '60' } });
  });

  test('an agent that registered as Operator keeps its own mail', async () => {
    const { http, register } = await serve(new World());
    await register('op', { name: 'Operator' });
    for (const to of ['Operator', 'operator']) await http('POST /api/messages', mail({ to: [to], body: to }));
    expect((await http('GET /api/inbox/op?project=shop')).body.messages).toMatchObject([
      { body: 'Operator' },
    ]);
  });

  test('a topic, thread or message is found by the words that it was sent with', async () => {
    const { http } = await serve(new World());
    const words = 'Cafe\u0301 ';
    await http('POST /api/messages', mail({ id: words, thread_id: words, topic: words }));
    const part = encodeURIComponent(words);
    for (const path of [`topics/shop/${part}`, `threads/${part}`])
      expect((await http(`GET /api/${path}`)).body.messages, path).toHaveLength(1);
    await http(`POST /api/messages/${part}/ack`);
    expect((await http('GET /api/inbox/bob/counts?project=shop')).body.unread).toBe(0);
  });

  test('a live message that is sent again is typed only once', async () => {
    const world = new World();
    const { socket } = await serve(world);
    const typed: unknown[] = [];
    const app = await serveCommands(world.paths.socket('app'), async function* ({ input }) {
      yield { v: 1, result: typed.push(input) };
    });
    onTestFinished(() => void app.close());
    const panes = [{ pane: 'p1', name: 'bob', projectRoot: world.root }];
    await world.run('identity.sync-panes', { panes, asOf: 0 });
    await world.run('coordination.configure', { liveDelivery: true });
    await world.run('contacts.policy', { agent: 'bob', live: 'open' });

    const send = () => socket('POST /api/messages', mail({ id: 'm', transport: 'live' }));
    expect((await send()).body.delivery).toBe('injected');
    expect((await send()).body.message_id).toBe('m');
    expect(typed).toEqual([{ id: 'p1', text: 'Mail-from ada: hello', enter: true }]);
  });

  test('live delivery is deferred to the inbox until the operator turns it on', async () => {
    const { socket } = await serve(new World());
    expect((await socket('POST /api/messages', mail({ id: 'm', transport: 'live' }))).body.delivery).toBe(
      'deferred',
    );
    const pokes = async () => (await socket('GET /api/inbox/pokes?project=shop&agent=bob')).body.pokes;
    expect(await pokes()).toEqual([
      { message_id: 'm', sender: 'ada', body: 'hello', created_at: expect.stringMatching(/GMT$/) },
    ]);
    await socket('POST /api/inbox/pokes/m/ack?project=shop&agent=bob');
    expect(await pokes()).toEqual([]);
  });
});

test('a WebSocket hears of its own mail, acknowledgements and expiries, whichever surface caused them', async () => {
  const world = new World();
  const { http, subscribe } = await serve(world);
  const [bob, cy, stranger] = await Promise.all(
    ['bob?project=shop', 'cy?project=shop', 'bob?project=other'].map((rest) =>
      subscribe(`/ws/agents/${rest}`),
    ),
  );
  const { message_id, cursor } = await world.run('mail.send', { from: 'ada', to: ['bob'], body: 'hello' });
  await http(`POST /api/messages/${message_id}/ack`, { agent: 'bob' });
  const { id } = (await world.reserve('ada', 'a.ts', { ttl: 1 })).lock;
  pass(2);
  await world.run('coordination.sweep');

  const toAll = [
    { type: 'message.ack', project, message_id },
    { type: 'reservation.expired', project, reservation_id: id, agent_id: 'ada', path_pattern: 'a.ts' },
  ];
  await until(() => expect(cy).toMatchObject(toAll));
  await until(() =>
    expect(bob).toMatchObject([{ type: 'message.created', message_id, cursor, agent: 'bob' }, ...toAll]),
  );
  expect(stranger).toEqual([]);
  await expect(subscribe('/ws/agents/bob', by('cy'))).rejects.toThrow('403');
  await expect(subscribe('/ws/events', { Origin: 'https://example.com' })).rejects.toThrow('403');
});
