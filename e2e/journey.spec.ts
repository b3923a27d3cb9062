// A new user's first two days, with the real pointer and keys.
import { createRepository, git } from '../test/projects/repository';
import { expect, isAlive, type State, tabsOf, test, until } from './support';
import { expectAccessible } from './support/axe';
import {
  answer,
  button,
  click,
  createShop,
  installAgents,
  rowOf,
  openQuickLauncher,
} from './support/launcher';

const TASKS = ['Fix login', 'Cart totals', 'Faster search', 'Dark mode', 'Write docs'];

test.skip(process.platform === 'win32', 'The stand-in agents are shell scripts.');
test.use({ appOptions: { settings: { welcome: true } } });

const paneOf = (state: State, task: string) => tabsOf(state).find((tab) => tab.task === task)!.panes[0]!;

test('five agents on five tasks across two monitors, and the same session tomorrow', async ({
  stoppedApp: app,
  desktop,
}) => {
  const { input, screen } = desktop;
  installAgents(app, 'claude', 'codex');
  const shop = createShop(app);
  createRepository(`${app.userHome}/code/blog`);
  const hub = (await app.start()).windows[0]!.id;
  let page = await app.page(hub);
  const windowOf = (state: State, task: string) => state.windows.find(({ owner }) => owner.task === task)!;
  const observedBounds = (state: State) =>
    TASKS.map((task) => screen.window(windowOf(state, task).nativeId!)!.bounds);

  await test.step('the Launcher greets a new user, and finds their repository', async () => {
    await expect(page.getByRole('heading', { name: 'Welcome to Mullion' })).toBeVisible();
    await expect(page.getByRole('option')).toContainText(['blog', 'shop', 'Browse']);
    await expectAccessible(page);
    await click(desktop, page.getByRole('option', { name: 'shop' }));
    await expect(page.getByRole('heading', { name: 'shop' })).toBeVisible();
  });

  await test.step('a name and Enter start each agent, in a worktree of its own', async () => {
    await expect(page.getByRole('radio', { name: 'Claude Code' })).toBeChecked();
    await input.type(`${TASKS[0]}`);
    await input.key('Tab');
    await input.type(`Find why login fails\n${TASKS[1]}\n${TASKS[2]}\n`);
    await expect(rowOf(page, TASKS[2]!)).toBeVisible();
    await click(desktop, page.getByRole('radio', { name: 'Codex' }));
    await input.type(`${TASKS[3]}\n${TASKS[4]}\n`);
    await expect(rowOf(page, 'Fix login')).toContainText('claude started with [--] [Find why login fails]');
    await expect(rowOf(page, 'Write docs')).toContainText('codex started with.');
    const state = await app.state();
    expect(TASKS.map((task) => git(paneOf(state, task).cwd, 'branch', '--show-current'))).toEqual(
      ['fix-login', 'cart-totals', 'faster-search', 'dark-mode', 'write-docs'].map((slug) => `task/${slug}`),
    );
    expect(git(shop, 'status', '--short', '--branch')).toBe('## main');
  });

  await test.step('one click spreads them over both monitors', async () => {
    await click(desktop, button(page, 'Spread over monitors'));
    await until('three windows on each monitor', async () => {
      const { windows } = await app.state();
      const observed = windows.map(({ nativeId, painted }) => painted && screen.window(nativeId!)!.bounds);
      const on = (x: number) => observed.filter((at) => at && at.x >= x && at.x + at.width <= x + 1920);
      const area = observed.reduce((sum, at) => sum + (at ? at.width * at.height : 0), 0);
      return on(0).length === 3 && on(1920).length === 3 && area > 0.95 * 3840 * 1080;
    });
    await expect
      .poll(async () => observedBounds(await app.state()).map(({ x }) => x))
      .toEqual([640, 1280, 1920, 2560, 3200]);
    await app.until('the Launcher to have kept focus', ({ focus }) => focus.window === hub);
  });

  await test.step('the one that needs the operator says so, and one key goes there', async () => {
    const state = await app.state();
    const send = (task: string, line: string) => app.send(paneOf(state, task).id, line);
    await send('Fix login', 'while :; do echo "Running auth tests, pass $((n += 1))"; sleep 0.5; done');
    await send('Cart totals', 'echo x > src/cart.ts; mullion coordination reserve --pattern "src/cart*"');
    await send('Write docs', 'echo All done; exit 0');
    await send('Dark mode', String.raw`printf '\033]9;May I install postcss?\007'`);
    await expect(rowOf(page, 'Dark mode')).toContainText(/Needs you.*May I install postcss\?/);
    await expect(rowOf(page, 'Fix login')).toContainText(/Working.*pass ([3-9]|\d\d)/);
    await expect(rowOf(page, 'Cart totals')).toContainText(/task\/cart-totals.*1 changed.*src\/cart\*/);
    await expect(rowOf(page, 'Write docs')).toContainText(/Exited.*All done/);
    await expect(rowOf(page, 'Faster search')).toContainText('Idle');
    await expectAccessible(page);
    expect(screen.foreground()).toBe((await app.window(hub)).nativeId);

    await input.key('Control+Shift+A');
    await until(
      'its window to be in front',
      () => screen.foreground() === windowOf(state, 'Dark mode').nativeId,
    );
    await input.type('echo yes to $((6 * 7))\n');
    await expect(rowOf(page, 'Dark mode')).toContainText('yes to 42');
    await expect(page.getByText('Needs you')).toHaveCount(0);
  });

  await test.step('the quick launcher goes to a task by a few letters', async () => {
    const overlay = await openQuickLauncher(app, desktop);
    await answer(desktop, overlay, 'fas se', 'Faster search');
    const { nativeId } = windowOf(await app.state(), 'Faster search');
    await until('its window to be in front', () => screen.foreground() === nativeId);
  });

  await test.step('after a reboot the session is restored, and no agent runs until it is resumed', async () => {
    const yesterday = await app.state();
    const bounds = observedBounds(yesterday);
    await app.quit();
    process.kill(yesterday.pids.keeper!, 'SIGTERM');
    const pids = [yesterday.pids.keeper!, ...TASKS.flatMap((task) => paneOf(yesterday, task).pid ?? [])];
    await until('all of it to end', () => !pids.some(isAlive));

    const today = await app.start();
    await expect.poll(() => observedBounds(today)).toEqual(bounds);
    page = await app.page(hub);
    await expect(page.getByText('Paused')).toHaveCount(4);
    const paused = await app.state();
    expect(TASKS.map((task) => paneOf(paused, task).pid)).toEqual(TASKS.map(() => null));

    await click(desktop, button(page, 'Resume all'));
    await app.waitForText(paneOf(today, 'Dark mode').id, /started with\.[^]*codex started with\./);
    // This one had a prompt, and the stand-in agent reported no session id.
    await expect(page.getByText('Paused')).toHaveCount(1);
    await click(desktop, button(page, 'Resume Fix login'));
    await expect(page.getByRole('dialog')).toContainText('No session id was recorded');
    await click(desktop, button(page, 'Choose a conversation'));
    await app.waitForText(paneOf(today, 'Fix login').id, 'claude started with [--resume].');
  });
});
