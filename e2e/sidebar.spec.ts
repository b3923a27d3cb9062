import { join } from 'node:path';
import { commit, createRepository, write } from '../test/projects/repository';
import { expect, rectOf, test } from './support';
import { expectAccessible } from './support/axe';
import { button, click, createShop, installAgents } from './support/launcher';

test.skip(process.platform === 'win32', 'The stand-in agents are shell scripts.');

test('the sidebar lists the tasks of all projects, those that wait first, and works by keyboard', async ({
  stoppedApp: app,
  desktop,
}) => {
  const { input } = desktop;
  installAgents(app, 'claude');
  const [shop, blog] = [createShop(app), createRepository(join(app.userHome, 'blog'))];
  await app.start();
  const shell = await app.pane();
  let page = await app.page();
  const sidebar = () => page.getByRole('navigation', { name: 'All tasks' });
  const rows = () => sidebar().getByRole('listitem');
  const link = (name: string) => sidebar().getByRole('button', { name, exact: true });
  const start = (name: string, project: string) =>
    app.run('task.new', { name, project, preset: 'claude', worktree: true });
  const ring = ({ pane }: { pane: string }, text: string) =>
    app.send(pane, String.raw`printf '\033]9;${text}\a'`);

  await test.step('it opens beside the terminal, which is no task', async () => {
    await click(desktop, button(page, 'Task sidebar'));
    await expect(sidebar()).toContainText('No task is open');
    const { x, width } = await rectOf(sidebar());
    expect([(await app.pane()).rect.x, (await rectOf(page.locator('.pane'))).x]).toEqual([
      x + width,
      x + width,
    ]);
    await input.type('echo still-$((1 + 1))\n');
    await app.waitForText(shell.id, 'still-2');
  });

  const [cart, dark, post] = [
    await start('Cart totals', shop),
    await start('Dark mode', shop),
    await start('Spring post', blog),
  ];

  await test.step('a row shows commits, lines and conflicts, and so does the command line', async () => {
    commit(cart.cwd, 'Totals', { 'README.md': 'Totals\nin cents\n' });
    write(dark.cwd, { 'README.md': 'Dark\n' });
    commit(shop, 'Elsewhere', { 'other.ts': '' });
    await expect(rows()).toHaveText([
      /^Spring post.*blog/,
      /^Cart totals.*shop↑1 ↓1\+2−1.*conflicts with Dark mode: README\.md/,
      /^Dark mode.*shop↓1\+1−1.*conflicts with Cart totals: README\.md/,
    ]);
    expect(await app.run('task.list')).toMatchObject([
      { ahead: 1, behind: 1, added: 2, removed: 1, conflicts: [{ with: 'Dark mode', files: ['README.md'] }] },
      { ahead: 0, behind: 1, added: 1, removed: 1 },
      { ahead: 0, behind: 0, added: 0, removed: 0, conflicts: [] },
    ]);
    expect((await app.cli('task', 'list')).stdout).toMatch(
      /1 ahead, 1 behind, \+2 -1[^]*conflicts with Dark mode: README\.md/,
    );
  });

  await test.step('those that need you come first and are named, and the focused row keeps its focus', async () => {
    await input.key('Control+Shift+E');
    await expect(link('Spring post')).toBeFocused();
    await ring(dark, 'Which <b>shade</b> of grey?');
    await expect(page.locator('.status-waiting')).toHaveText('1 needs you: Dark mode');
    await ring(cart, 'Round up or down?');
    await expect(rows()).toHaveText([
      /^Dark modeNotice\d+ s.*Which <b>shade<\/b> of grey\?/,
      /^Cart totals.*Round up or down\?/,
      /^Spring post/,
    ]);
    await expect(link('Spring post')).toBeFocused();
    await expectAccessible(page);
  });

  await test.step('arrows and Enter go to a task, Escape returns, and the shortcut hides it', async () => {
    for (const key of ['Home', 'ArrowDown', 'Enter']) await input.key(key);
    await expect(link('Cart totals')).toHaveAttribute('aria-current', 'true');
    await expect(page.locator('.xterm-helper-textarea')).toBeFocused();
    await expect(rows()).toHaveText([/^Dark mode/, /^Spring post/, /^Cart totals/]);
    await input.key('Control+Shift+E');
    await expect(link('Dark mode')).toBeFocused();
    await input.key('Escape');
    await input.type('echo typed-$((2 + 2))\n');
    await app.waitForText(cart.pane, 'typed-4');
    await input.key('Control+Shift+E');
    await expect(link('Dark mode')).toBeFocused();
    await input.key('Control+Shift+E');
    await expect(sidebar()).toBeHidden();
    await expect(page.locator('.xterm-helper-textarea')).toBeFocused();
  });

  await test.step('each window has its own, which a restart keeps, and a row leads to another window', async () => {
    const { window } = await app.run('tab.tear-off', { id: post.tab, x: 2000, y: 100 });
    await app.run('window.move', { id: window, width: 640, height: 400 });
    await app.cli('window', 'sidebar', window);
    await app.run('settings.set', { key: 'theme', value: 'dark' });
    await app.quit();
    await app.start();
    const home = (await app.windowOf(dark.tab)).id;
    await expect((await app.page(home)).getByRole('navigation', { name: 'All tasks' })).toBeHidden();
    page = await app.page(window);
    await expect(rows().first()).toContainText('conflicts with');
    await expectAccessible(page);
    await click(desktop, link('Dark mode'));
    await app.until('its window to have focus', ({ focus, windows }) =>
      windows.some(({ id, activeTab }) => id === focus.window && activeTab === dark.tab),
    );
    await click(desktop, button(sidebar(), 'Review Cart totals'));
    await expect(page.getByRole('tab', { selected: true })).toContainText('Cart totals');
    await expect(page.getByRole('tabpanel')).toContainText('in cents');
  });

  await test.step('an editor is no agent, and an agent goes by its title', async () => {
    await app.run('tab.new', { cwd: shop, command: ['vim', '--clean', '-n'] });
    await app.run('view.open', {
      view: 'reservations',
      window: (await app.windowOf(post.tab)).id,
      focus: true,
    });
    await page.getByRole('combobox', { name: 'Project' }).selectOption('shop');
    const agents = page.getByRole('region', { name: 'Agents' });
    await expect(agents).toContainText('1 other pane');
    await expect(rows()).toHaveCount(3);
    await expect(agents.getByRole('heading', { level: 3 })).toHaveText(['Cart totals', 'Dark mode']);
  });
});
