// A logout signals the panes, the app and the keeper in any order. MULLION_ALL_LOGOUTS=1 tries every combination.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '../test/projects/repository';
import { expect, panesOf, test } from './support';
import { ALL_LOGOUTS, logOut, type Logout } from './support/logout';

test.skip(process.platform === 'win32', 'These send POSIX signals.');

const USUAL: Logout[] = [
  [['panes', 'app'], 'SIGHUP', 2000],
  [['panes', 'keeper', 'app'], 'SIGTERM', 20],
  [['app', 'panes'], 'SIGHUP', 20],
];
const LOGOUTS = process.env.MULLION_ALL_LOGOUTS ? ALL_LOGOUTS : USUAL;

/** It traps the signals as agents do, and leaves the folder that it started in. */
const AGENT = `#!/bin/sh
trap "exit $1" TERM HUP
echo "$2 in \${PWD##*/}" >> ~/starts-$1
cd web || exit 9
echo listening
while :; do sleep 600 & wait; done
`;

test('after a logout in any order, programs are paused and resume where they first started', async ({
  stoppedApp: app,
}) => {
  test.setTimeout(60_000 + LOGOUTS.length * 20_000);
  const project = join(app.userHome, 'shop');
  mkdirSync(join(project, 'web'), { recursive: true });
  write(app.userHome, { agent: AGENT }, 0o755);
  appendFileSync(join(app.userHome, '.bashrc'), `trap 'exit 0' HUP\necho "shell $$ started"\n`);
  const agent = join(app.userHome, 'agent');
  const presets = ['0', '1'].map((code) => ({
    name: `Exits ${code}`,
    command: [agent, code, 'prompted'],
    resume: [agent, code, 'resumed'],
  }));
  writeFileSync(join(app.home, 'settings.json'), JSON.stringify({ welcome: false, presets }));
  await app.start();
  const shell = await app.pane();
  await app.waitForText(shell.id);
  const agents: string[] = [];
  for (const { name } of presets)
    agents.push((await app.run('task.new', { name, project, preset: name })).pane);
  const ended = (await app.run('tab.new', { command: ['sh', '-c', 'exit 3'] })).pane;
  const paneIn = async (id: string) => panesOf(await app.state()).find((pane) => pane.id === id);
  await expect.poll(() => paneIn(ended)).toMatchObject({ exitCode: 3 });
  // Quitting confirms that exit, as five more seconds would.
  await app.quit();
  await app.start();

  let starts = 'prompted in shop\n';
  const expectRunning = async () => {
    for (const [code, id] of agents.entries()) {
      await expect.poll(() => readFileSync(join(app.userHome, `starts-${code}`), 'utf8')).toBe(starts);
      await expect.poll(() => paneIn(id)).toMatchObject({ status: 'running', cwd: join(project, 'web') });
    }
  };
  await expectRunning();

  for (const logout of LOGOUTS) {
    await test.step(logout.join(' '), async () => {
      await logOut(app, logout);
      await app.start();
      for (const id of agents) {
        await expect
          .poll(() => paneIn(id))
          .toMatchObject({ status: 'waiting', exitCode: null, attention: false });
      }
      expect(await paneIn(ended)).toMatchObject({ status: 'exited', exitCode: 3 });
      await app.pane(shell.id);
      expect((await app.state()).problems).toEqual([]);
      // A keeper that is killed loses the last second of text.
      if (logout[1] !== 'SIGKILL') {
        await app.waitForText(shell.id, `shell ${shell.pid} started`);
        for (const id of agents) await app.waitForText(id, /listening\n(.*\n)?── Ended\. [^\n]+ ──$/);
      }

      expect((await app.cli('pane', 'resume-all', '--json')).json).toEqual({ resumed: agents, paused: [] });
      starts += 'resumed in shop\n';
      await expectRunning();
    });
  }

  await test.step('a restart, a saved layout and a reopened tab use the first folder too', async () => {
    await app.run('task.restart', { id: 'Exits 0', fresh: true });
    await expect.poll(() => paneIn(agents[0])).toMatchObject({ cwd: join(project, 'web') });
    const { file } = await app.run('layout.save', { name: 'saved' });
    expect(readFileSync(file, 'utf8')).toMatch(/shop"/);
    expect(readFileSync(file, 'utf8')).not.toMatch(/web"/);
    await app.run('pane.close', { id: agents[0] });
    await app.run('tab.reopen', {});
    await app.run('pane.resume-all', {});
    await expect
      .poll(() => readFileSync(join(app.userHome, 'starts-0'), 'utf8'))
      .toBe(`${starts}prompted in shop\nresumed in shop\n`);
  });
});
