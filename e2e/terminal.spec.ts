import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, offset, pointOf, rectOf, test } from './support';
import { expectAccessible } from './support/axe';
import {
  fillClipboard,
  firstShell,
  readClipboard,
  record,
  rowsOf,
  focusTerminal,
  waitForPixels,
} from './support/terminal';

test.skip(process.platform === 'win32', 'These drive bash.');

test('true colour, wide characters and emoji are drawn where the keeper says they are', async ({
  app,
  desktop,
}) => {
  const { pane } = await firstShell(app);
  const block = (blue: number) => `\x1b[48;2;18;200;${blue}m  \x1b[m`;
  const wide = '漢😀👩‍👩‍👧🫠❤️e\u0301';
  const lines = [`${wide}${block(1)}\x1b[6n`, `${'-'.repeat(14)}${block(2)}`];
  lines.push(`\x1b[?2027h${wide}${block(3)}\x1b[6n\x1b[?2027l`, `${'-'.repeat(11)}${block(4)}`);
  const received = await record(app, pane.id, `${lines.join('\r\n')}\r\n`);
  await expect.poll(received).toBe('\x1b[1;17R\x1b[3;14R');

  const expectAligned = async () => {
    await waitForPixels(app, desktop, pane.id, '#12c804');
    const picture = desktop.screen.capture((await app.pane()).rect);
    const pixels = Array.from({ length: 100 * picture.width }, (_, at) =>
      picture.colourAt(at % picture.width, Math.floor(at / picture.width)),
    );
    const [first, second, third, fourth] = [1, 2, 3, 4].map(
      (blue) => pixels.indexOf(`#12c80${blue}`) % picture.width,
    );
    expect(Math.abs(first! - second!)).toBeLessThan(2);
    expect(Math.abs(third! - fourth!)).toBeLessThan(2);
    expect(first).toBeGreaterThan(third! + 10);
  };
  await expect(expectAligned).toPass({ timeout: 10_000 });
  await app.quit();
  await app.start();
  await expect(expectAligned).toPass({ timeout: 10_000 });
});

