import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { commands } from '../../src-main/commands/registry';
import { listenPrivately } from '../../src-main/shared/sockets';
import { CORE_TOOLS } from '../../src-main/shared/core-tools';
import { toolCommands } from '../../src-main/surfaces/mcp/catalog';
import { createMcpServer } from '../../src-main/surfaces/mcp/server';
import { clientOf } from './http-client';
import { INTERLOCK_TOOLS } from './promised';
import { LAUNCHER, World, as, hurry, pass, until } from './support';

type Agent = (tool: string, input?: Record<string, unknown>) => Promise<any>;

/** A failed call resolves to `{ failed }`. */
async function connect(transport: Transport, used = new Set<string>()): Promise<Agent> {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  expect(tools.map((tool) => tool.name)).toEqual([...toolCommands().keys()]);
  return async (name, input = {}) => {
    used.add(name);
    const { content, isError } = await client.callTool({ name, arguments: input });
    const result = JSON.parse((content as [{ text: string }])[0].text);
    return isError ? { failed: result } : result;
  };
}

async function inThisProcess(world: World, env: Record<string, string> = {}): Promise<Agent> {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  await createMcpServer({ paths: world.paths, caller: { cwd: world.root, env } }).connect(theirs);
  return connect(ours);
}

/** Two agents go through all that interlock offers. */
async function workTogether(world: World, transportFor: (name: string) => Transport) {
  const used = new Set<string>();
  const [ada, bob] = (await Promise.all(['ada', 'bob'].map((name) => connect(transportFor(name), used)))) as [
    Agent,
    Agent,
  ];

  const { reservations } = await ada('reserve_files', {
    patterns: ['src/**', 'a.md', 'b.md'],
    reason: 'why',
    bead_id: 'b1',
  });
  expect(reservations[0]).toMatchObject({ agent_id: 'ada', exclusive: true, reason: 'why [bead_id=b1]' });
  expect(await world.reservations()).toEqual(['ada src/**', 'ada a.md', 'ada b.md']);
  expect(await bob('reserve_files', { patterns: ['src/a.ts', 'c.md', '[x'], reason: 'mine' })).toMatchObject({
    reservations: [{ path_pattern: 'c.md' }],
    errors: [
      { pattern: 'src/a.ts', type: 'conflict', error: expect.stringContaining('held by ada') },
      { pattern: '[x', type: 'validation' },
    ],
  });
  expect(await bob('check_conflicts', { patterns: ['src/a.ts', 'c.md'] })).toMatchObject({
    conflicts: [{ held_by: 'ada' }],
    clear: ['c.md'],
  });
  const reservation_ids = [reservations[1].id];
  expect(await bob('release_files', { reservation_ids })).toMatchObject({
    released: [],
    errors: [{ type: 'permission' }],
  });
  expect(await ada('release_files', { reservation_ids })).toEqual({ released: reservation_ids });

  const ask = { agent_name: 'ada', file: 'src/a.ts', reason: 'a fix', urgency: 'urgent' };
  const asking = bob('negotiate_release', { ...ask, wait_seconds: 50 });
  const { thread_id } = await until(async () => JSON.parse((await ada('fetch_inbox')).messages[0].body));
  expect(await ada('fetch_stale_acks', { ttl_seconds: 0 })).toMatchObject({ count: 1 });
  const answer = { thread_id, requester: 'bob', file: 'src/a.ts' };
  await ada('respond_to_release', { ...answer, action: 'defer', eta_minutes: 3, reason: 'soon' });
  expect(await asking).toMatchObject({ status: 'deferred', eta_minutes: 3, reason: 'soon' });
  const force = { thread_id, file: 'src/a.ts', reason: 'now' };
  expect(await bob('force_release_negotiation', force)).toMatchObject({ failed: { code: 'too-early' } });
  expect(await ada('respond_to_release', { ...answer, action: 'release' })).toMatchObject({ released: 1 });
  expect(await bob('force_release_negotiation', force)).toMatchObject({ status: 'already_released' });
  expect(await bob('request_release', { agent_name: 'ada', pattern: 'b.md', reason: 'x' })).toMatchObject({
    sent: true,
  });
  expect(await ada('my_reservations')).toMatchObject([{ path_pattern: 'b.md' }]);
  expect(await ada('release_all')).toEqual({ released_count: 1 });

  expect(await ada('broadcast_message', { topic: 'News', body: 'done' })).toMatchObject({
    delivered: 1,
    denied: [],
  });
  expect(await bob('list_topic_messages', { topic: 'news' })).toMatchObject({
    count: 1,
    messages: [{ body: 'done' }],
  });
  expect(await ada('send_message', { to: 'bob', body: 'hello' })).toMatchObject({ sent: true, to: 'bob' });
  expect(await bob('set_contact_policy', { policy: 'block_all' })).toEqual({
    policy: 'block_all',
    updated: true,
  });
  expect(await bob('get_contact_policy')).toEqual({ policy: 'block_all' });
  expect(await ada('send_message', { to: 'bob', body: 'hello' })).toMatchObject({
    failed: { type: 'permission' },
  });

  const window_uuid = 'window-bob';
  expect(await ada('rename_window', { window_uuid, display_name: 'builder' })).toMatchObject({
    agent_id: 'bob',
    updated: true,
  });
  expect((await ada('list_agents')).map((agent) => agent.name).sort()).toEqual(['ada', 'builder']);
  expect(await ada('expire_window', { window_uuid })).toEqual({ window_uuid, expired: true });
  expect(await ada('list_window_identities')).toMatchObject({
    project: 'shop',
    count: 1,
    windows: [{ agent_id: 'ada' }],
  });
  expect([...used].sort()).toEqual(INTERLOCK_TOOLS.toSorted());
}

