import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { centre, expect, pointOf, test, type App } from './support';
import { expectAccessible } from './support/axe';
import { terminalSize } from './support/processes';
import { firstShell, readClipboard, rowsOf } from './support/terminal';

const topRow = async (rows: Locator) => (await rows.locator('> div').first().textContent())!.trim();
const numbered = (count: number) =>
  Array.from({ length: count }, (_, line) => `line-${line} ${'wide '.repeat(16)}end`);

async function print(app: App, pane: string, text: string) {
  writeFileSync(join(app.userHome, 'text'), text);
  await app.send(pane, 'cat text');
}

test('a reader keeps their place, and no width loses a line', async ({ app, desktop }) => {
  const { input } = desktop;
  const { pane, rows } = await firstShell(app);
  const lines = numbered(9900);
  await print(app, pane.id, `${lines.join('\n')}\n`);
  await expect(rows).toContainText('line-9899');

  await test.step('six splits are opened and closed', async () => {
    const { cols } = terminalSize(pane.pid!);
    const splits: string[] = [];
    for (const widest of [60, 30, 15, 15, 15, 15]) {
      splits.push((await app.run('pane.split', { id: pane.id })).pane);
      await expect.poll(() => terminalSize(pane.pid!).cols).toBeLessThan(widest);
    }
    for (const id of splits) await app.run('pane.close', { id });
    await expect.poll(() => terminalSize(pane.pid!).cols).toBe(cols);
    const text = await app.read(pane.id);
    expect(text.includes(lines.join('\n')), `every line, in order, before\n${text.slice(-300)}`).toBe(true);
  });

  const middle = centre((await app.pane(pane.id)).rect);
  await test.step('a selection is kept while the older lines arrive', async () => {
    await input.click(await pointOf(rows.locator('> div', { hasText: lines[9890] })), { count: 3 });
    await input.wheel(middle, -1);
    await expect(async () => {
      for (let page = 0; page < 10; page++) await input.key('Shift+PageUp');
      expect(Number(/\d+/.exec(await topRow(rows))![0])).toBeLessThan(8500);
    }).toPass({ intervals: [0] });
    await input.key('Control+Shift+C');
    await expect.poll(() => readClipboard(app).trim()).toBe(lines[9890]);
  });

  await input.key('Control+Shift+F');
  await input.type('line-5000 ');
  await expect(rows).toContainText('line-5000 ');
  await input.key('Escape');
  const place = await topRow(rows);
  const newOutput = rows.page().getByRole('button', { name: 'New output' });

  await test.step('through a narrower window, and another tab', async () => {
    const { id, bounds } = await app.window();
    await app.run('window.move', { id, ...bounds, width: 500 });
    await expect.poll(() => topRow(rows)).not.toBe(place);
    expect(place).toContain(await topRow(rows));
    await app.run('window.move', { id, ...bounds });
    await app.run('tab.select', { id: (await app.run('tab.new')).tab });
    await expect(rows).toHaveCount(0);
    await app.run('pane.select', { id: pane.id });
    await expect.poll(() => topRow(rows)).toBe(place);
  });

  await test.step('through a repaint that erases the scrollback, and a flood', async () => {
    await print(app, pane.id, `\x1b[2J\x1b[3J\x1b[H${lines.join('\n')}\nrepainted\n`);
    await expect(newOutput).toBeVisible();
    await app.send(pane.id, 'seq 400000; echo "flood $?"');
    await app.waitForText(pane.id, 'flood 0');
    expect(await topRow(rows)).toBe(place);
    await expectAccessible(rows.page());
    await input.click(await pointOf(newOutput));
    await expect(rows).toContainText('flood 0');
    await expect(newOutput).toHaveCount(0);
  });
});

test('text is found in every pane, also in one whose terminal has been disposed', async ({
  app,
  desktop,
}) => {
  const { input } = desktop;
  const { pane } = await firstShell(app);
  const lines = numbered(6000).map((line, index) => (index % 2000 === 7 ? `${line} <b>Nëedle</b>` : line));
  await print(app, pane.id, `${lines.join('\n')}\n`);
  await app.waitForText(pane.id, 'line-5999');
  for (let tabs = 0; tabs < 10; tabs++) {
    const opened = await app.run('tab.new', { command: ['sh', '-c', `echo tab-${tabs}; exec cat`] });
    await app.run('tab.select', { id: opened.tab });
    await expect(await rowsOf(app, opened.pane)).toContainText(`tab-${tabs}`);
  }

  const { json } = await app.cli('pane', 'search', 'NËEDLE', '--json');
  const all = (await app.read(pane.id)).split('\n');
  expect(json).toEqual(
    [7, 2007, 4007].map((index) => ({
      pane: pane.id,
      line: all.indexOf(lines[index]) + 1,
      text: lines[index],
    })),
  );
  expect((await app.cli('pane', 'search', 'tab-', '--json')).json).toHaveLength(10);

  const page = await app.page();
  await input.key('Control+Alt+Shift+F');
  await expect(page.getByRole('combobox')).toBeFocused();
  await input.type('edle</b>');
  await expect(page.getByRole('option')).toHaveCount(3);
  await expect(page.getByRole('option').first()).toContainText('<b>Nëedle</b>');
  await expectAccessible(page);
  await input.key('ArrowDown');
  await input.key('Enter');
  await expect(await rowsOf(app, pane.id)).toContainText('line-2007');
  await expect(page.getByRole('search').getByRole('status')).toHaveText('2 of 3');
});
