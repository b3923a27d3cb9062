import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expectWindowsToJoinTasks, visibleBounds, x11 } from './reconcile/other-windows';
import { expect, pointOf, test, until } from './support';
import { expectAccessible } from './support/axe';
import { openQuickLauncher } from './support/launcher';
import { killAll } from './support/processes';

test.skip(process.platform !== 'linux', 'These tests start xterm and Chromium on an X server.');

test('xterm and Chromium windows belong to a task', async ({ app, desktop }) => {
  test.slow();
  await expectWindowsToJoinTasks(app, desktop);
});

test('the map attaches and moves a window, and a pane needs a grant to see it', async ({ app, desktop }) => {
  const { input } = desktop;
  const { pane } = await app.run('tab.new', { task: 'web' });
  const { id, close } = await desktop.openOtherProgram({ x: 2600, y: 400 });
  x11(desktop, 'xdotool', 'set_window', '--name', '<img src=x> notes', id);
  await app.run('view.open', { view: 'windows', focus: true });
  const page = await app.page();
  const drawn = page.locator(`[data-foreign="${id}"]`);
  await expect(drawn).toContainText('<img src=x> notes');
  await expectAccessible(page);

  const windowsBefore = x11(desktop, 'xwininfo', '-root', '-children');
  await input.click(await pointOf(drawn));
  await until('the menu', () => x11(desktop, 'xwininfo', '-root', '-children') !== windowsBefore);
  for (const key of ['ArrowDown', 'Enter']) await input.key(key);
  await expect(drawn).toHaveAttribute('data-attached', 'true');
  expect((await app.state()).foreign).toMatchObject([{ nativeId: id, task: 'web' }]);
  const from = await pointOf(drawn);
  await input.drag(from, { x: from.x + 60, y: from.y });
  await expect.poll(() => visibleBounds(desktop, id).x).toBeGreaterThan(2700);

  await app.waitForText(pane);
  const count = `echo "listed $(mullion state --json | grep -c notes)"`;
  await app.send(pane, count);
  await app.waitForText(pane, 'listed 0');
  await app.run('grant.add', { grant: 'other-windows', pane });
  await app.send(pane, count);
  await app.waitForText(pane, 'listed 1');

  // The X server gives the next client the ids of the last one that left.
  const { pids } = await app.state();
  process.kill(pids.main, 'SIGSTOP');
  const successor = await close()
    .then(() => desktop.openOtherProgram())
    .finally(() => process.kill(pids.main, 'SIGCONT'));
  expect(successor.id).toBe(id);
  await expect.poll(async () => (await app.state()).foreign).toMatchObject([{ nativeId: id, task: null }]);
});

test('an application or an editor that is opened for a task joins it', async ({
  stoppedApp: app,
  desktop,
}) => {
  const { input, screen } = desktop;
  const data = join(app.home, 'share');
  mkdirSync(join(data, 'applications'), { recursive: true });
  const install = (id: string, ...lines: string[]) =>
    writeFileSync(
      join(data, 'applications', `${id}.desktop`),
      ['[Desktop Entry]', 'Type=Application', ...lines, ''].join('\n'),
    );
  install('pad', 'Name=Sketch pad', 'Exec=sh -c "xterm -T \'my sketch\' -e cat &" %U');
  install('handover', 'Name=Handover', 'Exec=true');
  install('top', 'Name=Console tool', 'Exec=sh -c "echo from-a-desktop-entry; cat"', 'Terminal=true');
  install('hidden', 'Name=Hidden', 'Exec=true', 'NoDisplay=true');
  await app.start({ env: { XDG_DATA_HOME: data, VISUAL: join(data, 'gedit') } });
  const names = (await app.run('app.list')).map(({ name }: { name: string }) => name);
  expect(['Sketch pad', 'Hidden'].map((name) => names.includes(name))).toEqual([true, false]);
  const { window } = await app.run('tab.new', { task: 'web', focus: true });
  const taskOf = async (title: string) =>
    (await app.state()).foreign.find((each) => each.title === title)?.task;
  const launch = async (text: string) => {
    const page = await openQuickLauncher(app, desktop);
    await input.type(text);
    await expect(page.getByRole('option').first()).toContainText(text, { ignoreCase: true });
    await input.key('Enter');
    return page;
  };

  const launcher = await launch('sketch pad');
  await expect(launcher.getByRole('option').first()).toContainText('Start it for web');
  await input.key('Enter');
  await expect.poll(() => taskOf('my sketch')).toBe('web');

  const file = join(app.home, 'a.txt');
  writeFileSync(file, '');
  writeFileSync(join(data, 'gedit'), '#!/bin/sh\nexec xterm -T editor -e cat\n', { mode: 0o755 });
  await app.run('editor.open', { path: file, task: 'web' });
  await expect.poll(() => taskOf('editor')).toBe('web');
  await killAll((await app.state()).foreign.map(({ pid }) => pid!));

  // The launch ends at once, and some other process opens a window.
  await app.run('app.start', { app: 'Handover', task: 'web' });
  const { id } = await desktop.openOtherProgram();
  const offer = (await app.page(window)).getByRole('region', { name: 'Attach a window' });
  await expect(offer).toContainText('opened for web');
  const other = async () => (await app.state()).foreign.find(({ nativeId }) => nativeId === id)!;
  expect((await other()).task).toBeNull();
  await app.run('window.focus', { id: window });
  await input.click(await pointOf(offer.getByRole('button', { name: 'Attach it' })));
  await expect.poll(async () => (await other()).task).toBe('web');

  x11(desktop, 'xdotool', 'set_window', '--name', 'quarterly figures', id);
  await expect.poll(() => taskOf('quarterly figures')).toBe('web');
  desktop.outside.sendToDesktop(id, 1);
  await app.until('it to be out of view', ({ foreign }) => !foreign[0]!.shown);
  await launch('quarterly');
  await expect.poll(() => screen.foreground()).toBe(id);

  await app.run('app.start', { app: 'Console tool', task: 'web' });
  const tab = (await app.window(window)).tabs.at(-1)!;
  expect(tab.task).toBe('web');
  await app.waitForText(tab.panes[0]!.id, 'from-a-desktop-entry');
});
