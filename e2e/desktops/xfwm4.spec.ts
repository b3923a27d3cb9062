import { expectNoAlarm, useWindowControls, tearOffAndMerge } from '../reconcile/normal-use';
import { expectCommandsKeepFocus } from '../reconcile/focus';
import { expectWindowsToJoinTasks } from '../reconcile/other-windows';
import { Scene } from '../reconcile/scene';
import { expectRepairs, UNDER_ANY_STACKING_MANAGER } from '../reconcile/repairs';
import { expect, test } from '../support';

test.use({ windowManager: 'xfwm4' });

test('xfwm4: normal use raises no alarm', async ({ app, desktop }) => {
  const scene = new Scene(app, desktop);
  await tearOffAndMerge(scene);
  await useWindowControls(scene);
  await expectNoAlarm(scene);
});

test('xfwm4: faults are repaired, and focus stays with another program', async ({ app, desktop }) => {
  const scene = new Scene(app, desktop);
  const { window } = await scene.openWindow({ x: 2200, y: 200, width: 800, height: 500 });
  const other = await desktop.openOtherProgram();
  await expectRepairs(scene, window, UNDER_ANY_STACKING_MANAGER);
  expect(desktop.screen.foreground()).toBe(other.id);
  await expectCommandsKeepFocus(scene, other);
});

test('xfwm4: xterm and Chromium windows belong to a task', async ({ app, desktop }) => {
  test.slow();
  await expectWindowsToJoinTasks(app, desktop);
});
