import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, isAlive, panesOf, test, until, type State } from './support';
import { expectColour, openColourTab } from './support/colour-tab';

const sessionOf = ({ windows }: State) =>
  windows.map(({ id, bounds, activeTab, tabs }) => ({
    id,
    bounds,
    activeTab,
    tabs: tabs.map(({ id: tab, task, panes }) => ({
      tab,
      task,
      panes: panes.map(({ id: pane, pid, name, rect }) => ({ pane, pid, name, rect })),
    })),
  }));

test('the session is restored after a killed renderer, a killed main and a quit', async ({
  app,
  desktop,
}) => {
  const { screen, input } = desktop;
  const shell = await app.pane();
  await app.run('pane.split', { id: shell.id, direction: 'down' });
  const { tab, pane } = await openColourTab(app, 'ff00ff', { task: 'paint' });
  const { window } = await app.run('tab.tear-off', { id: tab, x: 2100, y: 200, focus: true });
  await app.run('window.move', { id: window, width: 701, height: 403 });
  const session = sessionOf(await app.state());

  const expectRestored = async (before: string, after: string) => {
    const state = await app.until(
      'every window to paint',
      (now) => now.windows.every(({ painted }) => painted) && now,
    );
    expect(sessionOf(state)).toEqual(session);
    for (const { nativeId, bounds } of state.windows)
      expect(screen.window(nativeId!)).toMatchObject({ mapped: true, bounds });
    await expectColour(app, desktop, pane, before);
    await app.until('focus to be where it was', ({ focus }) => focus.window === window);
    await input.type(`${after}\n`);
    await expectColour(app, desktop, pane, after);
    await expect.poll(() => screen.taskbar().length).toBe(2);
  };

  const { main } = (await app.state()).pids;
  const dead = await app.kill('renderer');
  await app.until('a new renderer', ({ pids }) => pids.renderer && pids.renderer !== dead);
  await expectRestored('ff00ff', '00ffff');
  expect((await app.state()).pids.main).toBe(main);

  await app.kill('main');
  await app.start();
  await expectRestored('00ffff', 'ffff00');

  await app.quit();
  await app.start();
  await expectRestored('ffff00', '00ff00');

  const { keeper } = (await app.state()).pids;
  await app.quit({ endPanes: true });
  const pids = [
    keeper!,
    ...session.flatMap(({ tabs }) => tabs.flatMap(({ panes }) => panes.map(({ pid }) => pid!))),
  ];
  await until('the panes and the keeper to end', () => !pids.some(isAlive));
});

test("after the keeper's death shells restart where they were, and other commands wait for a key", async ({
  app,
  desktop,
}) => {
  const folder = join(app.userHome, 'café dir');
  const runs = join(app.userHome, 'runs');
  mkdirSync(folder);
  const shell = await app.pane();
  await app.send(shell.id, `cd '${folder}'; echo "a$((6*7))"`);
  const job = await app.run('tab.new', {
    focus: true,
    command: ['sh', '-c', `echo ran >> ${runs}; echo working; exec cat`],
  });
  await app.waitForText(job.pane, 'working');
  await app.until('the new folder', (state) => panesOf(state)[0].cwd === folder);
  const savedTexts = () =>
    readdirSync(join(app.home, 'terminals'), { withFileTypes: true })
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
      .join();
  await until('the text to be saved', () => /a42/.test(savedTexts()) && /working/.test(savedTexts()));

  await app.kill('keeper');
  await app.until('a new shell', (state) => panesOf(state)[0].pid && panesOf(state)[0].pid !== shell.pid);
  await app.send(shell.id, 'echo "in $PWD"');
  expect(await app.waitForText(shell.id, `in ${folder}`)).toContain('a42');
  await app.waitForText(job.pane, 'working');
  await expect((await app.page()).getByText('waits for you')).toBeVisible();
  expect(readFileSync(runs, 'utf8')).toBe('ran\n');

  await desktop.input.key('Enter');
  await expect.poll(() => readFileSync(runs, 'utf8')).toBe('ran\nran\n');
});

test('a damaged database is set aside and live panes are adopted; a newer one is refused untouched', async ({
  app,
}) => {
  const file = join(app.home, 'layout.db');
  await app.run('tab.new', { task: 'kept' });
  const pids = panesOf(await app.state())
    .map(({ pid }) => pid)
    .sort();
  await app.quit();

  // The schema's version is at this offset in SQLite's header.
  const newer = readFileSync(file);
  newer.writeUInt32BE(999, 60);
  writeFileSync(file, newer);
  const refused = await app.cli('start', '--json');
  expect(refused).toMatchObject({ code: 2, json: { error: { message: expect.stringMatching(/newer/) } } });
  expect(readFileSync(file).equals(newer)).toBe(true);

  const rubbish = 'not a database '.repeat(100);
  for (const suffix of ['-wal', '-shm']) rmSync(file + suffix, { force: true });
  writeFileSync(file, rubbish);
  const state = await app.start();
  expect(
    panesOf(state)
      .map(({ pid }) => pid)
      .sort(),
  ).toEqual(pids);
  expect(state.windows[0].tabs.map(({ task }) => task)).toContain('kept');
  const aside = /kept as (.+)\.$/.exec(state.problems.join())![1];
  expect(readFileSync(aside, 'utf8')).toBe(rubbish);
});