test('all 20 tools work over stdio', async () => {
  const world = new World();
  await workTogether(
    world,
    (name) =>
      new StdioClientTransport({
        command: process.execPath,
        args: [LAUNCHER, 'mcp'],
        cwd: world.root,
        env: { ...world.env, ...as(name).env },
      }),
  );
});

test('all 20 tools work over Streamable HTTP, with the token from the discovery file', async () => {
  const world = new World();
  const server = spawn(process.execPath, [LAUNCHER, 'serve', '--port', '0', '--json'], {
    cwd: world.root,
    env: world.env,
  });
  onTestFinished(() => void server.kill('SIGKILL'));
  const { discovery } = JSON.parse(String(await once(server.stdout, 'data')));
  const { url, token } = JSON.parse(readFileSync(discovery, 'utf8'));
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  if (process.platform !== 'win32') expect(statSync(discovery).mode & 0o777).toBe(0o600);

  const transportWith = (headers: Record<string, string>) =>
    new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
  const Authorization = `Bearer ${token}`;
  await expect(connect(transportWith({}))).rejects.toMatchObject({ code: 401 });
  await expect(
    connect(transportWith({ Authorization, Origin: 'https://example.com' })),
  ).rejects.toMatchObject({ code: 403 });
  await workTogether(world, (name) =>
    transportWith({ Authorization, 'X-Window-ID': `window-${name}`, 'X-Agent-ID': name }),
  );

  // Rule 9: what another surface has acknowledged is seen at once, and outlives the server.
  const http = clientOf({ host: '127.0.0.1', port: new URL(url).port });
  expect((await http('GET /api/reservations?project=shop')).body.reservations).toMatchObject([
    { agent_id: 'bob' },
  ]);
  server.kill();
  await once(server, 'exit');
  if (process.platform !== 'win32') expect(existsSync(discovery)).toBe(false);
  expect(await world.reservations()).toEqual(['bob c.md']);
});

test('an inbox comes in pages of 50', async () => {
  const world = new World();
  for (let index = 0; index < 60; index += 1)
    await world.run('mail.send', { from: 'ada', to: ['bob'], body: `${index}` });
  const bob = await inThisProcess(world, as('bob').env);
  const first = await bob('fetch_inbox');
  const second = await bob('fetch_inbox', { cursor: first.next_cursor });
  expect(
    [first, second].map(({ messages, has_more }) => [messages.length, messages[0].body, has_more]),
  ).toEqual([
    [50, '0', true],
    [10, '50', false],
  ]);
});

