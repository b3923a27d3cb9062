import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '../test/projects/repository';
import { type App, type Desktop, expect, isAlive, panesOf, pointOf, test, until } from './support';
import { expectAccessible } from './support/axe';
import { answer, button, click, openQuickLauncher } from './support/launcher';

const rect = (x: number, y: number, width: number, height: number) => ({ x, y, width, height });

/** The observed bounds of each window, from left to right. */
async function observedBoundsOf(app: App, { screen }: Desktop) {
  const { windows } = await app.state();
  return windows
    .map(({ nativeId }) => screen.window(nativeId!)!.bounds)
    .sort((a, b) => a.x - b.x || a.y - b.y);
}

test('windows are arranged, sent, gathered and put back, and focus moves by direction', async ({
  app,
  desktop,
}) => {
  const { input, screen } = desktop;
  const first = await app.window();
  const opened = [];
  for (const task of ['api', 'api', 'web']) opened.push(await app.run('tab.new', { task, newWindow: true }));
  const bounds = () => observedBoundsOf(app, desktop);
  const cascade = await bounds();
  const quarters = [
    rect(0, 0, 960, 540),
    rect(0, 540, 960, 540),
    rect(960, 0, 960, 540),
    rect(960, 540, 960, 540),
  ];

  await test.step('each shape, and undo, without taking focus', async () => {
    const other = await desktop.openOtherProgram();
    expect((await app.cli('arrange', 'grid')).code).toBe(0);
    expect(await bounds()).toEqual(quarters);
    await app.run('arrange.main-stack');
    expect(await bounds()).toEqual([
      rect(0, 0, 1152, 1080),
      ...[0, 360, 720].map((y) => rect(1152, y, 768, 360)),
    ]);
    expect(screen.window(first.nativeId!)!.bounds.width).toBe(1152);
    await app.cli('arrange', 'columns', '--monitor', 'all');
    expect(await bounds()).toEqual([0, 960, 1920, 2880].map((x) => rect(x, 0, 960, 1080)));
    for (let step = 0; step < 3; step++) await app.run('arrange.undo');
    expect(await bounds()).toEqual(cascade);
    expect(await app.run('focus.toward', { direction: 'right' })).toMatchObject({ window: null });
    expect(screen.foreground()).toBe(other.id);
    await other.close();
  });

  await test.step("a pane may not rearrange other tasks' windows", async () => {
    await app.send(opened[2].pane, `mullion arrange main-stack --main ${opened[2].window}`);
    await app.waitForText(opened[2].pane, 'needs the "arrange" grant');
    expect(await bounds()).toEqual(cascade);
  });

  await test.step('a half, and the next monitor', async () => {
    await app.run('window.send', { id: opened[2].window, to: 'right' });
    await app.cli('window', 'send', opened[2].window, 'next-monitor');
    expect((await bounds()).at(-1)).toEqual(rect(2880, 0, 960, 1080));
  });

  await test.step('keys go to the next pane, and then to the next window', async () => {
    await app.run('window.send', { id: opened[1].window, to: 'next-monitor' });
    const { pane } = await app.run('pane.split', { id: opened[1].pane });
    await app.run('window.focus', { id: opened[1].window });
    for (const target of [pane, opened[2].pane]) {
      await app.waitForText(target);
      await input.key('Control+Shift+L');
      await app.until(
        'focus to move',
        ({ focus, windows }) => windows.find(({ id }) => id === focus.window)?.tabs[0]!.activePane === target,
      );
      await expect(
        (await app.page((await app.state()).focus.window!)).locator(`[data-pane="${target}"] :focus`),
      ).toBeAttached();
      await input.type(`for ${target}`);
      await app.waitForText(target, `for ${target}`);
    }
  });

  await test.step('a gathered task keeps its processes, and undo gives its windows back', async () => {
    const [before, pids] = [await bounds(), panesOf(await app.state()).map(({ pid }) => pid!)];
    const { window } = (await app.cli('task', 'gather', 'api', '--json')).json;
    expect((await app.window(window)).tabs.map(({ task }) => task)).toEqual(['api', 'api']);
    expect(await bounds()).toHaveLength(3);
    await app.run('arrange.undo');
    expect(await bounds()).toEqual(before);
    expect(pids.filter(isAlive)).toEqual(pids);
    expect(await app.run('drift.list', { faults: true })).toEqual([]);
  });
});

