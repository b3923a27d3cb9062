import { subtract } from '../src-main/model/covering';
import { Scene } from './reconcile/scene';
import { contains, expect, type Rect, test, until } from './support';

test.skip(process.platform !== 'linux', 'Struts, numbered desktops and monitors to unplug need an X server.');

const LEFT = { x: 0, y: 0, width: 1920, height: 1080 };
const RIGHT = { ...LEFT, x: 1920 };
const ON_LEFT = { x: 100, y: 120, width: 800, height: 500 };
const ON_RIGHT = { x: 2200, y: 300, width: 900, height: 600 };

test('a virtual desktop and full screen outlive the renderer and a restart', async ({ app, desktop }) => {
  const scene = new Scene(app, desktop);
  const away = (await scene.openWindow(ON_LEFT)).window;
  const full = (await scene.openWindow(ON_RIGHT)).window;
  const setFullscreen = async (how: string) =>
    scene.x('wmctrl', '-i', '-r', await scene.nativeId(full), '-b', `${how},fullscreen`);
  const desktopOf = async (window: string) =>
    scene.x('xdotool', 'get_desktop_for_window', await scene.nativeId(window)).trim();
  const untilAsTheyWere = async () => {
    await until('the window to be on the third desktop', async () => (await desktopOf(away)) === '2');
    await scene.untilAt(full, RIGHT);
    await scene.waitForReconciler();
    expect(scene.x('xdotool', 'get_desktop').trim()).toBe('0');
  };
  desktop.outside.sendToDesktop(await scene.nativeId(away), 2);
  await setFullscreen('add');
  await untilAsTheyWere();

  const old = await scene.nativeId(full);
  process.kill((await app.state()).pids.renderer!, 'SIGKILL');
  await until('a new native window', async () => (await scene.nativeId(full)) !== old);
  await untilAsTheyWere();

  await app.quit();
  const other = await desktop.openOtherProgram();
  await app.start({ focus: false });
  await untilAsTheyWere();
  expect(desktop.screen.foreground()).toBe(other.id);

  // Openbox moves a full-screen window by itself, before Mullion does.
  const untilMoved = (count: number) =>
    expect
      .poll(() => scene.drifts({ kind: 'MonitorChanged', window: full }))
      .toMatchObject([{ count, outcome: 'repaired' }]);
  desktop.monitors.unplug(1);
  await untilMoved(1);
  await scene.untilAt(full, LEFT);
  desktop.monitors.plug(1);
  await untilMoved(2);
  await untilAsTheyWere();

  await setFullscreen('remove');
  await scene.untilAt(full, ON_RIGHT);
  await setFullscreen('add');
  await untilAsTheyWere();
  await app.run('window.move', { id: full, ...ON_LEFT });
  await scene.untilAt(full, ON_LEFT);
  desktop.outside.switchDesktop(2);
  await scene.untilAt(away, ON_LEFT);

  await scene.activate(away);
  await app.quit();
  desktop.outside.switchDesktop(0);
  await app.start({ focus: true });
  await expect.poll(() => scene.x('xdotool', 'get_desktop').trim()).toBe('2');
  await app.until('it to have focus', ({ focus }) => focus.window === away);
});

test('each monitor has its own work area, and keeps its windows', async ({ app, desktop }) => {
  const { monitors, screen } = desktop;
  const scene = new Scene(app, desktop);
  const left = (await app.window()).id;
  await app.run('window.move', { id: left, ...ON_LEFT });
  const right = (await scene.openWindow(ON_RIGHT)).window;

  await test.step('a panel takes room only from the monitor that it is on', async () => {
    const panel = await desktop.openOtherProgram({ x: 1920, y: 0 });
    const strut = '0,0,48,0,0,0,0,0,1920,3839,0,0';
    scene.x(
      'xprop',
      '-id',
      panel.id,
      '-f',
      '_NET_WM_STRUT_PARTIAL',
      '32c',
      '-set',
      '_NET_WM_STRUT_PARTIAL',
      strut,
    );
    const sentLeft = async (id: string) => {
      await app.run('window.send', { id, to: 'left' });
      return (await scene.observed(id))!.bounds;
    };
    await expect.poll(() => sentLeft(right)).toEqual({ x: 1920, y: 48, width: 960, height: 1032 });
    await expect.poll(() => sentLeft(left)).toEqual({ ...LEFT, width: 960 });
    await panel.close();
    await expect.poll(() => sentLeft(right)).toEqual({ ...RIGHT, width: 960 });
  });

  const homes = new Map([
    [left, { ...LEFT, width: 960 }],
    [right, { ...RIGHT, width: 960 }],
  ]);
  for (const home of [{ x: 1960, y: 30, width: 1800, height: 1000 }, ON_RIGHT])
    homes.set((await scene.openWindow(home)).window, home);
  const untilAllAreHome = async () => {
    for (const [window, home] of homes) await scene.untilAt(window, home);
    await scene.untilConsistent();
  };

  await test.step('after an unplug, a part of every window and of its title bar is in view', async () => {
    monitors.unplug(1);
    for (const window of homes.keys()) await scene.untilAt(window, (bounds) => contains(LEFT, bounds));
    await app.until('the model to follow', ({ windows }) =>
      windows.every(({ bounds }) => contains(LEFT, bounds)),
    );
    const { windows } = await scene.untilConsistent();
    const frontFirst = screen.stacking().filter((id) => windows.some(({ nativeId }) => nativeId === id));
    const stack = frontFirst.map((id) => screen.window(id)!.bounds);
    expect(stack).toHaveLength(4);
    for (const [index, bounds] of stack.entries()) {
      const parts = stack
        .slice(0, index)
        .reduce((left: Rect[], front) => left.flatMap((part) => subtract(part, front)), [bounds]);
      const area = parts.reduce((sum, { width, height }) => sum + width * height, 0);
      expect(area / (bounds.width * bounds.height)).toBeGreaterThanOrEqual(0.25);
      expect(parts.some(({ y, width }) => y <= bounds.y + 18 && width >= 100)).toBe(true);
    }
    monitors.plug(1);
    await untilAllAreHome();
  });

  await test.step('a monitor that leaves and returns while the app is stopped gets its windows back', async () => {
    const [{ pids }, native] = [await app.state(), await scene.nativeId(right)];
    const adopted = await scene.drifts({ outcome: 'adopted' });
    process.kill(pids.main, 'SIGSTOP');
    try {
      monitors.unplug(1);
      await until('the window manager to move it', () => screen.window(native)!.bounds.x < 1920);
      monitors.plug(1);
    } finally {
      process.kill(pids.main, 'SIGCONT');
    }
    await untilAllAreHome();
    expect(await scene.drifts({ outcome: 'adopted' })).toEqual(adopted);
  });
});
