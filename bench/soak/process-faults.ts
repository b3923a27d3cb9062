import assert from 'node:assert/strict';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { killAll } from '../../e2e/support/processes';
import { panesOf } from '../../e2e/support/state';
import { resolvePaths } from '../../src-main/shared/paths';
import { until } from '../support';
import { assertPanesKept, assertShellAnswers, count, type Scenario } from './scenario';

/** As after a power cut: every socket's file is there, and nothing listens on any. */
export const staleSockets: Scenario = async ({ startApp, note }) => {
  const app = await startApp();
  const { tab, pane } = await app.run('tab.new', { title: 'kept' });
  const sockets = (['app', 'keeper', 'http'] as const).map(resolvePaths(app.env).socket);
  const leaveAsTheyAre = () => {};
  const turnIntoFiles = () => {
    for (const socket of sockets) {
      rmSync(socket);
      writeFileSync(socket, '');
    }
  };

  for (const corrupt of [leaveAsTheyAre, turnIntoFiles]) {
    await until('the sockets', () => sockets.every(existsSync));
    await killAll(app.processes());
    corrupt();
    const { code, stderr } = await app.cli('state');
    assert.equal(code, 2);
    assert.match(stderr, /not running.*mullion start/);
    note(stderr.trim());
    assert.equal((await app.cli('start')).code, 0);
    assert.equal((await app.tab(tab)).title, 'kept');
    await assertShellAnswers(app, pane);
  }
  return [count('Starts over stale sockets', 2)];
};

export const twoLaunches: Scenario = async ({ createApp, desktop, scaled }) => {
  const app = createApp();
  const rounds = Math.max(2, scaled(10));
  let first;
  for (let round = 0; round < rounds; round++) {
    const results = await Promise.all([app.cli('start', '--json'), app.cli('start', '--json')]);
    assert.deepEqual(
      results.map(({ code }) => code),
      [0, 0],
      results.map(({ stdout }) => stdout).join(''),
    );
    const state = await app.state();
    assert.deepEqual(
      results.map(({ json }) => json.pid),
      [state.pids.main, state.pids.main],
    );
    assert.deepEqual(results.map(({ json }) => json.started).sort(), [false, true]);
    assert.equal(panesOf(state).length, 1);
    assert.equal(desktop.screen.stacking().length, 1);
    await assertPanesKept(app, (first ??= state));
    await (round % 2 === 0 ? app.quit() : app.kill('main'));
  }
  return [count('Pairs of launches at once that gave one app', rounds)];
};

export const hungKeeper: Scenario = async ({ startApp, note }) => {
  const app = await startApp();
  const { tab, pane } = await app.run('tab.new');
  await assertShellAnswers(app, pane);
  const before = await app.state();
  const keeper = before.pids.keeper!;
  const reportedProblem = () =>
    app.until('the app to say so', ({ problems }) => problems.find((text) => /answer|respond/.test(text)));
  const assertRecovered = async () => {
    await app.until(
      'the problem to clear',
      ({ problems, pids }) => problems.length === 0 && pids.keeper === keeper,
    );
    await assertPanesKept(app, before);
    await assertShellAnswers(app, pane);
  };

  process.kill(keeper, 'SIGSTOP');
  assert.equal((await app.cli('doctor')).code, 1);
  const { code, json } = await app.cli('pane', 'read', pane, '--json');
  assert.deepEqual([code, json.error.code], [2, 'keeper-hung']);
  note(json.error.message);
  note(await reportedProblem());
  const { window } = await app.run('tab.tear-off', { id: tab });
  process.kill(keeper, 'SIGCONT');
  await assertRecovered();

  // An app that starts meanwhile must neither replace the keeper nor start its panes again.
  process.kill(keeper, 'SIGSTOP');
  assert.equal((await app.cli('quit')).code, 0);
  const started = await app.cli('start');
  assert.equal(started.code, 2);
  assert.match(started.stderr, /not answering.*Nothing is lost/);
  note(started.stderr.trim());
  process.kill(keeper, 'SIGCONT');
  await app.start();
  await assertRecovered();
  assert.equal((await app.windowOf(tab)).id, window);
  return [count('Hangs of the keeper survived', 2)];
};