test('a named layout restores its windows, and an untrusted one asks first', async ({ app, desktop }) => {
  const repository = join(app.userHome, 'my repo');
  mkdirSync(join(repository, 'src'), { recursive: true });
  const starts = () => readFileSync(join(repository, 'starts'), 'utf8').length;
  const command = ['sh', '-c', 'printf x >> starts; exec cat'];
  const pids = async () =>
    panesOf(await app.state())
      .map(({ pid }) => pid)
      .sort();
  const api = await app.run('tab.new', { task: 'api', newWindow: true, cwd: repository, command });
  const { pane: shell } = await app.run('pane.split', { id: api.pane, direction: 'down' });
  await app.send(shell, 'cd src; echo "in $PWD"');
  await app.waitForText(shell, `in ${repository}`);
  await app.run('arrange.grid', { monitor: 'all' });
  const saved = await observedBoundsOf(app, desktop);
  expect((await app.cli('layout', 'save', 'Morning')).stdout).toBe('Saved Morning: 2 windows, 3 panes\n');

  await test.step('it reuses what runs', async () => {
    const before = await pids();
    await app.run('tab.move', { id: api.tab, window: (await app.window()).id });
    expect((await app.cli('layout', 'apply', 'morning', '--json')).json.started).toEqual([]);
    expect([await observedBoundsOf(app, desktop), await pids()]).toEqual([saved, before]);
  });

  await test.step('it starts what is missing, once, and fits one monitor', async () => {
    await app.run('tab.close', { id: api.tab });
    desktop.monitors.unplug(1);
    await app.until('one monitor', ({ monitors }) => monitors.length === 1);
    for (const started of [2, 0])
      expect((await app.run('layout.apply', { name: 'Morning' })).started).toHaveLength(started);
    expect(await observedBoundsOf(app, desktop)).toEqual([rect(0, 0, 960, 1080), rect(960, 0, 960, 1080)]);
    const tab = (await app.state()).windows.at(-1)!.tabs[0]!;
    expect(tab).toMatchObject({
      task: 'api',
      panes: [{ command }, { cwd: join(repository, 'src'), rect: { y: 546 } }],
    });
    await expect.poll(starts).toBe(2);
  });

  const file = join(repository, 'imported.json');
  const ran = join(repository, 'ran');
  await test.step('the CLI refuses untrusted commands, and shows them', async () => {
    await app.cli('layout', 'export', 'Morning', file);
    const text = readFileSync(file, 'utf8');
    expect(text).toContain('"cwd": "src"');
    writeFileSync(file, text.replace('printf x >> starts', 'touch ran # <b>'));
    const refused = await app.cli('layout', 'apply', file);
    expect([refused.code, refused.stderr]).toEqual([2, expect.stringMatching(/sh -c "touch ran.*--trust/s)]);
    await app.run('layout.import', { file });
  });

  await test.step('the interface asks', async () => {
    const { window } = await app.run('view.open', { view: 'windows', focus: true });
    const page = await app.page(window);
    const dialog = page.getByRole('dialog');
    await page.getByRole('button', { name: /^imported/ }).click();
    await expect(dialog).toContainText('touch ran # <b>');
    await expectAccessible(page);
    await desktop.input.key('Enter');
    await expect(dialog).toBeHidden();
    expect([existsSync(ran), (await pids()).length]).toEqual([false, 3]);
    await page.getByRole('button', { name: /^imported/ }).click();
    await desktop.input.click(await pointOf(dialog.getByRole('button', { name: 'Run 1 command' })));
    await until('the command to run', () => existsSync(ran));
  });
});

test('a layout is applied from the palette and from the quick launcher', async ({ app, desktop }) => {
  const { input, screen } = desktop;
  const layout = (tab: object) => JSON.stringify({ mullionLayout: 1, windows: [{ tabs: [tab] }] });
  write(join(app.home, 'layouts'), {
    'Plain.json': layout({ task: 'plain' }),
    'Foreign.json': layout({ task: 'foreign', command: ['sh', '-c', 'exec cat'] }),
    'Moved.json': layout({ cwd: '~/gone' }),
  });
  const typeInto = async (task: string) => {
    const window = await app.until(`${task} to have focus`, ({ windows, focus }) =>
      windows.find(({ id, owner }) => id === focus.window && owner.task === task),
    );
    const { id } = await app.pane(window.tabs[0]!.panes[0]!.id);
    await expect((await app.page(window.id)).locator(`[data-pane="${id}"] :focus`)).toBeAttached();
    await input.type('arrived');
    await app.waitForText(id, 'arrived');
  };

  await test.step('the palette applies one', async () => {
    const page = await app.page();
    await input.key('Control+Shift+P');
    await expect(page.getByRole('combobox')).toBeFocused();
    await answer(desktop, page, 'layout apply', 'Layout: apply');
    await answer(desktop, page, 'Plain', /Plain.*1 pane/);
    await typeInto('plain');
    await expect(page.getByRole('dialog')).toBeHidden();
  });

  await test.step('so does the quick launcher, which stays after a failure or a refusal', async () => {
    const other = await desktop.openOtherProgram();
    const page = await openQuickLauncher(app, desktop);
    await answer(desktop, page, 'Moved', /Moved.*Layout/);
    await expect(page.getByRole('alert')).toContainText('gone is not a folder');
    await input.key('Control+A');
    await answer(desktop, page, 'Foreign', /Foreign.*Layout/);
    await expect(page.getByRole('dialog')).toContainText('exec cat');
    await input.key('Escape');
    await expect(page.getByRole('dialog')).toBeHidden();
    await expect(page.getByRole('combobox')).toBeFocused();
    expect(panesOf(await app.state())).toHaveLength(2);
    await input.key('Enter');
    await click(desktop, button(page, 'Run 1 command'));
    await typeInto('foreign');
    await app.until('the overlay to go', ({ windows }) =>
      windows.every(({ owner }) => owner.kind !== 'overlay'),
    );
    expect(screen.foreground()).not.toBe(other.id);
  });
});
