import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src-main/coordination/limits';
import { readKeys } from '../../src-main/compat/intermute/keys';
import { serve } from './serve';
import { routesOf } from '../reference/pages';
import { World } from './support';

const KEYS = { entries: [{ key: 'k-shop', project: 'shop' }], loopbackNeedsKey: false };
/** How a client behind a proxy on this machine looks. */
const AFAR = { 'X-Forwarded-For': '192.0.2.1' };
const WITH_KEY = { ...AFAR, Authorization: 'Bearer k-shop' };

/** Every field that any route requires, so that one body and one query pass the checks of all. */
const fieldsFor = (project: string) => ({
  ...{ project, agent: 'ada', agent_id: 'ada', from: 'ada', window_uuid: 'w', topic: 'news', body: 'hello' },
  ...{ path_pattern: 'a.ts', pattern: 'a.ts', policy: 'block_all' },
});

async function everyRoute(world: World, project: string) {
  const query = new URLSearchParams(fieldsFor(project));
  const body = { ...fieldsFor(project), to: ['ada'], metadata: { a: 'b' } };
  return routesOf(await world.store())
    .filter((route) => !/ \/(health|mcp)$/.test(route))
    .map((route) => ({
      line: `${route.replace(':project', project).replace('reservations/:id', 'reservations/1').replace(/:\w+/g, 'ada')}?${query}`,
      body: /^(GET|DELETE)/.test(route) ? undefined : body,
    }));
}

describe('a key', () => {
  test('is needed from afar on every route, and opens only its own project', async () => {
    const world = new World();
    const { http, register } = await serve(world, KEYS);
    await register('ada', { project: 'secret' });
    await world.reserve('ada', 'plans.md', { scope: 'secret' });
    const before = await world.dump();

    for (const { line, body } of await everyRoute(world, 'secret')) {
      for (const headers of [AFAR, { ...AFAR, Authorization: 'Bearer wrong' }]) {
        expect(await http(line, body, headers), line).toMatchObject({
          status: 401,
          body: { error: 'unauthorized' },
        });
      }
      const { status, body: answer } = await http(line, body, WITH_KEY);
      // A list by agent ignores the project that is named, and gets the key's.
      if (line.startsWith('GET /api/reservations?')) expect(answer).toEqual({ reservations: [] });
      else expect(status, line).toBe(403);
    }
    expect((await http('GET /api/agents', undefined, WITH_KEY)).body).toEqual({ agents: [] });
    expect(await world.dump()).toEqual(before);
    expect((await http('POST /api/agents', { project: 'shop' }, WITH_KEY)).status).toBe(200);
  });

  test('can be required on loopback too, but never on the private socket', async () => {
    const { http, socket } = await serve(new World(), { ...KEYS, loopbackNeedsKey: true });
    const statuses = [http('GET /api/agents'), http('GET /health'), socket('GET /api/agents')];
    expect((await Promise.all(statuses)).map((answer) => answer.status)).toEqual([401, 200, 200]);
  });

  test('is read from a file however it was saved, and a mistake there is named without the key', () => {
    const world = new World();
    const file = join(world.folder, 'keys.yaml');
    const text =
      '\ufeffdefault_policy:\r\n  allow_localhost_without_auth:\u00a0False\r\nprojects:\r\n  café:\r\n    keys: [007]\r\n';
    for (const encoding of ['utf8', 'utf16le'] as const) {
      expect(readKeys(world.write(file, Buffer.from(text, encoding)))).toEqual({
        entries: [{ key: '007', project: 'café' }],
        loopbackNeedsKey: true,
      });
    }
    world.write(file, 'default_policy:\n  allow_localhost_without_auth:\n');
    expect(() => readKeys(file)).toThrow('allow_localhost_without_auth');
    world.write(file, 'projects:\n  shop:\n    keys: [hunter2\n');
    expect(() => readKeys(file)).toThrow(/^(?!.*hunter2).*not a valid key file.*line/s);
  });
});

test("a web page's requests, a foreign Host and another agent's token are refused", async () => {
  const { http, socket, register } = await serve(new World());
  const { token } = await register('ada');
  for (const headers of [
    { Origin: 'https://example.com' },
    { Origin: 'null' },
    { 'Sec-Fetch-Site': 'cross-site' },
    { Host: 'example.com' },
    { Host: 'localhost.example.com:7338' },
    { 'X-Agent-Token': token },
    { 'X-Agent-Token': token, 'X-Agent-ID': 'bob' },
  ]) {
    for (const client of [http, socket])
      expect((await client('GET /api/agents', undefined, headers)).status).toBe(403);
  }
  expect((await http('GET /api/agents', undefined, { 'X-Agent-Token': 'unknown' })).status).toBe(200);
});

test('bad input gets a 4xx that names the cause, and changes nothing', async () => {
  const world = new World();
  const { http } = await serve(world);
  const before = await world.dump();
  const hold = { agent_id: 'ada', project: 'shop', path_pattern: 'a.ts' };
  for (const [body, status, cause] of [
    ['{"agent_id":', 400, 'not JSON'],
    ['[]', 400, 'expected object'],
    [{ ...hold, agent_id: undefined }, 400, 'agent_id: is required'],
    [{ ...hold, path_pattern: 'src/[a' }, 400, 'never closed'],
    [{ ...hold, path_pattern: '../a' }, 400, 'outside the project'],
    [{ ...hold, path_pattern: '{a,b}'.repeat(30) }, 400, 'at most 64'],
    [{ ...hold, ttl_minutes: -1 }, 400, 'ttl_minutes'],
    [{ ...hold, reason: 'x'.repeat(LIMITS.bodyBytes) }, 413, 'at most 1048576 bytes'],
  ] as const) {
    expect(await http('POST /api/reservations', body)).toMatchObject({
      status,
      body: { error: expect.stringContaining(cause) },
    });
  }
  const inChunks = { 'Transfer-Encoding': 'chunked' };
  expect((await http('POST /api/messages', ' '.repeat(LIMITS.bodyBytes + 1), inChunks)).status).toBe(413);
  expect(await http('PUT /api/reservations')).toMatchObject({ status: 405, headers: { allow: 'POST, GET' } });
  expect((await http('GET /api/inbox/ada?limit=-1')).status).toBe(400);
  expect(await world.dump()).toEqual(before);
});

test('no value in any field of any route is a 500', async () => {
  const world = new World();
  const { socket, register } = await serve(world);
  await register('ada');
  const odd = fc.constantFrom<unknown>(
    null,
    '',
    ' ',
    '\0',
    '\ud800',
    '%',
    '__proto__',
    'é'.repeat(300),
    -1,
    1e300,
    0.5,
    [],
    [''],
    {},
    true,
  );
  const optional = [
    'id',
    'name',
    'to',
    'cc',
    'thread_id',
    'metadata',
    'ttl_minutes',
    'display_name',
    'limit',
    'cursor',
  ];
  const field = fc.constantFrom(...Object.keys(fieldsFor('')), ...optional);
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...(await everyRoute(world, 'shop'))),
      field,
      odd,
      async ({ line, body }, key, value) => {
        const query = new URLSearchParams({ ...fieldsFor('shop'), [key]: String(value) });
        const { status } = await socket(`${line.split('?')[0]}?${query}`, body && { ...body, [key]: value });
        expect(status).toBeLessThan(500);
      },
    ),
    { seed: 7338, numRuns: 400 },
  );
});
