import { contains, expect, offset, test, until, type Rect } from './support';

const ACCENT = '#2458d3';

test.use({
  appOptions: {
    settings: {
      bindings: {
        'ctrl+alt+g': 'arrange grid --keep',
        'Ctrl+Alt+R': 'tab rename {tab} "from a key"',
        'Ctrl+Alt+B': 'arrange gird',
      },
    },
  },
});

test('a kept tiling follows windows, monitors and restarts, and keys run commands', async ({
  app,
  desktop,
}) => {
  const { input, screen, monitors, outside } = desktop;
  const [first, second] = monitors.list();
  const home = await app.window();
  await app.run('window.move', { id: home.id, x: 50, y: 50 });
  const open = (task: string) => app.run('tab.new', { task, newWindow: true });
  /** By the X server's word, this many windows cover the monitor without a hole. */
  const expectTiled = (monitor: Rect, count: number, floating?: string) =>
    until(`${count} windows to cover the monitor`, async () => {
      const cells = (await app.state()).windows
        .flatMap(({ id, nativeId }) => (id === floating ? [] : screen.window(nativeId!)!.bounds))
        .filter((bounds) => contains(monitor, bounds));
      const covered = cells.reduce((sum, { width, height }) => sum + width * height, 0);
      const corners = new Set(cells.map(({ x, y }) => `${x},${y}`));
      return corners.size === count && Math.abs(covered / (monitor.width * monitor.height) - 1) < 0.005;
    });

  await test.step('keys run commands with their arguments', async () => {
    await app.waitForText(home.tabs[0].panes[0].id);
    await input.key('Control+Alt+R');
    await app.until('the title', ({ windows }) => windows[0].tabs[0].title === 'from a key');
    await input.key('Control+Alt+B');
    await expect((await app.page()).locator('.notice')).toContainText("unknown command 'gird'");
    await input.key('Control+Alt+G');
    await expectTiled(first, 1);
  });

  const opened = [];
  for (const task of 'abcdef') opened.push(await open(task));
  await expectTiled(first, 7);

  await test.step('the focused window and the waiting one are framed', async () => {
    await app.run('notify', { pane: opened[3].pane });
    const edgeOf = async (id: string) => screen.pixel(offset((await app.window(id)).bounds, 2, 120));
    await expect.poll(() => edgeOf(home.id)).toBe(ACCENT);
    const plain = await edgeOf(opened[0].window);
    await expect.poll(async () => [ACCENT, plain].includes(await edgeOf(opened[3].window))).toBe(false);
  });

  await app.run('tab.close', { id: opened[5].tab });
  await expectTiled(first, 6);
  await input.key('Control+Alt+Shift+N');
  await expectTiled(second, 1);
  const floating = await app.window(opened[0].window);
  outside.move(floating.nativeId!, { x: 333, y: 222 });
  await expectTiled(first, 4, floating.id);

  monitors.unplug(1);
  await expectTiled(first, 5, floating.id);
  monitors.plug(1);
  await expectTiled(second, 1);

  await app.quit();
  await app.start();
  await app.run('tab.close', { id: opened[4].tab });
  await expectTiled(first, 3, floating.id);
  expect((await app.window(floating.id)).bounds).toMatchObject({ x: 333, y: 222 });
  expect((await app.cli('arrange', 'stop', '--json')).json).toEqual({ stopped: true });
});
