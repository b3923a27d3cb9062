import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, isAlive, offset, panesOf, pointOf, rectOf, tabsOf, test, until } from './support';
import { expectAccessible } from './support/axe';
import { handleOf } from './support/colour-tab';
import { terminalSize } from './support/processes';

test('splits, zoom, titles, renaming and many tabs work by pointer and keys', async ({ app, desktop }) => {
  const { input, screen } = desktop;
  const [window, first, page] = [await app.window(), await app.pane(), await app.page()];
  const folder = join(app.userHome, 'deeper');
  mkdirSync(folder);
  await app.waitForText(first.id);
  await input.type(`cd deeper; printf '\\033]2;%s\\a' '<b>mine</b>'\n`);
  await expect(page.getByRole('tab')).toHaveText('<b>mine</b>');
  await expect.poll(() => screen.window(window.nativeId!)!.title).toContain('<b>mine</b>');

  await input.key('Control+Shift+D');
  const second = await app.until('a second pane', (state) => panesOf(state)[1]?.pid && panesOf(state)[1]);
  await expect(page.locator(`[data-pane="${second.id}"] textarea`)).toBeFocused();
  await input.type('echo "in $PWD"\n');
  await app.waitForText(second.id, `in ${folder}`);

  const columns = () => terminalSize(second.pid!).cols;
  const divider = await pointOf(page.getByRole('separator'));
  await input.drag(divider, offset(divider, 240, 0));
  await expect.poll(async () => Math.round((await app.pane(second.id)).rect.width / 10)).toBe(24);
  await expect.poll(columns).toBeLessThan(30);
  await input.key('Control+Shift+Z');
  await expect.poll(columns).toBeGreaterThan(110);
  await input.key('Control+=');
  await input.key('Control+=');
  await expect.poll(columns).toBeLessThan(110);
  await input.key('Control+0');
  await input.key('Control+Shift+B');
  const broken = await app.until('a second tab', (state) => tabsOf(state)[1]);
  expect(broken.panes).toMatchObject([{ id: second.id, pid: second.pid }]);

  await input.click(await handleOf(app, desktop, broken.id), { count: 2 });
  await expect(page.getByLabel('Tab title')).toBeFocused();
  await input.type('renamed\n');
  await expect(page.getByRole('tab', { name: 'renamed' })).toBeVisible();
  await input.key('Control+Shift+W');
  await until('its shell to end', () => !isAlive(second.pid!));
  await input.key('Control+Shift+Y');
  await expect(page.getByRole('tab', { name: 'renamed' })).toBeVisible();

  await test.step('tabs overflow at 640 px, and the active one is always shown', async () => {
    await app.run('window.move', { id: window.id, width: 640 });
    await Promise.all(Array.from({ length: 6 }, () => app.run('tab.new', { command: ['cat'] })));
    await expect(page.getByRole('button', { name: /\d more tabs/ })).toBeVisible();
    const { tabs } = await app.window();
    for (const [key, index] of [
      ['Control+Shift+Tab', 0],
      ['Control+Shift+Tab', -1],
      ['Control+Tab', 0],
    ] as const) {
      await input.key(key);
      await expect(page.locator(`[data-tab="${tabs.at(index)!.id}"]`)).toHaveAttribute(
        'aria-selected',
        'true',
      );
    }
    const { activeTab } = await app.window();
    expect(await rectOf(page.getByRole('tab', { selected: true }))).toEqual((await app.tab(activeTab)).rect);
    await expectAccessible(page);
    await input.key('Control+Shift+/');
    await expect(page.getByRole('dialog')).toContainText('Tear the tab off');
    await expect(page.getByRole('dialog').getByRole('heading')).toBeInViewport();
    await expect(page.getByRole('dialog').getByRole('button', { name: 'Close' })).toBeInViewport();
    await expectAccessible(page);
    await input.key('Escape');
    await expect(page.locator('.xterm textarea')).toBeFocused();
  });
});

test('the window moves by its title bar and resizes by its edge', async ({ app, desktop }) => {
  const { input, screen } = desktop;
  const { bounds, nativeId } = await app.window();
  const observed = () => screen.window(nativeId!)!.bounds;
  // The window manager takes over only part of the way into a drag, so keep moving until the window follows.
  const dragUntil = async (from: { x: number; y: number }, hasFollowed: () => boolean) => {
    await input.move(from);
    await input.press();
    await until('the window to follow', async () => {
      // Each step is larger than the rounding that the model ignores, since any of them may be the last.
      await input.move(offset(input.position(), 4, 3));
      return hasFollowed();
    });
    await input.release();
  };

  await dragUntil(offset(bounds, 600, 18), () => observed().x > bounds.x + 30);
  await expect
    .poll(async () => JSON.stringify((await app.window()).bounds) === JSON.stringify(observed()))
    .toBe(true);
  await dragUntil(offset(observed(), bounds.width - 2, 300), () => observed().width > bounds.width + 30);
  await expect
    .poll(async () => JSON.stringify((await app.window()).bounds) === JSON.stringify(observed()))
    .toBe(true);
});

test('closing asks about running programs, a failed one can be restarted, and the last window quits', async ({
  app,
  desktop,
}) => {
  const { input, screen } = desktop;
  const home = await app.window();
  const job = await app.run('tab.new', { newWindow: true, focus: true });
  const [page, { pid }] = [await app.page(job.window), await app.pane(job.pane)];
  await app.send(job.pane, 'sleep 600');
  await until('sleep to run', async () => (await app.run('pane.inspect', { id: job.pane })).busy);
  await app.until('it to have focus', ({ focus }) => focus.window === job.window);

  await input.key('Control+Shift+W');
  await expect(page.getByRole('dialog')).toContainText('sleep is still running');
  await input.key('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();
  desktop.outside.close((await app.window(job.window)).nativeId!);
  await input.click(await pointOf(page.getByRole('button', { name: 'Move tabs to another window' })));
  await app.until('one window', ({ windows }) => windows.length === 1);
  expect((await app.pane(job.pane)).pid).toBe(pid);

  const main = await app.page(home.id);
  await input.click(await pointOf(main.locator(`[data-tab="${job.tab}"]`)), { button: 'middle' });
  await input.click(await pointOf(main.getByRole('button', { name: 'Close tab' })));
  await until('its shell to end', () => !isAlive(pid!));

  const failed = await app.run('tab.new', {
    focus: true,
    command: ['sh', '-c', 'echo final output; exit 7'],
  });
  await expect(main.getByText('Exited with code 7')).toBeVisible();
  await expect(main.locator('.xterm-rows')).toContainText('final output');
  await input.key('Enter');
  await app.waitForText(failed.pane, /final output[^]+final output/);

  const [{ pids }, shell] = [await app.state(), await app.pane()];
  await input.click(await pointOf(main.getByRole('button', { name: 'Close window' })));
  await until('the app to exit', () => !isAlive(pids.main) && !screen.window(home.nativeId!));
  expect(isAlive(shell.pid!)).toBe(true);
});
