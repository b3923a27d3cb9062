// The choice of renderer, and what only WebGL can get wrong.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type App, type Desktop, expect, panesOf, rectOf, test, until } from '../support';
import { evaluateInMain } from '../support/main-process';
import { firstShell, rowsOf, waitForPixels } from '../support/terminal';

test.skip(process.platform === 'win32', 'These drive bash.');

const rendererOf = async (app: App, id: string) => (await app.run('pane.inspect', { id })).renderer;
const expectRenderer = (app: App, pane: string, name: string | null) =>
  expect.poll(() => rendererOf(app, pane), { timeout: 30_000 }).toBe(name);
const choose = (app: App, renderer: string) => app.run('settings.set', { key: 'renderer', value: renderer });
const diagnosis = async (app: App): Promise<string> =>
  (await app.run('app.check')).find(({ name }: any) => name === 'renderer').detail;

/** Has the pane fill itself with a colour, and waits for that on the real screen. */
async function expectToDraw(app: App, desktop: Desktop, pane: string, blue: number): Promise<void> {
  await app.send(pane, `printf '\\e[48;2;200;0;${blue}m\\e[2J\\e[m'`);
  await waitForPixels(app, desktop, pane, `#c800${blue.toString(16).padStart(2, '0')}`);
}

for (const scale of [1, 1.25]) {
  test(`at scale ${scale} a change of renderer resizes nothing, and both fill the pane`, async ({
    stoppedApp: app,
    desktop,
  }) => {
    await app.start({ args: [`--force-device-scale-factor=${scale}`] });
    const { pane, rows } = await firstShell(app);
    const resized = join(app.userHome, 'resized');
    await app.send(
      pane.id,
      `printf '\\e[48;2;200;0;9m\\e[2J\\e[m'; sh -c "trap 'touch resized' WINCH; while sleep 0.05; do :; done"`,
    );
    const filled = async () => {
      const { x, y, width, height } = (await app.pane()).rect;
      const [left, top, across, down] = [x, y, width, height].map((dips) => Math.round(dips * scale));
      return desktop.screen.capture({ x: left!, y: top!, width: across!, height: down! }).share('#c80009');
    };
    await expect.poll(filled).toBeGreaterThan(0.9);
    const withWebgl = await filled();
    expect(await diagnosis(app)).toMatch(/^webgl, because the setting "renderer" says so: ANGLE/);

    await choose(app, 'dom');
    await expectRenderer(app, pane.id, 'dom');
    await expect(rows.page().locator('canvas')).toHaveCount(0);
    await expect.poll(filled).toBeCloseTo(withWebgl, 2);
    expect(await diagnosis(app)).toBe('dom, because the setting "renderer" says so');

    await choose(app, 'webgl');
    await expectRenderer(app, pane.id, 'webgl');
    await expect.poll(filled).toBeCloseTo(withWebgl, 2);

    await choose(app, 'auto');
    await expect
      .poll(() => diagnosis(app))
      .toMatch(/^(dom, because WebGL would run in software|webgl, because there is a GPU)/);
    expect(existsSync(resized)).toBe(false);

    // The trap does see a resize.
    await app.run('window.move', { id: (await app.window()).id, width: 700, height: 500 });
    await until('the program to be resized', () => existsSync(resized));
  });
}

