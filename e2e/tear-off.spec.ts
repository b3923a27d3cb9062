import {
  contains,
  expect,
  isAlive,
  offset,
  panesOf,
  pointOf,
  rectOf,
  test,
  until,
  type App,
  type Desktop,
} from './support';
import { expectColour, handleOf, openColourTab, colourCommand } from './support/colour-tab';
import { watchChanges } from './support/watch';

const HOME = { x: 20, y: 20, width: 700, height: 340 };
const AWAY = { x: 420, y: 400 };

async function prepareWindow(app: App) {
  const { id } = await app.window();
  await app.run('window.move', { id, ...HOME });
  await app.until('a full pool', ({ pool }) => pool.ready === pool.size);
  return app.window(id);
}

const order = async (app: App, window: string) => (await app.window(window)).tabs.map(({ id }) => id);
const windowCount = (app: App, count: number) =>
  app.until(`${count} windows`, ({ windows, drag }) => windows.length === count && !drag);

/** Drags a tab out, and returns its new window with the button still down. */
async function pullOut(app: App, desktop: Desktop, tab: string, to = AWAY) {
  const source = await app.windowOf(tab);
  await desktop.input.drag(await handleOf(app, desktop, tab), to, { hold: true });
  await app.until('the tab to leave', ({ windows }) =>
    windows.some(({ id, tabs }) => id !== source.id && tabs[0].id === tab),
  );
  return app.windowOf(tab);
}

/** Main knows of a change before the window does, and until then keys would go to another pane. */
async function typeInto(app: App, desktop: Desktop, window: string, pane: string, text: string) {
  await expect((await app.page(window)).locator(`[data-pane="${pane}"] textarea`)).toBeFocused();
  await desktop.input.type(text);
}

async function expectHealthy(app: App) {
  expect((await app.run('drift.list')).filter(({ severity }) => severity !== 'info')).toEqual([]);
  expect((await app.state()).problems).toEqual([]);
}

test('a split tab tears off live under the pointer, follows it, takes typing, and merges back', async ({
  app,
  desktop,
}) => {
  const { input, screen } = desktop;
  const home = await prepareWindow(app);
  const { tab, pane } = await openColourTab(app, 'ff00ff');
  const { pane: second } = await app.run('pane.split', { id: pane, command: colourCommand('00ffff') });
  const pids = panesOf(await app.state()).map(({ pid }) => pid!);
  const spares = (await app.state()).pool.nativeIds;
  expect(screen.taskbar().filter((id) => spares.includes(id))).toEqual([]);

  const torn = await pullOut(app, desktop, tab);
  await test.step('it is a spare, painted and in front, before the button is released', async () => {
    expect(spares).toContain(torn.nativeId);
    await expectColour(app, desktop, pane, 'ff00ff');
    await expectColour(app, desktop, second, '00ffff');
    await until('it to be in front', () => screen.stacking()[0] === torn.nativeId);
    expect(screen.foreground()).toBe(home.nativeId);
  });

  await test.step('it follows the pointer, onto the last monitor, with its tab under it', async () => {
    const far = offset(desktop.monitors.list().at(-1)!, 300, 410);
    await input.move(far, { steps: 10 });
    await until('the window to follow', () => screen.window(torn.nativeId!)!.bounds.y === far.y - 18);
    expect(contains((await app.tab(tab)).rect, far)).toBe(true);
    expect(screen.window(torn.nativeId!)!.bounds).toEqual((await app.window(torn.id)).bounds);
  });

  await test.step('on release it has focus', async () => {
    await input.release();
    await until('it to have focus', () => screen.foreground() === torn.nativeId);
    await input.type('ffff00\n');
    await expectColour(app, desktop, pane, 'ffff00');
  });

  await test.step('dragging its only tab moves it, and a strip marks where it will merge', async () => {
    const before = offset(await handleOf(app, desktop, home.tabs[0].id), -80, 0);
    await input.drag(await handleOf(app, desktop, tab), before, { hold: true });
    await app.until('a target', ({ drag }) => drag?.target?.window === home.id && drag.target.index === 0);
    await until('the mark', () => screen.pixel({ x: HOME.x + 8, y: HOME.y + 18 }) === '#2458d3');
    await input.release();
    await windowCount(app, 1);
    expect(await order(app, home.id)).toEqual([tab, home.tabs[0].id]);
    await until('its native window to go', () => !screen.window(torn.nativeId!));
    await until('focus to return', () => screen.foreground() === home.nativeId);
    await typeInto(app, desktop, home.id, pane, '00ff00\n');
    await expectColour(app, desktop, pane, '00ff00');
  });

  expect(
    panesOf(await app.state())
      .map(({ pid }) => pid)
      .sort(),
  ).toEqual(pids.sort());
  expect(pids.filter(isAlive)).toEqual(pids);
  await expectHealthy(app);
});