test('only the asker may force a release, once it is overdue, and only of what was asked for', async () => {
  const world = new World();
  const [ada, bob, cy] = await Promise.all(
    ['ada', 'bob', 'cy'].map((name) => inThisProcess(world, as(name).env)),
  );
  await ada!('reserve_files', { patterns: ['a.ts', 'b.ts'], reason: 'why', ttl_minutes: 60 });
  const ask = { agent_name: 'ada', file: 'a.ts', reason: 'a fix', wait_seconds: 0.01 };
  const { thread_id, ...unanswered } = await bob!('negotiate_release', ask);
  expect(unanswered).toMatchObject({ status: 'timeout', can_escalate: false });
  pass(601);
  expect((await bob!('fetch_inbox')).negotiation_timeouts).toMatchObject([{ thread_id, holder: 'ada' }]);

  const force = { thread_id, file: 'b.ts', reason: 'overdue' };
  expect(await cy!('force_release_negotiation', force)).toMatchObject({ failed: { type: 'permission' } });
  expect(await cy!('respond_to_release', { thread_id, action: 'release' })).toMatchObject({
    failed: { type: 'permission' },
  });
  expect(await bob!('force_release_negotiation', force)).toMatchObject({
    status: 'force_released',
    released: 1,
  });
  expect(await world.reservations()).toEqual(['ada b.ts']);
  expect(JSON.parse((await ada!('fetch_inbox')).messages.at(-1).body)).toMatchObject({ forced: true });
});

test('failures come back as classed JSON', async () => {
  const world = new World();
  const ada = await inThisProcess(world, as('ada').env);
  const reserve = { patterns: ['a.ts'], reason: 'why' };
  expect((await ada('reserve_files', { ...reserve, ttl_minutes: -1 })).failed.type).toBe('validation');
  expect((await ada('no_such_tool')).failed.type).toBe('not_found');
  expect((await ada('state')).failed).toMatchObject({ type: 'transient', code: 'not-running' });
  await world.lockDatabase();
  hurry();
  expect((await ada('reserve_files', reserve)).failed).toMatchObject({ type: 'transient', code: 'busy' });
});

describe("the registry's commands", () => {
  test("are tools, unless they opt out or are the operator's alone", () => {
    const offered = [...toolCommands().values()];
    const names = [...toolCommands().keys()];
    expect(names).toEqual(
      expect.arrayContaining(['state', 'tab_new', 'tab_tear_off', 'pane_read', 'window_move']),
    );
    for (const name of [
      'hooks_install',
      'coordination_configure',
      'coordination_transfer',
      'identity_sync_panes',
    ]) {
      expect(names).not.toContain(name);
    }
    const optedOut = commands.map((command) => ({
      ...command,
      mcp: command.name === 'state' ? (false as const) : command.mcp,
    }));
    expect([...toolCommands(optedOut).keys()]).toEqual(names.filter((name) => name !== 'state'));
    expect(offered.filter(({ grant }) => grant === 'operator')).toEqual([]);
  });

  test("reach the app with the pane's token, by which it checks grants", async () => {
    const world = new World();
    const app = createServer((socket) =>
      socket.once('data', (line) => socket.end(`{"v":1,"result":${String(line).trim()}}\n`)),
    );
    await listenPrivately(app, world.paths.socket('app'));
    onTestFinished(() => void app.close());
    const agent = await inThisProcess(world, { MULLION_TOKEN: 'secret' });
    expect(await agent('tab_close', { id: 't1' })).toMatchObject({
      command: 'tab.close',
      input: { id: 't1' },
      token: 'secret',
    });
  });
});

test('an agent is told when its mail went to a name that nobody has', async () => {
  const world = new World();
  const ada = await inThisProcess(world, as('ada').env);
  expect(await ada('send_message', { to: 'bbo', body: 'hello' })).toMatchObject({
    sent: true,
    warning: expect.stringContaining('No agent is called bbo'),
  });
  expect(await ada('send_message', { to: 'operator', body: 'hello' })).not.toHaveProperty('warning');
});

test('the core tools are at most 15 and 8 KB, with one way to reserve', async () => {
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' })}\n`;
  const { stdout, json } = await new World().cli(['mcp', '--tools', 'core'], { input });
  const names = json.result.tools.map(({ name }) => name);
  expect(names.toSorted()).toEqual(CORE_TOOLS.toSorted());
  expect(names.length).toBeLessThanOrEqual(15);
  expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(8000);
  expect(names.filter((name) => /reserve/.test(name))).toEqual(['reserve_files']);
});
