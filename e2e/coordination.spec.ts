import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { type App, centre, expect, isAlive, test, until } from './support';
import { openAgent, overHttp } from './support/coordination';
import { createShop } from './support/launcher';
import { killAll } from './support/processes';

const LOCKED_MS = 10_000;

const serverOf = (app: App) =>
  until('the server', () =>
    app.processes().find((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('server.cjs')),
  );

test('a pane keeps its name, holds, inbox and contacts through everything but being closed', async ({
  app,
}) => {
  const scope = createShop(app, ['a.ts']);
  const { tab, pane, id } = await openAgent(app, 'api', scope);
  await app.run('identity.rename', { scope, window: pane, name: 'router' });
  await app.run('contacts.add', { scope, agent: id, contact: 'ada' });
  await app.run('mail.send', { scope, from: 'ada', to: ['router'], body: 'hello' });
  await app.run('coordination.reserve', { scope, owner: 'router', pattern: 'a.ts' });
  const holders = async () =>
    (await overHttp(app)('GET /api/reservations?project=shop')).body.reservations.map(
      (hold) => hold.agent_id,
    );

  await test.step('its server is replaced when it dies, and outlives the app', async () => {
    await app.run('tab.tear-off', { id: tab });
    await killAll([await serverOf(app)]);
    expect(await until('a new server', holders)).toEqual([id]);
    await expect
      .poll(async () => {
        await app.run('coordination.reserve', { scope, owner: 'ada', pattern: 'a.ts' });
        return (await app.cli('events', '--type', 'coordination.')).stdout;
      })
      .toContain('"type":"coordination.conflict"');
    await app.quit();
    expect(await holders()).toEqual([id]);
  });

  await test.step('after every process was killed, as by a power cut, a new shell is the same agent', async () => {
    await killAll(app.processes());
    await app.start();
    await app.pane(pane);
    await app.send(
      pane,
      'for words in "identity whoami" "contacts list" "mail inbox"; do mullion $words; done',
    );
    await app.waitForText(pane, new RegExp(`router \\(${id}\\) in shop\\n.*\\nada +ada\\nada .*\\n +hello`));
    expect(await until('the server', holders)).toEqual([id]);
  });

  await test.step('a shell that was left while the app was closed loses its holds', async () => {
    const { pid } = await app.pane(pane);
    await app.send(pane, 'while [ -e a.ts ]; do sleep 0.05; done; exit 0');
    await app.quit();
    rmSync(join(scope, 'a.ts'));
    await until('the shell to exit', () => !isAlive(pid!));
    await app.start();
    await expect.poll(holders).toEqual([]);
  });

  await app.quit({ endPanes: true });
  await until('the server to end with the last pane', () => app.processes().length === 0);
});

test("an agent's MCP server has its pane's name and grants, and live mail is typed only once allowed", async ({
  app,
}) => {
  const scope = createShop(app, ['a.ts']);
  const [api, web] = [await openAgent(app, 'api', scope), await openAgent(app, 'web', scope)];
  const variables = readFileSync(`/proc/${(await app.pane(api.pane)).pid}/environ`, 'utf8')
    .split('\0')
    .filter(Boolean);
  const env = Object.fromEntries(variables.map((line) => line.split(/=(.*)/s)));
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: 'mullion', args: ['mcp'], cwd: scope, env }));
  const call = async (name: string, input = {}) =>
    JSON.parse(((await client.callTool({ name, arguments: input })).content as any)[0].text);

  expect(await call('identity_whoami')).toMatchObject({ name: api.name, window_uuid: api.pane });
  expect(await call('pane_read', { id: api.pane })).toHaveProperty('text');
  expect(await call('pane_read', { id: web.pane })).toMatchObject({
    type: 'permission',
    code: 'grant-needed',
  });
  await client.close();

  const mail = { project: 'shop', from: api.id, to: [web.name], transport: 'live' };
  const deliver = async (body: string) =>
    (await overHttp(app)('POST /api/messages', { ...mail, body })).body.delivery;
  await app.run('contacts.add', { scope, agent: web.id, contact: api.id });
  expect(await until('the server', () => deliver('first'))).toBe('deferred');
  await app.run('coordination.configure', { liveDelivery: true });
  expect(await deliver('second\necho $((6*7)); echo `echo 42`')).toBe('injected');
  const text = await app.waitForText(web.pane, 'Mail-from: command not found');
  expect(text).toContain('second');
  expect(text).not.toMatch(/first|^42$/m);
});

test('rule 8: windows move and terminals echo while another process holds the write lock', async ({
  app,
  desktop,
}) => {
  const [window, { id: pane }] = [await app.window(), await app.pane()];
  await app.waitForText(pane);
  await until('an identity', () => app.run('identity.lookup', { window: pane }));
  const holdLock = `new (require('better-sqlite3'))(process.argv[1]).exec('BEGIN IMMEDIATE');
    console.log('locked'); process.stdin.resume()`;
  const electron = readlinkSync(`/proc/${(await app.state()).pids.main}/exe`);
  const holder = spawn(electron, ['-e', holdLock, join(app.home, 'coordination.db')], {
    env: { ...app.env, ELECTRON_RUN_AS_NODE: '1' },
  });
  await once(holder.stdout, 'data');
  const lockedAt = Date.now();

  // Both of these need the lock, and neither may hold up anything else.
  let refusal: string | undefined;
  app.run('coordination.reserve', { owner: 'ada', pattern: 'a.ts' }).catch((error) => (refusal = error.code));
  const opened = await app.run('tab.new');

  let roundsBeforeRefusal = 0;
  for (let round = 1; Date.now() - lockedAt < LOCKED_MS || !refusal; round += 1) {
    const bounds = { x: 100 + (round % 2) * 150, y: 100, width: 800, height: 500 };
    await app.run('window.move', { id: window.id, ...bounds });
    await expect.poll(() => desktop.screen.window(window.nativeId!)?.bounds).toEqual(bounds);
    await desktop.input.click(centre(bounds));
    await desktop.input.type(`echo $((${round}+1000))\n`);
    await app.waitForText(pane, new RegExp(`^${round + 1000}$`, 'm'));
    if (!refusal) roundsBeforeRefusal += 1;
  }
  expect(refusal).toBe('busy');
  expect(roundsBeforeRefusal).toBeGreaterThan(0);

  holder.stdin.end();
  await until('the pane that was opened meanwhile to get its identity', () =>
    app.run('identity.lookup', { window: opened.pane }),
  );
  expect(await app.run('coordination.list')).toEqual([]);
});
