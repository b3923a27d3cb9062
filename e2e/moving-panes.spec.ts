import { centre, expect, isAlive, offset, panesOf, pointOf, rectOf, test, until, type App } from './support';
import { expectAccessible } from './support/axe';
import { colourCommand, expectColour, handleOf, openColourTab } from './support/colour-tab';

const ACCENT = '#2458d3';
const HOME = { x: 20, y: 20, width: 1000, height: 500 };
const AWAY = { x: 1250, y: 620 };

const panesIn = async (app: App, tab: string) => (await app.tab(tab)).panes.map(({ id }) => id);
const rect = async (app: App, pane: string) => (await app.pane(pane)).rect;

test('a pane is dragged to an edge, a middle, the desktop and a strip, and a tab to an edge', async ({
  app,
  desktop,
}) => {
  const { input, screen } = desktop;
  const home = await app.window();
  await app.run('window.move', { id: home.id, ...HOME });
  const { tab, pane: a } = await openColourTab(app, 'ff00ff', { focus: true });
  const { pane: b } = await app.run('pane.split', { id: a, command: colourCommand('00ffff') });
  await expectColour(app, desktop, b, '00ffff');
  await app.until('a full pool', ({ pool }) => pool.ready === pool.size);
  const pids = panesOf(await app.state()).map(({ pid }) => pid!);
  /** A pane that has grown must be filled again. */
  const expectLive = (pane: string, hex: string) =>
    until(`pane ${pane} to show #${hex}`, async () => {
      await app.send(pane, hex);
      return screen.pixel(offset(centre(await rect(app, pane)), 100, 0)) === `#${hex}`;
    });
  const drag = async (pane: string, to: { x: number; y: number }) => {
    const { x, y, width } = await rect(app, pane);
    const grip = { x: Math.round(x + width / 2), y: Math.round(y + 7) };
    const handle = (await app.page(home.id)).locator(`[data-pane="${pane}"] .pane-handle`);
    await until('its handle', async () => Math.abs(centre(await rectOf(handle)).x - grip.x) < 3);
    await input.drag(grip, to, { hold: true });
  };

  await test.step('an edge shows where it will land, and splits there', async () => {
    const target = await rect(app, a);
    await drag(b, offset(centre(target), 0, 190));
    await until('the mark', () => screen.pixel(offset(target, 100, target.height - 2)) === ACCENT);
    await input.release();
    await until('b to be below a', async () => (await rect(app, b)).y > (await rect(app, a)).y);
    await expectLive(b, '00ffff');
  });

  await test.step('a middle swaps, and undo restores the splits', async () => {
    await drag(b, centre(await rect(app, a)));
    await input.release();
    await expect.poll(() => panesIn(app, tab)).toEqual([b, a]);
    await app.run('arrange.undo');
    await app.run('arrange.undo');
    expect((await rect(app, b)).x).toBe(HOME.x + 500);
    await expectLive(b, '00ffff');
  });

  await test.step('an open dock moves the edges with the panes', async () => {
    const page = await app.page(home.id);
    const toggle = async () => input.click(await pointOf(page.locator('.health [aria-expanded]')));
    await toggle();
    await expect(page.locator('.dock')).toBeVisible();
    const target = await rectOf(page.locator(`[data-pane="${a}"]`));
    await drag(b, offset(centre(target), 0, target.height / 2 - 10));
    await input.release();
    await until('b to be below a', async () => (await rect(app, b)).y > (await rect(app, a)).y);
    await app.run('arrange.undo');
    await toggle();
    await expect(page.locator('.dock')).toHaveCount(0);
  });

  await test.step('outside it tears off live, and Escape puts it back', async () => {
    await drag(b, AWAY);
    await until('it to hang from the pointer', () => screen.pixel(offset(AWAY, 60, 120)) === '#00ffff');
    await app.send(b, '00ff00');
    await until('it to be live', () => screen.pixel(offset(AWAY, 60, 120)) === '#00ff00');
    await input.key('Escape');
    await input.release();
    await app.until('one window', ({ windows, drag }) => windows.length === 1 && !drag);
    expect(await panesIn(app, tab)).toEqual([a, b]);
    await expectColour(app, desktop, b, '00ff00');
  });

  await test.step('released low on the screen, it is fitted and takes typing', async () => {
    const [monitor] = desktop.monitors.list();
    await drag(b, { x: AWAY.x, y: monitor.height - 60 });
    await app.until('its window', ({ windows }) => windows.length === 2);
    await input.release();
    const torn = await app.windowOf((await app.state()).windows.find(({ id }) => id !== home.id)!.activeTab);
    await until('it to be fitted', () => {
      const { y, height } = screen.window(torn.nativeId!)!.bounds;
      return y + height === monitor.height && screen.foreground() === torn.nativeId;
    });
    await input.type('ffff00\n');
    await expectColour(app, desktop, b, 'ffff00');

    const target = await rect(app, a);
    await input.drag(await handleOf(app, desktop, torn.activeTab), offset(target, 15, 200));
    await expect.poll(() => panesIn(app, tab)).toEqual([b, a]);
    await expectColour(app, desktop, b, 'ffff00');
  });

  await test.step('keys swap and resize, and a strip makes it a tab', async () => {
    await until('focus to return', () => screen.foreground() === home.nativeId);
    await input.key('Control+Alt+Shift+L');
    await expect.poll(() => panesIn(app, tab)).toEqual([a, b]);
    await input.type('0000ff\n');
    await expectColour(app, desktop, b, '0000ff');
    await input.key('Control+Alt+Shift+Y');
    await expect.poll(async () => (await rect(app, a)).width).toBe(450);
    await drag(b, offset(HOME, 12, 18));
    await input.release();
    await app.until('a first tab', ({ windows }) => windows[0].tabs[0].panes[0].id === b);
    // A key acts on what the window shows.
    await expect((await app.page(home.id)).getByRole('tab')).toHaveCount(3);
    await input.key('Control+Alt+Shift+M');
    await expect.poll(() => panesIn(app, tab)).toEqual([a, b]);
  });

  const shell = home.tabs[0].panes[0].id;
  await app.send(shell, `mullion pane move ${shell} --to ${b}; mullion start`);
  await app.waitForText(shell, /Only the operator can move[^]*mullion start --focus/);
  expect((await app.cli('pane', 'move', shell, '--to', b, '--side', 'up')).code).toBe(0);
  expect((await app.cli('pane', 'swap', shell, '--with', a)).code).toBe(0);
  expect(await panesIn(app, tab)).toEqual([shell, a, b]);
  expect(pids.filter(isAlive)).toEqual(pids);
  expect((await app.run('drift.list')).filter(({ severity }) => severity !== 'info')).toEqual([]);
});

