import { join } from 'node:path';
import { Scene } from './reconcile/scene';
import { expect, test } from './support';
import { CHECKOUT } from './support/instance';
import { ELECTRON_PADS, PADDING, padded } from './support/x11/padding';

test.skip(process.platform !== 'linux', 'Only X11 has this padding.');

const PLACE = { x: 200, y: 150, width: 900, height: 600 };
const ADD_PADDING = {
  NODE_OPTIONS: `--require ${JSON.stringify(join(CHECKOUT, 'e2e/support/x11/add-padding.cjs'))}`,
  PADDING: JSON.stringify(PADDING),
};

test.use({ appOptions: { env: ELECTRON_PADS ? {} : ADD_PADDING } });

test('a window that Electron pads keeps its bounds through moves, pinning and restarts', async ({
  app,
  desktop,
}) => {
  const scene = new Scene(app, desktop);
  const { id } = await app.window();
  const expectAt = async (place: typeof PLACE) => {
    // The desktop already allows for real padding.
    await scene.untilAt(id, ELECTRON_PADS ? place : padded(place));
    await scene.waitForReconciler();
    expect((await app.window(id)).bounds).toEqual(place);
    expect(await scene.alarms()).toEqual([]);
  };
  await app.run('window.move', { id, ...PLACE });
  await expectAt(PLACE);

  await test.step("the operator's move is adopted, less the padding", async () => {
    const moved = { ...PLACE, x: 300 };
    desktop.outside.move(await scene.nativeId(id), ELECTRON_PADS ? moved : padded(moved));
    await expectAt(moved);
    await app.run('window.move', { id, ...PLACE });
  });

  await app.run('window.pin', { id });
  await expectAt(PLACE);
  await app.quit();
  await app.start();
  await expectAt(PLACE);

  await test.step('a maximised window has no padding to take off', async () => {
    await app.run('window.unpin', { id });
    const nativeId = await scene.nativeId(id);
    desktop.outside.maximise(nativeId);
    await expect.poll(() => desktop.screen.window(nativeId)!.maximised).toBe(true);
    const [monitor] = desktop.monitors.list();
    await scene.untilAt(id, monitor);
    await expect.poll(async () => (await app.window(id)).bounds).toEqual(monitor);
  });
});