test('a drag reorders, Escape undoes it however busy the app is, and an exit cancels it', async ({
  app,
  desktop,
}) => {
  const { input, screen } = desktop;
  const home = await prepareWindow(app);
  const first = home.tabs[0].id;
  const [a, b] = [await openColourTab(app, 'ff00ff'), await openColourTab(app, '00ffff')];

  await input.drag(await handleOf(app, desktop, first), await handleOf(app, desktop, a.tab));
  await expect.poll(() => order(app, home.id)).toEqual([a.tab, first, b.tab]);
  await windowCount(app, 1);
  const page = await app.page(home.id);
  await expect.poll(() => rectOf(page.locator(`[data-tab="${first}"]`))).toEqual((await app.tab(first)).rect);

  await test.step('Escape, with the renderer stalled until after the release', async () => {
    const torn = await pullOut(app, desktop, first);
    await page.evaluate('setTimeout(() => { for (const end = Date.now() + 600; Date.now() < end; ); })');
    await input.key('Escape');
    await input.release();
    await windowCount(app, 1);
    expect(await order(app, home.id)).toEqual([a.tab, first, b.tab]);
    await until('the dragged window to go', () => !screen.window(torn.nativeId!));
    const shell = home.tabs[0].panes[0].id;
    // An Escape that had reached the shell would swallow the first letter.
    await typeInto(app, desktop, home.id, shell, 'echo "a$((6*7))"\n');
    await app.waitForText(shell, 'a42');
  });

  await test.step('a pane that exits mid-drag', async () => {
    await pullOut(app, desktop, a.tab);
    await app.send(a.pane, 'stop');
    await windowCount(app, 1);
    await input.move(offset(AWAY, 30, 30), { steps: 3 });
    await input.release();
    expect(await order(app, home.id)).toEqual([a.tab, first, b.tab]);
  });

  await test.step('the next drag works', async () => {
    await pullOut(app, desktop, b.tab);
    await input.release();
    await windowCount(app, 2);
    await expectColour(app, desktop, b.pane, '00ffff');
  });
  await expectHealthy(app);
});

test("a torn-off window's buttons act on itself, and it outlives its source", async ({ app, desktop }) => {
  const { input, screen } = desktop;
  const home = await prepareWindow(app);
  const { tab, pane } = await openColourTab(app, 'ff00ff');
  await pullOut(app, desktop, tab);
  await input.release();
  await windowCount(app, 2);
  const torn = await app.windowOf(tab);
  const press = async (window: string, name: string) =>
    input.click(await pointOf((await app.page(window)).getByRole('button', { name, exact: true })));
  const observed = () => screen.window(torn.nativeId!)!;

  await press(torn.id, 'Maximise');
  await until('it to fill its monitor', () => observed().maximised && observed().bounds.x === 0);
  await expect
    .poll(async () => (await app.page(torn.id)).evaluate('[screenX, innerWidth]'))
    .toEqual([0, observed().bounds.width]);
  await press(torn.id, 'Restore');
  await expect.poll(() => observed().bounds).toEqual(torn.bounds);
  await expect
    .poll(async () => (await app.page(torn.id)).evaluate('[screenX, innerWidth]'))
    .toEqual([torn.bounds.x, torn.bounds.width]);
  await press(torn.id, 'Minimise');
  await until('it to be minimised', () => observed().minimised);
  expect(screen.window(home.nativeId!)).toMatchObject({ mapped: true, maximised: false, bounds: HOME });
  await app.run('window.focus', { id: torn.id });

  await press(home.id, 'Close window');
  await until('the source to go', () => !screen.window(home.nativeId!));
  await app.send(pane, '00ffff');
  await expectColour(app, desktop, pane, '00ffff');
  await expectHealthy(app);
});

