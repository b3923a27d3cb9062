import { readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '../test/projects/repository';
import { expect, isAlive, panesOf, test, until, type State } from './support';
import { expectAccessible } from './support/axe';
import { expectColour, openColourTab } from './support/colour-tab';
import { button, click } from './support/launcher';
import { evaluateInMain } from './support/main-process';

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

test('a killed renderer is replaced when main collects garbage meanwhile', async ({ stoppedApp: app }) => {
  await app.start({ args: ['--inspect=0', '--js-flags=--expose-gc'], pages: false });
  await evaluateInMain(
    app,
    `const host = require('electron').webContents.getAllWebContents().find((page) => page.getURL() !== 'about:blank');
     host.once('render-process-gone', () => { gc(); setImmediate(gc); });`,
  );
  const dead = await app.kill('renderer');
  await app.until('a new renderer', ({ pids }) => pids.renderer && pids.renderer !== dead);
  await app.window();
  expect((await app.state()).problems).toEqual([]);
});

test("the keeper's death is a problem until it is dealt with, and nothing but a shell runs unasked", async ({
  stoppedApp: app,
  desktop,
}) => {
  const program = (start: string) => [
    'sh',
    '-c',
    `echo agent ${start}; while read -r line; do eval "$line"; done`,
  ];
  const presets = [{ name: 'Agent', command: program('started'), resume: program('resumed') }];
  write(app.home, { 'settings.json': JSON.stringify({ welcome: false, presets }) });
  const folder = join(app.userHome, 'café dir');
  const runsOf = (name: string) => readFileSync(join(app.userHome, name), 'utf8');
  write(
    folder,
    { serve: '#!/bin/sh\necho "$1" >> ~/served; echo "ready on $((6*7))"; read -r line\n' },
    0o755,
  );
  await app.start();
  const shell = await app.pane();
  const agent = await app.run('task.new', { name: 'Work', project: folder, preset: 'Agent' });
  await app.send(shell.id, `cd '${folder}'; ./serve "it's up"`);
  const job = await app.run('tab.new', {
    focus: true,
    command: ['sh', '-c', 'echo ran >> ~/runs; echo working; exec cat'],
  });
  await app.until('the new folder', (state) => panesOf(state)[0].cwd === folder);
  const savedTexts = () =>
    readdirSync(join(app.home, 'terminals'), { withFileTypes: true })
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
      .join();
  await until('the text to be saved', () =>
    ['ready on 42', '"job"', 'working', 'agent started'].every((text) => savedTexts().includes(text)),
  );
  const page = await app.page();
  const doctor = async () => (await app.cli('doctor')).code;

  await app.kill('keeper');
  await app.until('a new shell', (state) => panesOf(state)[0].pid && panesOf(state)[0].pid !== shell.pid);
  await app.send(shell.id, 'echo "in $PWD"');
  expect(await app.waitForText(shell.id, `in ${folder}`)).toMatch(
    /ready on 42\n── Ended\. .* \d\d:\d\d ──\n/,
  );
  await app.waitForText(job.pane, 'working');
  await expect(page.getByText('is not running, and waits for you')).toBeVisible();
  expect(panesOf(await app.state()).map(({ attention }) => attention)).toEqual([true, true, false]);
  await expect(page.locator(`[data-tab="${agent.tab}"]`)).toHaveAccessibleName(/needs you/);
  expect(await doctor()).toBe(1);
  await expect
    .poll(() => readFileSync(join(app.home, 'launcher-events.log'), 'utf8'))
    .toContain('keeper.died');

  await click(desktop, button(page, 'Logs and problems'));
  await expectAccessible(page);
  await click(desktop, button(page, 'Resume all'));
  await app.waitForText(agent.pane, /agent started[^]*Ended[^]*agent resumed/);
  await expect(button(page, '1 problem')).toBeVisible();
  expect([runsOf('runs'), runsOf('served')]).toEqual(['ran\n', "it's up\n"]);

  await click(desktop, button(page, 'Close the dock'));
  await expect(page.locator('.xterm-helper-textarea')).toBeFocused();
  await desktop.input.key('Enter');
  await expect.poll(() => runsOf('runs')).toBe('ran\nran\n');
  await expect(button(page, 'Healthy')).toBeVisible();
  expect(await doctor()).toBe(0);

  await app.run('pane.select', { id: shell.id });
  await app.run('pane.send', { id: shell.id, text: 'half typed' });
  await expect(page.getByText(`Interrupted: /bin/sh ./serve 'it'\\''s up'`)).toBeVisible();
  await click(desktop, button(page, 'Run again'));
  await expect.poll(() => runsOf('served')).toBe("it's up\nit's up\n");
  await expect(app.run('pane.rerun', { id: shell.id })).rejects.toMatchObject({ code: 'nothing-to-rerun' });

  await test.step('a pane whose last bell is in the future, as after the clock is set back, rings again', async () => {
    const marked = (is: boolean) =>
      app.until(`its mark to be ${is}`, (state) => panesOf(state)[1].attention === is);
    await app.send(agent.pane, `printf '\\a'`);
    await marked(true);
    for (const id of [agent.pane, shell.id]) await app.run('pane.select', { id });
    await marked(false);
    await app.quit();
    const file = join(app.home, 'layout.db');
    const saved = readFileSync(file, 'latin1');
    expect(saved).toContain('"heardAt":1');
    writeFileSync(file, saved.replaceAll('"heardAt":1', '"heardAt":2'), 'latin1');
    await app.start();
    await marked(false);
    await app.send(agent.pane, `printf '\\a'`);
    await marked(true);
  });
});

test('a damaged database is set aside and live panes are adopted; a newer one is refused untouched', async ({
  app,
}) => {
  const file = join(app.home, 'layout.db');
  const [moved] = panesOf(await app.state());
  const { pane: kept } = await app.run('tab.new', { task: 'kept' });
  await app.run('pane.move', { id: moved.id, to: kept });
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
  expect(new Set(state.windows[0].tabs.map(({ task }) => task))).toEqual(new Set(['kept']));
  const aside = /kept as (.+)\.$/.exec(state.problems.join())![1];
  expect(readFileSync(aside, 'utf8')).toBe(rubbish);
});
