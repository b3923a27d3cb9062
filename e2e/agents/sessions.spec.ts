import { renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '../../test/projects/repository';
import { isAlive, until } from '../support';
import { expect, test } from './fixture';
import { AGENTS } from './rig';

for (const agent of AGENTS) {
  // OpenCode's own "latest" crosses worktrees. The others' mixes up tasks in one folder.
  const worktree = agent === 'opencode';

  test(`${agent}: after a reboot, the older of two tasks resumes its own conversation`, async ({ rig }) => {
    const older = await rig.start(agent, 'Older', { worktree });
    const newer = await rig.start(agent, 'Newer', { worktree });
    const [own, others] = [await rig.turn(older), await rig.turn(newer)];
    await rig.reboot();
    await rig.rowWith(older, { state: 'paused' });

    expect(await rig.app.run('task.restart', { id: 'Older' })).toEqual({
      panes: [older.pane],
      resumed: true,
    });
    await rig.acceptDialogs(older);
    const next = await rig.turn(older, { write: 'resumed.txt', content: 'here' });
    expect(next.history).toContain(own.prompt);
    expect(next.history).not.toContain(others.prompt);
    expect(own.starts).toBe(1);
    expect(await rig.row(older)).toMatchObject({ changed: ['resumed.txt'], holds: ['resumed.txt'] });
  });

  test(`${agent}: one that a logout ends before the app is paused, and gets no prompt twice`, async ({
    rig,
  }) => {
    const { app } = rig;
    const task = await rig.start(agent, 'Work');
    const own = await rig.turn(task);
    const [{ pid }, { pids }] = [await app.pane(task.pane), await app.state()];
    process.kill(-pid!, 'SIGTERM');
    await app.run('task.wait', { id: 'Work', until: 'exited', timeout: 30 });
    for (const each of [pids.main, pids.keeper!]) process.kill(each, 'SIGTERM');
    await until('the logout to end', () => !isAlive(pids.main) && !isAlive(pids.keeper!));
    await app.start();
    await rig.rowWith(task, { state: 'paused' });

    expect(await app.run('pane.resume-all')).toEqual({ resumed: [task.pane], paused: [] });
    await rig.acceptDialogs(task);
    expect((await rig.turn(task)).history).toContain(own.prompt);
    expect(own.starts).toBe(1);
  });

  test(`${agent}: one that was never prompted starts, and one whose conversation is lost says so`, async ({
    rig,
  }) => {
    const { app } = rig;
    const task = await rig.start(agent, 'Work');
    await rig.reboot();
    await app.run('task.restart', { id: 'Work' });
    await rig.acceptDialogs(task);
    await rig.turn(task);

    await rig.reboot();
    const store = {
      claude: '.claude/projects',
      codex: '.codex/sessions',
      gemini: '.gemini/tmp',
      opencode: '.local/share/opencode',
    }[agent];
    renameSync(join(app.userHome, store), join(app.userHome, 'lost'));
    await app.run('task.restart', { id: 'Work' });
    await rig.rowWith(task, { reason: 'failed', lastLine: /did not resume its conversation/ });
  });
}

test('a trusted project is not asked about again, by agents that accept a trust setting', async ({ rig }) => {
  await rig.app.run('project.trust', { project: rig.shop });
  const script = rig.script({ say: 'No dialog' });
  await rig.rowWith(await rig.launch('gemini', 'Gemini', { prompt: script.prompt }), {
    lastLine: 'No dialog',
  });
  expect(script.starts).toBe(1);
  await rig.rowWith(await rig.launch('codex', 'Codex'), { lastLine: /^Trust these hooks/ });
});

test('gemini: a folder that the operator does not trust gets its first prompt once, and is marked unwired', async ({
  rig,
}) => {
  const script = rig.script({ say: 'Untrusted' });
  const task = await rig.launch('gemini', 'Work', { prompt: script.prompt });
  await rig.app.waitForText(task.pane, "3. Don't trust");
  await rig.press(task, '3');
  await rig.rowWith(task, { reason: 'done' });
  expect(script.starts).toBe(1);
  expect((await rig.app.run('pane.inspect', { id: task.pane })).agent.wired).toBe(false);
});

test('agents that only .bashrc puts on the PATH are offered, start, and are named by doctor', async ({
  stoppedRig: rig,
}) => {
  const { app } = rig;
  symlinkSync(process.env.MULLION_TEST_AGENTS!, join(app.userHome, 'nvm'));
  write(app.userHome, { '.bashrc': 'case $- in *i*) PATH=$HOME/nvm:$PATH ;; esac\n' });
  app.env.PATH = '/usr/bin:/bin';
  await app.start();

  const { presets } = await app.run('preset.list', { project: rig.shop });
  expect(presets.map(({ id }) => id)).toEqual(expect.arrayContaining([...AGENTS]));
  const { results } = await rig.turn(await rig.start('gemini', 'Work'), { run: 'command -v node' });
  expect(results[0]).toContain('/nvm/node');

  const { checks } = (await app.cli('doctor', '--json')).json;
  for (const name of AGENTS) {
    expect(checks).toContainEqual({
      name,
      status: 'ok',
      detail: expect.stringMatching(/^[\d.]+\. Presets get: .*edit gate/),
    });
  }
});

test('a custom preset that runs an agent non-interactively still works', async ({ stoppedRig: rig }) => {
  const script = rig.script({ say: 'Printed once' });
  const commands = { claude: ['-p'], codex: ['exec'], gemini: ['--skip-trust', '-p'], opencode: ['run'] };
  const presets = AGENTS.map((agent) => ({
    name: `Once ${agent}`,
    command: [agent, ...commands[agent], script.prompt],
  }));
  write(rig.app.home, { 'settings.json': JSON.stringify({ welcome: false, presets }) });
  await rig.app.start();
  for (const { name } of presets) {
    const task = await rig.launch(name, name);
    await rig.app.run('task.wait', { id: name, until: 'exited', timeout: 40 });
    expect(await rig.app.read(task.pane)).toContain('Printed once');
  }
});
