import { REPAIR_BUDGET } from '../../src-main/model/reconcile/incidents';
import { expectNoAlarm, useWindowControls, tearOffAndMerge } from '../reconcile/normal-use';
import { expectCommandsKeepFocus } from '../reconcile/focus';
import { Scene } from '../reconcile/scene';
import { expectRepairs } from '../reconcile/repairs';
import { expect, test, until } from '../support';
import { toolsFor } from '../support/x11/tools';

test.use({ windowManager: 'i3' });

// i3 opens windows on the monitor that had focus last, in whichever test that was.
test.beforeEach(({ desktop }) => void toolsFor(desktop.env.DISPLAY!)('i3-msg', 'focus output DUMMY0'));

test('i3: tiling is no fault', async ({ app, desktop }) => {
  const scene = new Scene(app, desktop, { tiles: true });
  await tearOffAndMerge(scene);
  await useWindowControls(scene);

  const { window } = await scene.openWindow();
  const id = await scene.nativeId(window);
  const commands = [
    'layout tabbed',
    'layout splitv',
    'fullscreen',
    'fullscreen',
    'move to output right',
    'floating enable',
    'floating disable',
  ];
  for (const command of commands) {
    await test.step(command, async () => {
      scene.x('i3-msg', `[id=${id}] focus; ${command}`);
      await scene.waitForReconciler();
      await scene.untilConsistent();
    });
  }

  await test.step('a move that i3 refuses says where the window is', async () => {
    const { bounds } = await app.run('window.move', { id: window, x: 50, y: 50, width: 500, height: 400 });
    expect(bounds).toEqual(desktop.screen.window(id)!.bounds);
  });

  await test.step('tiling is left to i3', async () => {
    await expect(app.run('arrange.main-stack', { keep: true })).rejects.toThrow('left to it');
    expect(await app.run('arrange.stop')).toEqual({ stopped: false });
  });

  await test.step('a window in the scratchpad is left there', async () => {
    scene.x('i3-msg', `[id=${id}] move scratchpad`);
    await scene.untilConsistent();
    await scene.waitForReconciler();
    expect(desktop.screen.window(id)!.mapped).toBe(false);
  });
  await expectNoAlarm(scene);
});

test('i3: a pinned window yields, and says so once', async ({ app, desktop }) => {
  const scene = new Scene(app, desktop, { tiles: true });
  const { windows } = await scene.untilConsistent();
  await app.run('window.pin', { id: windows[0]!.id });
  await scene.openWindow();
  await until('it to give up', async () => (await scene.drifts({ outcome: 'gave-up' })).length);
  await scene.untilConsistent();
  await scene.waitForReconciler();
  expect(await scene.drifts({ faults: true })).toMatchObject([
    { kind: 'BoundsDiverged', severity: 'error', count: REPAIR_BUDGET },
  ]);
});

test('i3: faults are repaired', async ({ app, desktop }) => {
  const scene = new Scene(app, desktop, { tiles: true });
  await expectRepairs(scene, (await app.window()).id, [
    'Unmapped',
    'OrphanDestroy',
    'PoolStale',
    'HwndWithoutBrowser',
  ]);
});

test('i3: an unplugged monitor is left to i3', async ({ app, desktop }) => {
  const scene = new Scene(app, desktop, { tiles: true });
  const { window } = await scene.openWindow();
  scene.x('i3-msg', `[id=${await scene.nativeId(window)}] move to output DUMMY1, focus`);
  await scene.untilAt(window, ({ x }) => x >= 1920);
  await scene.untilConsistent();
  desktop.monitors.unplug(1);
  await scene.untilAt(window, ({ x }) => x < 1920);
  await until('every repair to end', async () => {
    const records = await scene.drifts({ faults: true });
    return records.length > 0 && records.every(({ outcome }) => outcome !== 'pending');
  });
  await scene.waitForReconciler();
  expect(await scene.drifts({ outcome: 'gave-up' })).toEqual([]);
});

test('i3: focus stays with another program', async ({ app, desktop }) => {
  await expectCommandsKeepFocus(new Scene(app, desktop, { tiles: true }), await desktop.openOtherProgram());
});