test('queries are answered once, in a visible pane and in a hidden one', async ({ app, desktop }) => {
  const { pane, rows } = await firstShell(app);
  const hidden = (await app.run('tab.new')).pane;
  await app.waitForText(hidden);
  const queries = '\x1b[c\x1b[5n\x1b[?25$p\x1b]11;?\x07\x1b]52;c;?\x07';
  const [shown, unseen] = [await record(app, pane.id, queries), await record(app, hidden, queries)];

  // A key typed after the queries were drawn would arrive behind any second answer.
  await expect(rows).toContainText('recording');
  await desktop.input.type('.');
  await app.run('pane.send', { id: hidden, text: '.' });
  const answers = /^\x1b\[\?1;2c\x1b\[0n\x1b\[\?25;1\$y\x1b\]11;rgb:(..)..\/(..)..\/(..)..\x1b\\\.$/;
  await expect.poll(shown).toMatch(answers);
  await expect.poll(unseen).toBe(shown());
  const background = desktop.screen.capture(pane.rect).colours()[0];
  expect(shown().replace(answers, '#$1$2$3')).toBe(background);
});

test('a selection reaches the real clipboard, and a paste cannot close its own brackets', async ({
  app,
  desktop,
}) => {
  const { pane, rows } = await firstShell(app);
  const { input } = desktop;
  const received = await record(app, pane.id, '\x1b[?2004h\x1b[1mcafé\x1b[m\r\n');
  await input.click(await pointOf(rows.getByText('café')), { count: 2 });
  await expect.poll(() => readClipboard(app, 'primary')).toBe('café');
  await input.key('Control+Shift+C');
  await expect.poll(() => readClipboard(app)).toBe('café');

  await fillClipboard(app, 'a\x1b[20\x1b[201~1~\x03\nb');
  await input.key('Control+Shift+V');
  await expect.poll(received).toBe('\x1b[200~a[201~\rb\x1b[201~');

  const before = received();
  await fillClipboard(app, 'middle\x1b', 'primary');
  await input.click(await pointOf(rows), { button: 'middle' });
  await expect.poll(received).toBe(`${before}\x1b[200~middle\x1b[201~`);

  await input.key('Shift+Enter');
  await input.key('Enter');
  await expect.poll(received).toMatch(/~\n\r$/);
});

test('a flood leaves 10,000 lines to scroll and search', async ({ app, desktop }) => {
  const { pane, rows } = await firstShell(app);
  const { input } = desktop;
  await input.type('seq -f line-%.0f 300000\n');
  await expect(rows).toContainText('line-300000');

  await input.key('Control+Shift+F');
  const search = rows.page().getByRole('search');
  await expect(search.getByRole('textbox')).toBeFocused();
  await input.type('line-29001');
  await expect(search.getByRole('status')).toHaveText('10 of 10');
  await input.key('Enter');
  await expect(search.getByRole('status')).toHaveText('9 of 10');
  await expect(rows).toContainText('line-290018');

  await expectAccessible(rows.page());
  await input.key('Escape');
  await expect(search).toHaveCount(0);
  await input.type('echo back-$?\n');
  await expect(rows).toContainText('back-0');
  await input.wheel(await pointOf(rows), -5);
  await expect(rows).not.toContainText('back-0');
  expect((await app.read(pane.id)).split('\n').length).toBeGreaterThan(10_000);
});

test('top follows the size of the window and of the font', async ({ app, desktop }) => {
  const { pane, rows } = await firstShell(app);
  const drawnRows = () => rows.locator('> div').count();
  const ptyRows = () => parseInt(execFileSync('stty', ['-F', `/proc/${pane.pid}/fd/0`, 'size']).toString());
  await desktop.input.type('top\n');
  await expect(rows).toContainText('COMMAND');
  await expect.poll(async () => (await app.tab()).title).toBe('top');
  const expectPtyToShrink = async (change: () => Promise<unknown>) => {
    const before = await drawnRows();
    await change();
    await expect.poll(drawnRows).toBeLessThan(before);
    await expect.poll(async () => ptyRows() - (await drawnRows())).toBe(0);
    await expect(rows.locator('> div').first()).toContainText('load average');
    const [grid, { rect }] = [await rectOf(rows), await app.pane()];
    expect(grid.y + grid.height).toBeLessThanOrEqual(rect.y + rect.height);
    expect(grid.height).toBeGreaterThan(rect.height - 40);
  };
  const { id } = await app.window();
  await expectPtyToShrink(() => app.run('window.move', { id, width: 700, height: 500 }));
  await expectPtyToShrink(() => desktop.input.key('Control+='));
  await desktop.input.type('q');
  await expect(rows).toContainText('ready$');
});

test('a torn-off terminal is the same one, and draws and reports the mouse after its old window closes', async ({
  app,
  desktop,
}) => {
  const source = await app.window();
  const { tab, pane } = await app.run('tab.new', { focus: true });
  const before = await rowsOf(app, pane);
  await expect(before).toContainText('ready$');
  await before.evaluate((element) => element.setAttribute('data-witness', 'live'));
  // Constant output keeps a frame pending on the old window.
  await app.send(pane, `until [ -e stop ]; do echo $RANDOM; sleep 0.005; done`);
  await app.run('tab.tear-off', { id: tab, x: 2000, y: 100 });
  await app.run('window.close', { id: source.id });
  await expect.poll(() => desktop.screen.window(source.nativeId!)).toBeNull();
  writeFileSync(join(app.userHome, 'stop'), '');

  const rows = await rowsOf(app, pane);
  await expect(rows).toHaveAttribute('data-witness', 'live');
  const received = await record(app, pane, '\x1b[?1002;1006h\x1b[48;2;1;99;201m  \x1b[m');
  await waitForPixels(app, desktop, pane, '#0163c9');
  await focusTerminal(desktop, rows, (await app.windowOf(tab)).nativeId);
  const corner = offset(await rectOf(rows), 3, 3);
  await desktop.input.drag(corner, offset(corner, 100, 0));
  await expect.poll(received).toMatch(/^\x1b\[<0;1;1M(\x1b\[<32;\d+;1M)+\x1b\[<0;1\d;1m$/);

  await test.step('a screen reader can be given its rows', async () => {
    writeFileSync(join(app.home, 'settings.json'), '{ "screenReader": true }');
    await expect(rows.page().getByRole('listitem').filter({ hasText: 'recording' })).toHaveCount(1);
  });
});
