import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

import { tsImport } from 'tsx/esm/api';
import { CHECKOUT } from './support/instance';
import { Scene } from './reconcile/scene';
import { type App, contains, expect, type Rect, test } from './support';

test.skip(process.platform !== 'linux', 'Only the dummy X server has monitors that a test can unplug.');

const { appInvocation } = await tsImport('../src-main/runtime/launch.ts', import.meta.url);

const LEFT = { x: 0, y: 0, width: 1920, height: 1080 };
const WIDE = { x: 1920, y: 0, width: 2560, height: 1440 };
const PORTRAIT = { x: 4480, y: 0, width: 1080, height: 1920 };
const DOCKED = [LEFT, WIDE, PORTRAIT];
const ON_LEFT = { x: 100, y: 120, width: 800, height: 500 };
const ON_WIDE = { x: 3300, y: 800, width: 1000, height: 600 };
const ON_PORTRAIT = { x: 4520, y: 100, width: 1000, height: 1700 };

const inside = (monitor: Rect) => (bounds: Rect) => contains(monitor, bounds);
const shifted = (bounds: Rect, dx: number) => ({ ...bounds, x: bounds.x + dx });

async function threeWindows(scene: Scene) {
  const left = (await scene.app.window()).id;
  await scene.app.run('window.move', { id: left, ...ON_LEFT });
  const wide = (await scene.openWindow(ON_WIDE)).window;
  const tall = (await scene.openWindow(ON_PORTRAIT)).window;
  return { left, wide, tall };
}

/** Runs SQL on the saved session, on Electron's Node, since the tests' own may be too old for SQLite. */
async function editSavedSession(app: App, sql: string) {
  const script = `new (require('better-sqlite3'))(process.argv[1]).exec(process.argv[2])`;
  execFileSync((await appInvocation(CHECKOUT)).file, ['-e', script, join(app.home, 'layout.db'), sql], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });
}

test('windows keep a position for each set of monitors', async ({ stoppedApp: app, desktop }) => {
  const { monitors, outside } = desktop;
  monitors.arrange(DOCKED);
  await app.start();
  const scene = new Scene(app, desktop);
  const { left, wide, tall } = await threeWindows(scene);
  const dock = async () => {
    monitors.arrange(DOCKED);
    await scene.untilAt(left, ON_LEFT);
    await scene.untilAt(wide, ON_WIDE);
    await scene.untilAt(tall, ON_PORTRAIT);
    await scene.untilConsistent();
  };

  await test.step('unplugged, every window is wholly on the monitor that is left', async () => {
    monitors.arrange([LEFT]);
    for (const window of [wide, tall]) await scene.untilAt(window, inside(LEFT));
    await scene.untilAt(left, ON_LEFT);
    await scene.untilConsistent();
  });

  await test.step('replugged, each returns exactly, at its old size', dock);

  await test.step('a place chosen while undocked is kept for the next undocking', async () => {
    monitors.arrange([LEFT]);
    await scene.untilAt(wide, inside(LEFT));
    const chosen = { x: 700, y: 300, width: 640, height: 480 };
    await app.until('one monitor', (state) => state.monitors.length === 1);
    await app.run('window.move', { id: wide, ...chosen });
    await dock();
    monitors.arrange([LEFT]);
    await scene.untilAt(wide, chosen);
  });

  await test.step('a burst of changes, as on waking, leaves each in its place', async () => {
    for (const layout of [DOCKED, [null, { ...WIDE, x: 0 }], [LEFT, WIDE], [LEFT], DOCKED, [LEFT]]) {
      monitors.arrange(layout);
    }
    await dock();
    await scene.waitForReconciler();
    await dock();
  });

  await test.step('a window that hangs off the left edge stays there, and no repair gave up', async () => {
    outside.move(await scene.nativeId(left), { x: -300, y: 200 });
    await app.run('window.move', { id: left, x: -300, y: 200 });
    await scene.waitForReconciler();
    await scene.untilAt(left, { ...ON_LEFT, x: -300, y: 200 });
    expect(await scene.drifts({ outcome: 'gave-up' })).toEqual([]);
  });
});

test('windows that filled their monitors can all be seen after an unplug, and fill them again', async ({
  stoppedApp: app,
  desktop,
}) => {
  desktop.monitors.arrange(DOCKED);
  await app.start();
  const scene = new Scene(app, desktop);
  const { left, wide, tall } = await threeWindows(scene);
  for (const id of [left, wide]) await app.run('window.maximise', { id });
  scene.x('wmctrl', '-i', '-r', await scene.nativeId(tall), '-b', 'add,fullscreen');
  const untilFilled = async () => {
    await scene.untilAt(left, LEFT);
    await scene.untilAt(wide, WIDE);
    await scene.untilAt(tall, PORTRAIT);
    await scene.waitForReconciler();
  };
  await untilFilled();

  desktop.monitors.arrange([LEFT]);
  const isSmaller = (bounds: Rect) => contains(LEFT, bounds) && bounds.width < 1200;
  for (const window of [wide, tall]) await scene.untilAt(window, isSmaller);
  await scene.untilAt(left, LEFT);
  await expect.poll(() => desktop.screen.stacking().at(-1)).toBe(await scene.nativeId(left));
  await scene.waitForReconciler();

  desktop.monitors.arrange(DOCKED);
  await untilFilled();
});

test('a restart finds each window its monitor, and leaves focus alone', async ({
  stoppedApp: app,
  desktop,
}) => {
  desktop.monitors.arrange(DOCKED);
  await app.start();
  const scene = new Scene(app, desktop);
  const { left, wide, tall } = await threeWindows(scene);
  await app.quit();

  // Where Windows parks a minimised window.
  const parked = ['$.bounds', '$.placements[0].rect'].map((at) => `'${at}.x', -32000, '${at}.y', -32000`);
  await editSavedSession(
    app,
    `UPDATE layout SET body = json_set(body, ${parked}) WHERE list = 'windows' AND body ->> 'id' = '${left}'`,
  );
  const newLeft = shifted(LEFT, 3640);
  desktop.monitors.arrange([newLeft, shifted(WIDE, 1080 - WIDE.x), shifted(PORTRAIT, -PORTRAIT.x)]);
  const other = await desktop.openOtherProgram();
  await app.start({ focus: false });

  await scene.untilAt(wide, shifted(ON_WIDE, 1080 - WIDE.x));
  await scene.untilAt(tall, shifted(ON_PORTRAIT, -PORTRAIT.x));
  await scene.untilAt(left, (bounds) => desktop.monitors.list().some((monitor) => contains(monitor, bounds)));
  await scene.untilPoolIsFull();
  await scene.waitForReconciler();
  expect(desktop.screen.foreground()).toBe(other.id);
  expect(await scene.alarms()).toEqual([]);
});
