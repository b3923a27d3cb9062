import { write } from '../test/projects/repository';
import { App, expect, panesOf, tabsOf, test, until } from './support';
import { expectAccessible } from './support/axe';
import { answer, createShop, installAgents, openQuickLauncher } from './support/launcher';

test.skip(process.platform === 'win32', 'The stand-in agents are shell scripts.');

test('the palette runs any command, and asks for its arguments', async ({ app, desktop }) => {
  const { input } = desktop;
  const window = await app.window();
  await app.run('window.move', { id: window.id, width: 640 });
  const page = await app.page();
  const field = page.getByRole('combobox');
  const open = async (key = 'Control+Shift+P') => {
    await expect(field).toBeHidden();
    await input.key(key);
    await expect(field).toBeFocused();
  };

  await test.step('it shows shortcuts, and does what they do', async () => {
    await open();
    await input.type('split');
    await expect(page.getByRole('option', { name: 'Split right' })).toContainText('Ctrl+Shift+D');
    await expect(page.getByRole('option', { name: 'Pane: split' })).toBeVisible();
    await expectAccessible(page);
    await input.type(' down\n');
    const [, below] = await app.until('a split', (state) => panesOf(state).length === 2 && panesOf(state));
    await app.waitForText(below!.id);
    await expect(page.locator('.xterm textarea').nth(1)).toBeFocused();
    await input.type('echo typed-$((1 + 1))\n');
    await app.waitForText(below!.id, 'typed-2');
  });

  await test.step('it asks for what is required, and offers the rest', async () => {
    await open();
    await answer(desktop, page, 'task new', 'Task: new');
    await answer(desktop, page, 'Chores');
    await expect(page.getByRole('option', { selected: true })).toContainText('Run');
    await answer(desktop, page, 'command', 'Command');
    await answer(desktop, page, String.raw`printf "<%s>" $HOME\x "a b"`);
    await expect(page.getByRole('option', { selected: true })).toContainText('Run');
    await input.key('Enter');
    const tab = await app.until('the task', (state) => tabsOf(state).find(({ task }) => task === 'Chores'));
    await app.waitForText(tab.panes[0]!.id, String.raw`<$HOME\x><a b>`);
  });

  await test.step('a mistake is explained in place, and Backspace goes back', async () => {
    await open();
    await answer(desktop, page, 'window move', 'Window: move');
    await answer(desktop, page, '', 'This window');
    await answer(desktop, page, 'width', 'Width');
    await answer(desktop, page, 'wide');
    await expect(page.getByRole('alert')).toHaveText('"wide" is not a number.');
    for (let presses = 0; presses <= 'wide'.length; presses++) await input.key('Backspace');
    await expect(page.getByRole('option', { selected: true })).toContainText('Run');
    await input.key('Escape');
  });

  await test.step("it shows a command's output", async () => {
    await open();
    await answer(desktop, page, 'task list', 'Task: list');
    await answer(desktop, page, '', 'Run');
    await expect(page.getByRole('region', { name: 'Output' })).toContainText(/exited +Chores/);
    await expectAccessible(page);
    await input.key('Escape');
  });

  await test.step('the arrows reach the last of many tabs', async () => {
    let last = { tab: '' };
    for (let count = 0; count < 14; count++) last = await app.run('tab.new', { command: ['cat'] });
    // Key events can overtake main's messages, so wait until the window has received the last tab.
    await expect(page.locator('.strip-overflow')).toContainText('+11');
    await open('Control+Shift+O');
    await input.key('ArrowUp');
    await expect(page.getByRole('option', { selected: true })).toHaveAttribute('aria-posinset', '16');
    await expect(page.getByRole('option', { selected: true })).toBeInViewport({ ratio: 0.9 });
    await input.key('Enter');
    await app.until('that tab', ({ windows }) => windows[0]!.activeTab === last.tab);
  });
});

test('the quick launcher opens from any program, and restores focus', async ({
  stoppedApp: app,
  desktop,
}) => {
  const { input, screen } = desktop;
  installAgents(app, 'claude');
  const shop = createShop(app);
  await app.start();
  await app.run('open', { folder: shop });
  await app.run('layout.save', { name: 'Morning' });
  const other = await desktop.openOtherProgram();
  const gone = () =>
    app.until('the overlay to go', ({ windows }) => windows.every(({ owner }) => owner.kind !== 'overlay'));

  await test.step('Escape returns to the program that had focus', async () => {
    const page = await openQuickLauncher(app, desktop);
    await expect(page.getByRole('option')).toContainText([
      /bash.*Tab/,
      /Morning.*Layout/,
      /shop.*Project/,
      /Claude Code.*Preset/,
    ]);
    await expectAccessible(page);
    await input.key('Escape');
    await until('the other program to be in front', () => screen.foreground() === other.id);
    await input.type('still here\n');
    await expect.poll(() => other.typed()).toContain('still here');
  });

  await test.step('it starts an agent on a new task, and a make target', async () => {
    let page = await openQuickLauncher(app, desktop);
    await answer(desktop, page, 'claude', 'Claude Code');
    await input.type('Refunds');
    await expect(page.getByRole('option', { selected: true })).toContainText(
      'Start Refundsin a new worktree',
    );
    await input.key('Enter');
    await app.until('the task to have focus', ({ windows, focus }) =>
      windows.some(({ id, owner }) => id === focus.window && owner.task === 'Refunds'),
    );
    await gone();

    page = await openQuickLauncher(app, desktop);
    await answer(desktop, page, 'greet', 'make greet');
    const tab = await app.until('its tab', (state) =>
      tabsOf(state).find(({ title }) => title === 'make greet'),
    );
    await app.waitForText(tab.panes[0]!.id, 'hello from make');
    await gone();
  });

  await test.step('a key that is taken is reported, and another works at once', async () => {
    const second = new App(desktop, { pages: false, focus: false });
    try {
      await second.start();
      const problems = async () => (await second.state()).problems;
      await expect.poll(problems).toEqual([expect.stringMatching(/Ctrl\+Alt\+Space, is taken/)]);
      write(second.home, { 'settings.json': '{ "shortcuts": { "quickLauncher": "ctrl+alt+j" } }' });
      await expect.poll(problems).toEqual([]);
      await input.key('Control+Alt+J');
      await second.until('its quick launcher', ({ windows }) =>
        windows.some(({ owner }) => owner.kind === 'overlay'),
      );
    } finally {
      await second.dispose();
    }
  });
});
