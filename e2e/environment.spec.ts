import { mkdirSync, readFileSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { getPriority } from 'node:os';
import { dirname, join } from 'node:path';
import { resolvePaths } from '../src-main/shared/paths';
import { answers } from '../src-main/shared/sockets';
import { startAgent } from '../test/remote/ssh-agent';
import { type App, expect, test, until } from './support';
import { orElse } from './support/processes';

/** What an app inherits when it is started in a pane of another instance. */
const STARTER = {
  MULLION_PANE: 'p-starter',
  MULLION_TOKEN: 'p-starter.signature',
  INTERMUTE_AGENT_ID: 'starter',
  CLAUDE_SESSION_ID: 'starter',
  CLAUDE_CODE_CHILD_SESSION: 'starter',
};

/** The file appears whole. Programs save at the same time, so each has its own temporary file. */
const saveEnvironment = (name: string) => `env > ~/${name}.tmp && mv ~/${name}.tmp ~/${name}`;

test('an app started from a pane passes that identity to no pane, browser or keeper', async ({
  stoppedApp: app,
}) => {
  const bin = join(app.userHome, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'xdg-open'), `#!/bin/sh\n${saveEnvironment('browser')}\n`, { mode: 0o755 });
  await app.start({ env: { ...STARTER, PATH: `${bin}:${app.env.PATH}` } });
  const pane = await app.pane();
  await app.send(pane.id, saveEnvironment('pane'));
  await app.run('ui.open-link', { url: 'https://example.invalid/' });

  const read = (file: string) => until(file, () => readFileSync(file, 'utf8').split(/[\n\0]/));
  const environments = {
    pane: await read(join(app.userHome, 'pane')),
    browser: await read(join(app.userHome, 'browser')),
    keeper: await read(`/proc/${(await app.state()).pids.keeper}/environ`),
  };
  expect(environments.pane).toContain(`MULLION_PANE=${pane.id}`);
  for (const [program, variables] of Object.entries(environments)) {
    const inherited = variables.filter((variable) => /=(p-)?starter/.test(variable));
    expect.soft(inherited, program).toEqual([]);
    expect(variables, program).toContain(`MULLION_HOME=${app.home}`);
  }
});

const agents: { stop(): Promise<void> }[] = [];
test.afterEach(() => Promise.all(agents.splice(0).map((agent) => agent.stop())));

async function startLoginAgent(app: App, name: string) {
  const agent = await startAgent(app.userHome, name);
  agents.push(agent);
  return agent;
}

test("a pane keeps the user's priority, and outlives its sockets, its ssh agent and the machine's name", async ({
  stoppedApp: app,
}) => {
  test.skip(process.platform !== 'linux');
  const paths = resolvePaths(app.env);
  const sockets = (['app', 'keeper', 'http'] as const).map((name) => paths.socket(name));
  const removeSockets = () => rmSync(dirname(paths.socket('app')), { recursive: true });
  const running = (entry: string) =>
    app
      .processes()
      .filter((pid) =>
        orElse(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'), '').includes(`/${entry}.cjs`),
      );
  const served = () => expect.poll(() => Promise.all(sockets.map(answers))).toEqual([true, true, true]);

  const first = await startLoginAgent(app, 'first-login');
  const { pids } = await app.start({ env: first.env });
  const pane = await app.pane();
  let asked = 0;
  const expectKey = async (name: string) => {
    await app.send(pane.id, `echo "${++asked}: $(ssh-add -l 2>&1 | cut -d' ' -f3-)"`);
    await app.waitForText(pane.id, `${asked}: ${name}`);
  };
  await expectKey('first-login');
  await served();
  const [server] = running('server');

  await test.step('nothing inherits the priority that Chromium gives itself', () => {
    const priorities = [pids.keeper!, server!, pane.pid!].map((pid) => getPriority(pid));
    expect(priorities).toEqual(Array(3).fill(getPriority()));
  });

  await test.step('every socket comes back while the app is open', async () => {
    removeSockets();
    await served();
    await expectKey('first-login');
  });

  await test.step('after a new login, and a removal just before it, the pane has the new agent', async () => {
    await app.quit();
    await first.stop();
    const second = await startLoginAgent(app, 'second-login');
    removeSockets();
    await app.start({ env: second.env });
    await expectKey('second-login');
    await served();
    expect([running('keeper'), (await app.pane()).pid]).toEqual([[pids.keeper], pane.pid]);
    await expect.poll(() => running('server')).toEqual([server]);
  });

  await test.step('a start from a pane, after a crash under another hostname, keeps that agent', async () => {
    const inPane = /SSH_AUTH_SOCK=([^\0]*)/.exec(readFileSync(`/proc/${pane.pid}/environ`, 'utf8'))![1];
    await app.kill('main');
    const lock = join(app.home, 'chromium', 'SingletonLock');
    const holder = readlinkSync(lock).replace(/.*-/, 'former-name-');
    rmSync(lock);
    symlinkSync(holder, lock);
    await app.start({ env: { SSH_AUTH_SOCK: inPane } });
    await expectKey('second-login');
  });

  await test.step('so does a start with no agent, whose own panes are told of none', async () => {
    await app.quit();
    await app.start();
    await expectKey('second-login');
    const split = await app.pane((await app.run('pane.split', { id: pane.id })).pane);
    await app.send(split.id, 'echo "agent=${SSH_AUTH_SOCK-none}"');
    await app.waitForText(split.id, 'agent=none');
  });
});
