import type { ChildProcess } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sameRect } from '../../src-main/model/geometry';
import { expectNoAlarm, useWindowControls, tearOffAndMerge } from '../reconcile/normal-use';
import { Scene } from '../reconcile/scene';
import { expectRepairs, UNDER_ANY_STACKING_MANAGER } from '../reconcile/repairs';
import { expect, test as base, until } from '../support';
import { endChild } from '../support/processes';
import { spawnTied } from '../support/x11/tools';

/** `setScale` goes through a settings daemon, as a desktop's own control panel does. */
const test = base.extend<{ setScale(scale: number): Promise<void>; startAt(scale: number): Promise<Scene> }>({
  setScale: async ({ stoppedApp, desktop }, use) => {
    const file = join(stoppedApp.userHome, 'xsettings');
    let daemon: ChildProcess | undefined;
    await use(async (scale) => {
      writeFileSync(file, `Xft/DPI ${96 * 1024 * scale}\n`);
      if (daemon) return void daemon.kill('SIGHUP');
      const env = { PATH: process.env.PATH, ...desktop.env };
      daemon = spawnTied(['xsettingsd', '--config', file], { env, stdio: ['ignore', 'ignore', 'pipe'] });
      let stderr = '';
      daemon.stderr!.on('data', (text) => (stderr += text));
      await until('xsettingsd to start', () => stderr.includes('Took ownership'));
    });
    if (daemon) await endChild(daemon);
  },
  startAt: ({ stoppedApp: app, desktop, setScale }, use) =>
    use(async (scale) => {
      await setScale(scale);
      const { monitors } = await app.start();
      expect(monitors.map((monitor) => monitor.scale)).toEqual([scale, scale]);
      return new Scene(app, desktop, { scale });
    }),
});

for (const scale of [1.25, 2]) {
  test(`scale ${scale}: normal use raises no alarm`, async ({ stoppedApp: app, startAt }) => {
    const scene = await startAt(scale);
    await app.run('window.move', { id: (await app.window()).id, x: 20, y: 20, width: 640, height: 300 });
    await tearOffAndMerge(scene, { x: 2300, y: 300 });
    await useWindowControls(scene);
    await expectNoAlarm(scene);
  });

  test(`scale ${scale}: faults are repaired`, async ({ startAt }) => {
    const scene = await startAt(scale);
    const { window } = await scene.openWindow({ x: 2200 / scale, y: 101, width: 641, height: 303 });
    await expectRepairs(scene, window, UNDER_ANY_STACKING_MANAGER);
  });
}

test('scale 1.25: a window neither grows nor creeps in 20 restarts', async ({ stoppedApp: app, startAt }) => {
  const scene = await startAt(1.25);
  const { id } = await app.window();
  // None of these is a whole number of pixels.
  await app.run('window.move', { id, x: 101, y: 103, width: 803, height: 501 });
  const { bounds } = (await scene.observed(id))!;
  for (let restart = 0; restart < 20; restart++) {
    await app.quit();
    await app.start();
    await scene.untilAt(id, bounds);
  }
  await expectNoAlarm(scene);
});

test('a change of scale while it runs is followed, and undone exactly', async ({
  stoppedApp: app,
  desktop,
  startAt,
  setScale,
}) => {
  const scene = await startAt(1);
  const { id } = await app.window();
  const { id: pane } = await app.pane();
  const place = { x: 100, y: 100, width: 1200, height: 700 };
  await app.run('window.move', { id, ...place });
  let asked = 0;
  const columns = async () => {
    await app.send(pane, `echo ${++asked}=$COLUMNS`);
    const answer = new RegExp(`^${asked}=(\\d+)`, 'm');
    return Number(answer.exec(await app.waitForText(pane, answer))![1]);
  };
  // A column is about 8 DIPs wide, and at scale 2 the monitor has only 960.
  await expect.poll(columns).toBeGreaterThan(140);

  await setScale(2);
  await app.until('the new scale', ({ monitors }) => monitors.every(({ scale }) => scale === 2));
  await scene.untilAt(id, (bounds) => sameRect(bounds, desktop.monitors.list()[0]!, 1));
  await expect.poll(columns).toBeLessThan(125);

  await setScale(1);
  await scene.untilAt(id, place);
  expect(await scene.drifts({ outcome: 'gave-up' })).toEqual([]);
});
