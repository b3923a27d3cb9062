import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isLingering } from '../../src-main/shared/scopes';
import { type App, expect, isAlive, panesOf, test as base, until } from '../support';
import { orElse, processTree } from '../support/processes';
import { canStartUserManager, startUserManager } from './user-manager';

const test = base.extend<{ manager: Awaited<ReturnType<typeof startUserManager>> }>({
  manager: async ({ stoppedApp: _ }, use) => {
    const manager = await startUserManager();
    await use(manager);
    await manager.stop();
  },
});

test.skip(!canStartUserManager, 'It needs root and cgroup v2.');

const groupOf = (pid: number) => /^0::(.*)/m.exec(readFileSync(`/proc/${pid}/cgroup`, 'utf8'))![1]!;
const unitOf = (pid: number) => basename(groupOf(pid));
const scopesCheck = async (app: App) =>
  (await app.cli('doctor', '--json')).json.checks.find(({ name }) => name === 'scopes');

/** Its program starts a child at once, and answers a line with its own pid, which shows that it is not paused. */
async function startPane(app: App) {
  const command = ['sh', '-c', 'sleep 600 & read line; echo "pid=$$."; exec sleep 600'];
  const { tab } = await app.run('tab.new', { command });
  const pane = await app.pane((await app.tab(tab)).panes[0]!.id);
  await app.send(pane.id, 'go');
  await app.waitForText(pane.id, `pid=${pane.pid}.`);
  return { id: pane.id, pid: pane.pid! };
}

/** Starts the app from a process of its own, so that it is in `place` before it starts anything. */
async function startIn(app: App, env: object, place: (pid: number) => unknown) {
  const pid = await app.launch({ env: { ...env } });
  process.kill(pid, 'SIGSTOP');
  await place(pid);
  process.kill(pid, 'SIGCONT');
  await app.waitForText((await app.pane()).id);
  return (await app.state()).pids;
}

test('the keeper, the server and each pane have a scope: a logout ends none, and a kill ends one', async ({
  stoppedApp: app,
  manager,
}) => {
  manager.run('systemctl', 'start', 'graphical-session.target');
  const { main, keeper } = await startIn(app, manager.env, async (pid) => {
    // As GNOME starts an app.
    const call = `call org.freedesktop.systemd1 /org/freedesktop/systemd1 org.freedesktop.systemd1.Manager
      StartTransientUnit ssa(sv)a(sa(sv)) app-test.scope fail 2 PIDs au 1 ${pid} PartOf as 1 graphical-session.target 0`;
    manager.run('busctl', ...call.split(/\s+/));
    await until("the app's scope", () => unitOf(pid) === 'app-test.scope');
  });
  const [victim, other] = [await startPane(app), await startPane(app)];
  const server = await until('the server to have its scope', () =>
    app.processes().find((pid) => orElse(() => unitOf(pid), '').startsWith('mullion-server-')),
  );
  expect(unitOf(keeper!)).toMatch(/^mullion-keeper-/);
  for (const { pid } of [victim, other]) {
    await expect.poll(() => unitOf(pid)).toMatch(`mullion-pane-${pid}-`);
    expect(processTree(pid).map(unitOf)).toEqual([unitOf(pid), unitOf(pid)]);
  }
  expect(manager.run('systemctl', 'show', '-P', 'OOMPolicy', unitOf(victim.pid))).toMatch(/^(continue)?$/);
  expect(await scopesCheck(app)).toMatchObject({ status: 'ok', detail: expect.stringContaining('3 of 3') });

  // What systemd-oomd does.
  const scope = unitOf(victim.pid);
  manager.run('systemctl', 'kill', '--signal=KILL', scope);
  await app.until(
    'the one exit',
    (state) => panesOf(state).find(({ id }) => id === victim.id)?.exitCode === 137,
  );
  await expect.poll(() => manager.run('systemctl', 'list-units', '--all', '--plain')).not.toContain(scope);

  manager.run('systemctl', 'stop', 'graphical-session.target');
  await until('the app to end', () => !isAlive(main));
  expect([keeper!, server, other.pid].map(isAlive)).toEqual([true, true, true]);
  await app.start({ env: manager.env });
  expect((await app.pane(other.id)).pid).toBe(other.pid);

  // At shutdown every scope stops, and an interactive shell must not hold that up.
  const left = [keeper!, (await app.pane()).pid!, other.pid];
  await app.quit();
  manager.run('systemctl', 'stop', '--no-block', ...left.map(unitOf));
  await until('every scope to stop', () => !left.some(isAlive));
});

test('a manager that hangs, refuses or is gone stops no pane, and doctor says so', async ({
  stoppedApp: app,
  manager,
}) => {
  await app.start({ env: manager.env });
  await expect
    .poll(() => scopesCheck(app))
    .toMatchObject({ status: 'ok', detail: expect.stringContaining('1 of 1') });
  process.kill(manager.pid, 'SIGSTOP');
  const waiting = [await startPane(app), await startPane(app)];
  expect(await scopesCheck(app)).toMatchObject({
    status: 'limited',
    detail: expect.stringContaining('1 of 3'),
  });
  process.kill(manager.pid, 'SIGCONT');
  const recovered = await startPane(app);
  await expect.poll(() => unitOf(recovered.pid)).toMatch(/^mullion-pane-/);

  mkdirSync(join(manager.units, 'mullion-pane-.scope.d'));
  writeFileSync(
    join(manager.units, 'mullion-pane-.scope.d/refuse.conf'),
    '[Unit]\nRequires=missing.service\n',
  );
  manager.run('systemctl', 'daemon-reload');
  expect(unitOf((await startPane(app)).pid)).toMatch(/^mullion-keeper-/);

  process.kill(manager.pid, 'SIGKILL');
  expect(unitOf((await startPane(app)).pid)).toMatch(/^mullion-keeper-/);
  expect(waiting.map(({ pid }) => isAlive(pid))).toEqual([true, true]);
});

test('a keeper in a login session stays there, which keeps the manager running after a logout', async ({
  stoppedApp: app,
  manager,
}) => {
  test.skip(isLingering(), 'For a user who lingers, it leaves the session.');
  const session = join(manager.cgroup, 'session-7.scope');
  mkdirSync(session);
  const { keeper } = await startIn(app, manager.env, (pid) =>
    writeFileSync(join(session, 'cgroup.procs'), `${pid}`),
  );
  const { pid } = await startPane(app);
  await expect.poll(() => unitOf(pid)).toMatch(/^mullion-pane-/);
  expect(unitOf(keeper!)).toBe('session-7.scope');
});
