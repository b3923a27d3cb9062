import { STRIP_HEIGHT } from '../../src-main/model/chrome';
import { expectNoAlarm, useWindowControls, tearOffAndMerge } from '../reconcile/normal-use';
import { Scene } from '../reconcile/scene';
import { expectRepairs } from '../reconcile/repairs';
import { type App, centre, type Desktop, expect, offset, type Point, test as base, until } from '../support';
import { x11Outside, x11Screen } from '../support/x11/screen';
import { toolsFor } from '../support/x11/tools';
import { Xlib } from '../support/x11/xlib';
import { startMutter } from './mutter';

/** The desktop is Mutter's: windows are queried through XWayland, and the outer display provides input and pixels. */
const test = base.extend<{ nested: boolean }>({
  nested: [true, { option: true }],
  desktop: async ({ desktop: outer, nested }, use) => {
    const mutter = await startMutter(nested ? outer.env.DISPLAY : undefined);
    const [run, xlib] = [toolsFor(mutter.env.DISPLAY), new Xlib(mutter.env.DISPLAY)];
    const { pixel, capture } = outer.screen;
    const screen = { ...x11Screen(xlib, run), pixel, capture };
    await use({ ...outer, env: mutter.env, screen, outside: x11Outside(run) });
    xlib.close();
    await mutter.stop();
  },
});
test.use({ windowManager: 'none' });

const MONITOR = { x: 0, y: 0, width: 1920, height: 1080 };

/** Nothing but pixels can say where a native Wayland window is. This is within a margin of its content's corner. */
function cornerOfMagenta({ screen }: Desktop): Promise<Point> {
  const find = () => {
    const picture = screen.capture(MONITOR);
    for (let y = 0; y < MONITOR.height; y += 4) {
      for (let x = 0; x < MONITOR.width; x += 4) if (picture.colourAt(x, y) === '#ff00ff') return { x, y };
    }
  };
  return until('magenta on the screen', find, { intervalMs: 250 });
}

/** Through the CLI, which is what chooses between XWayland and native Wayland. */
async function start(app: App, desktop: Desktop): Promise<Scene> {
  expect(await app.cli('start')).toMatchObject({ code: 0 });
  await app.window();
  return new Scene(app, desktop);
}

test.describe('XWayland, the default', () => {
  test('normal use raises no alarm', async ({ stoppedApp: app, desktop }) => {
    const scene = await start(app, desktop);
    await app.run('window.move', { id: (await app.window()).id, x: 40, y: 40, width: 800, height: 400 });
    await tearOffAndMerge(scene, { x: 1050, y: 550 });
    await useWindowControls(scene);
    await expectNoAlarm(scene);
  });

  test('a window that Mutter leaves frozen is drawn again', async ({ stoppedApp: app, desktop }) => {
    const scene = await start(app, desktop);
    const { id } = await app.window();
    const { tab } = await app.run('tab.new', {
      command: ['bash', '-c', 'read; printf "\\e[48;2;255;0;255m\\e[2J"; cat'],
    });
    await app.run('tab.select', { id: tab });
    await scene.activate(id);
    await scene.handleOf(tab);
    const property = '_XWAYLAND_ALLOW_COMMITS';
    toolsFor(desktop.env.DISPLAY)(
      'xprop',
      '-id',
      await scene.nativeId(id),
      '-f',
      property,
      '32c',
      '-set',
      property,
      0,
    );
    await desktop.input.key('Enter');
    await cornerOfMagenta(desktop);
    expect(await scene.drifts({ kind: 'Unmapped' })).toMatchObject([{ observed: { state: 'frozen' } }]);
  });

  test.describe('headless', () => {
    test.use({ nested: false });

    test('faults are repaired', async ({ stoppedApp: app, desktop }) => {
      const scene = await start(app, desktop);
      expect((await app.cli('doctor')).stdout).toMatch(/ok +probe +x11, under Mutter/);
      const { window } = await scene.openWindow({ x: 900, y: 200, width: 800, height: 500 });
      await expectRepairs(scene, window, [
        'BoundsDiverged',
        'Unmapped',
        'OrphanDestroy',
        'PoolStale',
        'HwndWithoutBrowser',
      ]);
    });
  });
});

test.describe('native Wayland', () => {
  test.use({ appOptions: { settings: { wayland: 'native' } } });

  test('a tab reorders in its strip, and tears off on the drop', async ({ stoppedApp: app, desktop }) => {
    const { input } = desktop;
    const scene = await start(app, desktop);
    const source = await app.window();
    const { tab: second } = await app.run('tab.new');
    const command = ['sh', '-c', String.raw`printf '\033[48;2;255;0;255m\033[2J'; exec cat`];
    const { tab, pane } = await app.run('tab.new', { command });
    await app.run('tab.select', { id: tab });
    const corner = await cornerOfMagenta(desktop);
    const handle = async (id: string) => {
      const { rect } = await app.tab(id);
      return offset(centre(rect), corner.x - source.bounds.x, corner.y - STRIP_HEIGHT - source.bounds.y);
    };

    await input.drag(await handle(second), await handle(source.activeTab));
    await app.until('it to be first in its strip', ({ windows }) => windows[0]!.tabs[0]!.id === second);
    await app.until('the drag to end', ({ drag }) => !drag);

    await input.drag(await handle(tab), { x: 1800, y: 1000 }, { hold: true });
    expect((await app.until('a drag', (state) => state.drag && state)).windows).toHaveLength(1);
    await input.release();
    await app.until('its own window to have focus', ({ windows, focus }) => windows[1]?.id === focus.window);
    await cornerOfMagenta(desktop);
    await input.type('still here\n');
    await app.waitForText(pane, /still here\s+still here/);
    await scene.waitForReconciler();
    expect(await scene.drifts()).toEqual([]);
    expect((await app.state()).foreign).toEqual([]);
    await expect(app.run('window.others')).rejects.toThrow('Native Wayland');
  });

  test.describe('headless', () => {
    test.use({ nested: false });

    test('tabs tear off and merge by command, and no position is drift', async ({
      stoppedApp: app,
      desktop,
    }) => {
      const scene = await start(app, desktop);
      const source = await app.window();
      const { tab, pane } = await app.run('tab.new');
      const { pid } = await app.pane(pane);
      const { window } = await app.run('tab.tear-off', { id: tab, x: 700, y: 300 });
      expect((await app.windowOf(tab)).id).toBe(window);
      expect(desktop.screen.taskbar(), 'X11 windows').toEqual([]);

      await app.run('window.move', { id: window, x: 50, y: 50, width: 700, height: 400 });
      expect((await app.window(window)).bounds).toMatchObject({ width: 700, height: 400 });
      await app.run('tab.move', { id: tab, window: source.id });
      expect((await app.pane(pane)).pid).toBe(pid);
      await scene.untilPoolIsFull();
      expect((await app.cli('doctor')).stdout).toMatch(
        /limited +probe +Native Wayland .* positions are unknown/,
      );
      await scene.waitForReconciler();
      expect(await scene.drifts()).toEqual([]);
    });
  });
});
