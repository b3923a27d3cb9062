import { expect, test } from '@playwright/test';
import { contains, offset } from '../support/geometry';
import { until } from '../support/wait';
import type { Scene } from './scene';

/** Tears a tab off with the real pointer, types into it, and merges it back. */
export async function tearOffAndMerge(scene: Scene, dropPoint = { x: 1200, y: 600 }): Promise<void> {
  const { app, desktop } = scene;
  const source = await app.window();
  const { tab, pane } = await app.run('tab.new', { window: source.id });
  const { pid } = await app.pane(pane);
  await scene.activate(source.id);
  await scene.untilPoolIsFull();
  await scene.untilConsistent();

  await test.step('a tab tears off under the pointer, and takes the keys', async () => {
    await desktop.input.drag(await scene.handleOf(tab), dropPoint, { hold: true });
    await app.until('a second window', ({ windows }) => windows.length === 2);
    const torn = await app.windowOf(tab);
    await scene.untilAt(torn.id, (bounds) => scene.tiles || contains(bounds, dropPoint));
    await desktop.input.release();
    await app.until('it to have focus', ({ focus }) => focus.window === torn.id);
    await scene.untilConsistent();
    await desktop.input.type('echo torn-$$\n');
    await app.waitForText(pane, `torn-${pid}`);
  });

  await test.step('it merges back', async () => {
    const strip = offset(await scene.handleOf(source.activeTab), 30, 0);
    await desktop.input.drag(await scene.handleOf(tab), strip, { hold: true });
    // XWayland misplaces a pointer whose window leaps in mid-report, so keep moving until the target is stable.
    let [reports, steady] = [0, 0];
    await until(
      'a place to merge',
      async () => {
        await desktop.input.move(offset(strip, reports++ % 8, 0));
        steady = (await app.state()).drag?.target?.window === source.id ? steady + 1 : 0;
        return steady >= 10;
      },
      { intervalMs: scene.desktop.env.WAYLAND_DISPLAY ? 100 : 0 },
    );
    await desktop.input.release();
    await until('one window on the taskbar', () => desktop.screen.taskbar().length === 1);
    expect((await app.windowOf(tab)).id).toBe(source.id);
    expect((await app.pane(pane)).pid).toBe(pid);
    await scene.untilConsistent();
  });
}

/** What an operator does with the window manager's own controls. */
export async function useWindowControls(scene: Scene): Promise<void> {
  const { app } = scene;
  const { outside, screen } = scene.desktop;
  const { id: window } = await app.window();
  const id = await scene.nativeId(window);
  const untilHidden = async () => {
    // A compositor keeps such a window mapped, for its previews.
    const isShown = () =>
      screen.window(id)!.mapped && scene.x('xprop', '-id', id, 'WM_STATE').includes('Normal');
    await until('it to be out of sight', () => !isShown());
    await scene.waitForReconciler();
    expect(isShown()).toBe(false);
  };

  await test.step('a manual move is adopted', async () => {
    if (scene.tiles) return;
    outside.move(id, { x: 60, y: 80 });
    await scene.untilAt(window, ({ x, y }) => x === 60 && y === 80);
    await scene.untilConsistent();
  });

  await test.step('maximising and restoring return it to where it was', async () => {
    if (scene.tiles) return;
    const { bounds } = screen.window(id)!;
    outside.maximise(id);
    await app.until('it to be maximised', ({ windows }) => windows[0]!.maximised);
    await scene.untilConsistent();
    await app.run('window.maximise', { id: window });
    await scene.untilAt(window, bounds);
  });

  await test.step('a minimised window is left so', async () => {
    if (scene.tiles) return;
    outside.minimise(id);
    await untilHidden();
    await scene.activate(window);
  });

  await test.step('so is one on another virtual desktop', async () => {
    scene.showDesktop('empty');
    await untilHidden();
    scene.showDesktop('first');
    await scene.untilConsistent();
  });
}

export async function expectNoAlarm(scene: Scene): Promise<void> {
  await scene.waitForReconciler();
  expect(await scene.alarms()).toEqual([]);
  expect(scene.log().filter((line) => /"severity":"(warn|error)"/.test(line))).toEqual([]);
}
