// Random logouts, deaths of the keeper and removed sockets. After each, what `state` and `doctor` say must be true.
import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { App } from '../../e2e/support/app';
import { ALL_LOGOUTS, logOut } from '../../e2e/support/logout';
import { isAlive, orElse } from '../../e2e/support/processes';
import { panesOf } from '../../e2e/support/state';
import { resolvePaths } from '../../src-main/shared/paths';
import { until } from '../support';
import {
  assertDatabasesIntact,
  assertPanesKept,
  assertShellAnswers,
  count,
  inRound,
  type Scenario,
} from './scenario';

const ROUNDS = 60;
const EXIT_CODES = ['0', '1'];
/** It traps the signals, as agents do. */
const AGENT = `#!/bin/sh
trap "exit $1" TERM HUP
echo "$2" >> ~/starts-$1
while :; do sleep 600 & wait; done
`;

const processesRunning = (app: App, file: string): number[] =>
  app
    .processes()
    .filter(
      (pid) => isAlive(pid) && orElse(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'), '').includes(file),
    );

/** Compares `state` and `doctor` with the processes that really run. */
async function assertTruthful(app: App, agent: string, { isHealthy }: { isHealthy: boolean }): Promise<void> {
  const state = await app.until(
    'every pane to settle',
    (now) => now.pids.keeper && panesOf(now).every(({ status }) => status !== 'starting') && now,
  );
  for (const { id, pid, status } of panesOf(state))
    assert.equal(status === 'running', pid !== null && isAlive(pid), `Pane ${id} is said to be ${status}.`);
  const agents = panesOf(state).flatMap(({ pid, command }) => (command && pid) || []);
  await until(
    'the agents that run to be those in the state',
    () => processesRunning(app, agent).sort().join() === agents.sort().join(),
  );
  assert.deepEqual(processesRunning(app, 'keeper.cjs'), [state.pids.keeper]);
  const { code, stdout } = await app.cli('doctor');
  assert.deepEqual([state.problems.length === 0, code], [isHealthy, isHealthy ? 0 : 1], stdout);
}

export const losses: Scenario = async ({ createApp, random, scaled, note }) => {
  const app = createApp();
  const agent = join(app.userHome, 'agent.sh');
  writeFileSync(agent, AGENT, { mode: 0o755 });
  const presets = EXIT_CODES.map((code) => ({
    name: `Exits ${code}`,
    command: [agent, code, 'prompted'],
    resume: [agent, code, 'resumed'],
  }));
  writeFileSync(join(app.home, 'settings.json'), JSON.stringify({ welcome: false, presets }));
  await app.start();
  const shell = (await app.pane()).id;
  const agents: string[] = [];
  for (const { name } of presets) agents.push((await app.run('task.new', { name, preset: name })).pane);
  const socket = resolvePaths(app.env).socket('keeper');

  let starts = 'prompted\n';
  const assertStarts = () =>
    until('each agent to have had its first prompt once', () =>
      EXIT_CODES.every((code) => readFileSync(join(app.userHome, `starts-${code}`), 'utf8') === starts),
    );
  async function resumeAfterLoss(isHealthy: boolean): Promise<void> {
    await app.until('the agents to be paused', (state) =>
      panesOf(state).every(({ id, status }) => status === (id === shell ? 'running' : 'waiting')),
    );
    await assertTruthful(app, agent, { isHealthy });
    assert.deepEqual((await app.run('pane.resume-all')).resumed, agents);
    starts += 'resumed\n';
  }

  const faults = {
    async logout() {
      const logout = random.pick(ALL_LOGOUTS);
      await inRound(logout.join(' '), async () => {
        await logOut(app, logout);
        await app.start();
        await resumeAfterLoss(true);
      });
    },
    async "keeper's death"() {
      await app.kill('keeper');
      await resumeAfterLoss(false);
    },
    async 'removed socket'() {
      const [before, isClosed] = [await app.state(), random.chance(0.5)];
      if (isClosed) await app.quit();
      rmSync(random.pick([socket, dirname(socket)]), { recursive: true });
      if (isClosed) await app.start();
      await assertPanesKept(app, before);
    },
  };

  await assertStarts();
  const names = Object.keys(faults) as (keyof typeof faults)[];
  const rounds = Array.from({ length: scaled(ROUNDS) }, () => random.pick([...names, 'logout' as const]));
  for (const [index, name] of rounds.entries()) {
    await inRound(`Fault ${index + 1}, a ${name},`, async () => {
      await faults[name]();
      await assertStarts();
      await assertTruthful(app, agent, { isHealthy: true });
      await assertShellAnswers(app, shell);
      assertDatabasesIntact(app);
    });
    if ((index + 1) % 20 === 0) note(`${index + 1} faults`);
  }
  return [
    count('Faults after which state and doctor were true', rounds.length),
    ...names.map((name) => count(`  ${name}`, rounds.filter((each) => each === name).length)),
  ];
};