test('every face is the bundled font from its first glyph, in any window', async ({ app, desktop }) => {
  // The atlas keeps a glyph for each colour, so the second line is drawn afresh, long after the fonts have loaded.
  const line = (foreground: string) =>
    `printf '\\e[${foreground}m\\e[3mitalic \\e[23;1mbold \\e[22mПривет αβγ ⠋✻\\e[m\\n'`;
  const source = await app.window();
  await firstShell(app);
  const { tab, pane } = await app.run('tab.new', { focus: true });
  await expectRenderer(app, pane, 'webgl');
  await app.run('tab.tear-off', { id: tab, x: 2000, y: 100 });
  await app.run('window.close', { id: source.id });
  await expect.poll(() => desktop.screen.window(source.nativeId!)).toBeNull();
  const rows = await rowsOf(app, pane);
  await expect(rows).toContainText('ready$');

  await app.send(pane, `PS1=; clear; ${line('38;5;16')}; stty -echo`);
  await expect(rows).toHaveText(/^italic bold Привет αβγ ⠋✻$/);
  const hostHasSymbols = `[...opener.document.fonts].some((face) => /Symbols/.test(face.family) && face.status === 'loaded')`;
  await expect.poll(() => rows.page().evaluate(hostHasSymbols)).toBe(true);
  await rows.page().evaluate(`Promise.all([...document.fonts].map((face) => face.load()))`);
  await app.send(pane, line('38;2;0;0;0'));
  await expect(rows).toHaveText(/^(italic bold Привет αβγ ⠋✻){2}$/);
  const pictureOf = async (row: number) =>
    desktop.screen.capture(await rectOf(rows.locator('> div', { hasText: 'italic' }).nth(row)));
  await expect.poll(async () => (await pictureOf(1)).colours().length).toBeGreaterThan(10);
  await expect.poll(async () => (await pictureOf(0)).rgba().equals((await pictureOf(1)).rgba())).toBe(true);
});

test('20 visible panes all draw, and those past the limit get a context when one is free', async ({
  app,
  desktop,
}) => {
  const { id } = await app.window();
  await app.run('window.move', { id, x: 0, y: 0, width: 1900, height: 1000 });
  const split = async (pane: string, direction: string) =>
    (await app.run('pane.split', { id: pane, direction })).pane;
  let panes = [(await app.pane()).id];
  for (const direction of ['right', 'down', 'right', 'down', 'right']) {
    for (const pane of panes.slice(0, 20 - panes.length)) panes = [...panes, await split(pane, direction)];
  }
  const withWebgl = async () => {
    const found = [];
    for (const pane of panes) if ((await rendererOf(app, pane)) === 'webgl') found.push(pane);
    return found;
  };
  await expect.poll(withWebgl, { timeout: 60_000 }).toHaveLength(15);
  expect(await diagnosis(app)).toContain('; dom in 5 panes past the limit');
  for (const [index, pane] of panes.entries()) await expectToDraw(app, desktop, pane, index);

  for (const pane of (await withWebgl()).slice(0, 5)) await app.run('pane.close', { id: pane });
  panes = panesOf(await app.state()).map((pane) => pane.id);
  await expect.poll(withWebgl, { timeout: 60_000 }).toHaveLength(15);

  await test.step('hidden panes give theirs up', async () => {
    const { pane } = await app.run('tab.new', { focus: true });
    await expectRenderer(app, pane, 'webgl');
    await expectRenderer(app, panes[0]!, null);
  });
});

test('a pane goes on drawing when its context is lost or the GPU process dies, and gets WebGL back', async ({
  stoppedApp: app,
  desktop,
}) => {
  await app.start({ args: ['--inspect=0'] });
  const { pane, rows } = await firstShell(app);
  await expectToDraw(app, desktop, pane.id, 1);
  await rows.page().evaluate(`[...document.querySelectorAll('canvas')].find(({ xterm }) => xterm)
    .getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()`);
  await expect
    .poll(() => diagnosis(app), { intervals: [20] })
    .toMatch(/^dom for now, because a WebGL context was lost/);
  await expectToDraw(app, desktop, pane.id, 2);
  await expectRenderer(app, pane.id, 'webgl');
  await expectToDraw(app, desktop, pane.id, 3);

  await evaluateInMain(
    app,
    `process.kill(require('electron').app.getAppMetrics().find(({ type }) => type === 'GPU').pid, 'SIGKILL')`,
  );
  await expectRenderer(app, pane.id, 'dom');
  await expectToDraw(app, desktop, pane.id, 4);
  await expectRenderer(app, pane.id, 'webgl');
  await expectToDraw(app, desktop, pane.id, 5);
  expect((await app.pane()).pid).toBe(pane.pid);
});
