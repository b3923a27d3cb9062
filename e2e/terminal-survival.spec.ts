import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type App, expect, offset, pointOf, rectOf, test, until } from './support';
import { firstShell, record, rowsOf, focusTerminal, waitForPixels } from './support/terminal';

test.skip(process.platform === 'win32', 'These drive bash and vim.');

async function killRenderer(app: App) {
  const dead = await app.kill('renderer');
  await app.until('new windows', ({ pids, windows }) => pids.renderer !== dead && windows[0]?.painted);
}

test('vim keeps its screen, keys and mouse through a killed renderer and a killed app', async ({
  app,
  desktop,
}) => {
  const { pane } = await firstShell(app);
  const { input } = desktop;
  const file = join(app.userHome, 'notes');
  writeFileSync(file, 'first\nsecond\nthird\n');
  await input.type(`echo before-$?; vim --clean -n -c 'set mouse=a ttymouse=sgr' notes\n`);
  await app.waitForText(pane.id, 'third');

  const clickAndDelete = async (word: string) => {
    const rows = await rowsOf(app, pane.id);
    await focusTerminal(desktop, rows, (await app.window()).nativeId);
    await expect(rows).not.toContainText('before-0');
    await input.click(await pointOf(rows.getByText(word)));
    await input.type('dd');
    await expect(rows).not.toContainText(word);
    return rows;
  };
  await killRenderer(app);
  await clickAndDelete('second');
  await app.kill('main');
  await app.start();
  const rows = await clickAndDelete('third');

  await input.type(':wq\n');
  await expect(rows).toContainText('before-0');
  // vim leaves its screen before it writes the file.
  await expect.poll(() => readFileSync(file, 'utf8')).toBe('first\n');
  expect((await app.pane()).pid).toBe(pane.pid);
});

test('modes come back after a quit, and only the text after the death of the keeper', async ({
  app,
  desktop,
}) => {
  const { pane } = await firstShell(app);
  const { input } = desktop;
  const modes = '\x1b[?1049;1;2004;1000;1006h';
  const received = await record(app, pane.id, `${modes}\x1b[48;2;200;10;99m  \x1b[m`);
  await app.quit();
  await app.start();

  await waitForPixels(app, desktop, pane.id, '#c80a63');
  const rows = await rowsOf(app, pane.id);
  await focusTerminal(desktop, rows, (await app.window()).nativeId);
  await input.key('ArrowUp');
  await input.click(offset(await rectOf(rows), 3, 3));
  await expect.poll(received).toBe('\x1bOA\x1b[<0;1;1M\x1b[<0;1;1m');
  await expect(rows.page().locator('.xterm')).toHaveClass(/enable-mouse-events/);

  const folder = join(app.home, 'terminals');
  await until(
    'the text to be saved',
    () =>
      existsSync(folder) &&
      readdirSync(folder).some(
        (name) => name.endsWith('.json') && readFileSync(join(folder, name), 'utf8').includes('recording'),
      ),
  );
  await app.kill('keeper');
  await expect(rows).toContainText(/recording.*ready\$/);
  await waitForPixels(app, desktop, pane.id, '#c80a63');
  await input.click(await pointOf(rows));
  await input.type('cat -v\n');
  await app.until('cat to run', ({ windows }) => windows[0]?.tabs[0]?.panes[0]?.program === 'cat');
  await input.key('ArrowUp');
  await expect(rows).toContainText(/ready\$ cat -v\s*\^\[\[A/);
});