test('five tear-offs in a row outrun the pool, and each window keeps its own id and content', async ({
  app,
  desktop,
}) => {
  const { screen } = desktop;
  await prepareWindow(app);
  const colours = ['ff00ff', '00ffff', 'ffff00', '00ff00', 'ff8000'];
  const opened = await Promise.all(colours.map((hex) => openColourTab(app, hex)));
  // The two spares were made in the same instant, and so are the three cold windows.
  const windows = await Promise.all(
    opened.map(({ tab }, index) => app.run('tab.tear-off', { id: tab, x: 20 + 40 * index, y: 380 })),
  );

  for (const [index, { window }] of windows.entries()) {
    const { nativeId, bounds } = await app.window(window);
    expect(bounds.x).toBe(20 + 40 * index);
    expect(screen.window(nativeId!)!.bounds).toEqual(bounds);
    desktop.outside.activate(nativeId!);
    await app.until('focus to follow', ({ focus }) => focus.window === window);
    await expectColour(app, desktop, opened[index].pane, colours[index]);
  }
  const { windows: all, pool } = await app.until(
    'the pool to refill',
    (state) => state.pool.ready === 2 && state,
  );
  expect(new Set([...all.map(({ nativeId }) => nativeId), ...pool.nativeIds]).size).toBe(8);
  expect(pool.nativeIds.filter((id) => screen.window(id)?.mapped)).toEqual([]);
  await expectHealthy(app);
});

test.describe('with no pool', () => {
  test.use({ appOptions: { settings: { poolSize: 0 } } });

  test('a cold window follows the drag, and the keyboard and the menu make the same moves', async ({
    app,
    desktop,
  }) => {
    const { input, screen } = desktop;
    const home = await prepareWindow(app);
    const { tab, pane } = await openColourTab(app, 'ff00ff');
    const focusOn = async (count: number) => {
      await windowCount(app, count);
      const { nativeId } = await app.windowOf(tab);
      await until('its window to have focus', () => screen.foreground() === nativeId);
      await expectColour(app, desktop, pane, 'ff00ff');
    };

    // Across two monitors, where Openbox pulls a new window wholly onto one. One jump, so no later move corrects it.
    const acrossMonitors = { x: (desktop.monitors.list()[1]?.x ?? 700) - 200, y: AWAY.y };
    await input.drag(await handleOf(app, desktop, tab), acrossMonitors, { hold: true, steps: 1 });
    await app.until('the tab to leave', ({ windows }) => windows.length === 2);
    const { nativeId } = await app.windowOf(tab);
    await until('it to be under the pointer', () =>
      contains({ ...screen.window(nativeId!)!.bounds, width: 208 }, acrossMonitors),
    );
    await expectColour(app, desktop, pane, 'ff00ff');
    await input.release();
    await focusOn(2);
    await input.key('Control+Shift+M');
    await focusOn(1);
    await input.key('Control+Shift+X');
    await focusOn(2);
    await input.key('Control+Shift+M');
    await focusOn(1);
    await input.key('Control+Shift+PageUp');
    await expect.poll(() => order(app, home.id)).toEqual([tab, home.tabs[0].id]);

    const firstItem = offset((await app.tab(tab)).rect, 12, 56);
    await input.click(await handleOf(app, desktop, tab), { button: 'right' });
    await until(
      'the menu to cover the terminal',
      () => screen.pixel(offset(firstItem, 10, 60)) !== '#ff00ff',
    );
    await input.click(firstItem);
    await focusOn(2);
    await expectHealthy(app);
  });
});

test('a torn-off window is never blank, and shows output printed at the throw', async ({ app, desktop }) => {
  const { input, screen } = desktop;
  const home = await prepareWindow(app);
  const { tab, pane } = await openColourTab(app, 'ff00ff');
  await app.run('tab.select', { id: tab });
  await expectColour(app, desktop, pane, 'ff00ff');
  const spot = offset(AWAY, 60, 200);
  const handle = await handleOf(app, desktop, tab);
  await input.drag(handle, offset(handle, 20, 0), { hold: true });
  await expect((await app.page(home.id)).locator('.tab[data-dragged=true]')).toBeVisible();

  const dragged = watchChanges(() => screen.pixel(spot));
  await input.move(AWAY);
  await app.send(pane, '00ffff');
  await until('the new output', () => screen.pixel(spot) === '#00ffff');
  await input.release();
  const torn = await app.windowOf(tab);
  await until('it to have focus', () => screen.foreground() === torn.nativeId);
  await input.type('ffff00\n');
  expect((await dragged('#ffff00')).filter((colour) => colour !== '#ff00ff')).toEqual(['#00ffff', '#ffff00']);

  await test.step('nor is one that a command tears off', async () => {
    await app.run('tab.move', { id: tab, window: home.id });
    await until('its native window to go', () => !screen.window(torn.nativeId!));
    await app.run('tab.select', { id: tab });
    await expectColour(app, desktop, pane, 'ffff00');
    await app.until('a full pool', ({ pool }) => pool.ready === pool.size);
    const moved = watchChanges(() => screen.pixel(spot));
    await app.run('tab.tear-off', { id: tab, ...AWAY });
    expect(await moved('#ffff00')).toEqual(['#ffff00']);
  });
});