test('25 shell tabs can be told apart, selected and reached by key', async ({ app, desktop }) => {
  const { input } = desktop;
  const { id } = await app.window();
  await app.run('window.move', { id, x: 0, y: 20, width: 1900, height: 400 });
  const command = ['sh', '-c', 'printf "\\033]0;root@buildhost: ~/shop\\007"; exec cat'];
  const opened = [];
  for (let count = 0; count < 24; count++) opened.push(await app.run('tab.new', { command }));
  const page = await app.page();
  const titles = page.locator('.tab-title');
  await expect(titles.nth(19)).toHaveText(/^shop/);
  const numbers = await titles.evaluateAll((all) => all.map((each) => each.getAttribute('data-number')));
  expect(new Set(numbers).size).toBe(20);

  await app.run('notify', { pane: opened[23].pane });
  await expect(page.locator('.strip-overflow[data-reason=notice] svg')).toBeVisible();

  await expectAccessible(page);

  // A key acts on what the window shows, which follows main's state.
  const isActive = (tab: string) =>
    expect(page.locator(`.tab[data-tab="${tab}"]`)).toHaveAttribute('aria-selected', 'true');
  const { rect: handle } = await app.tab(opened[10].tab);
  await input.click(offset(handle, handle.width - 15, 18));
  await isActive(opened[10].tab);
  await input.key('Control+Alt+3');
  await isActive(opened[1].tab);
  await input.key('Control+Alt+0');
  await isActive(opened[10].tab);
  expect((await app.window()).tabs).toHaveLength(25);

  await input.key('Control+Shift+O');
  const names = await Promise.all([10, 1].map(async (index) => (await app.pane(opened[index].pane)).name));
  for (const [index, name] of names.entries())
    await expect(page.getByRole('option').nth(index)).toContainText(name);
});
