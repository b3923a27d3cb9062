// The clipboard, dropped files and links.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { type App, centre, expect, pointOf, test, until } from './support';
import { CHECKOUT } from './support/instance';
import { firstShell, readClipboard, record, rowsOf } from './support/terminal';
import { spawnTied } from './support/x11/tools';

test.skip(process.platform === 'win32', 'These drive bash and X11.');

async function offer({ env }: App, type: string, input: string | Buffer) {
  const selection = ['-selection', 'clipboard', '-t'];
  spawnSync('xclip', [...selection, type], { env, input, stdio: ['pipe', 'ignore', 'ignore'] });
  await until(type, () => spawnSync('xclip', ['-o', ...selection, 'TARGETS'], { env }).stdout.includes(type));
}

test('the focused program may copy, with a notice, unless the setting is off', async ({ app }) => {
  const { pane, rows } = await firstShell(app);
  const notice = rows.page().locator('.notice');
  const copy = (selector: string, source: string) =>
    app.send(pane.id, String.raw`printf '\033]52;${selector};%s\a' $(${source} | base64 -w0)`);
  await copy('c', 'printf café');
  await expect(notice).toHaveText('The program copied 4 characters.');
  expect(readClipboard(app)).toBe('café');
  await copy('', 'seq 100000');
  await expect(notice).toHaveText('The program copied 588,895 characters.');
  expect(readClipboard(app)).toHaveLength(588_895);

  await app.send(
    pane.id,
    `tmux -S tmux.sock -f /dev/null new 'sleep 1; tmux set-buffer -w from-tmux; sleep 1'`,
  );
  await expect.poll(() => readClipboard(app)).toBe('from-tmux');
  await app.waitForText(pane.id, /\[exited\]\nready\$/);

  await copy('c', 'seq 200000');
  await expect(notice).toContainText('over 1 MiB');
  await app.run('settings.set', { key: 'programsMayCopy', value: 'false' });
  await app.run('settings.set', { key: 'theme', value: 'dark' });
  await expect(rows.page().locator('html')).toHaveAttribute('data-theme', 'dark');
  await copy('c', 'printf refused');
  await expect(notice).toContainText('programsMayCopy is off');
  expect(readClipboard(app)).toBe('from-tmux');
});

test('a dropped or copied file is its quoted path, and an image becomes a private file', async ({
  stoppedApp: app,
  desktop,
}) => {
  await app.start({ env: { TMPDIR: app.userHome } });
  const { pane, rows } = await firstShell(app);
  const { input } = desktop;
  const files = ["it's $(touch ran) é\\.txt", 'plain.txt'].map((name) => join(app.userHome, name));
  files.forEach((file, index) => writeFileSync(file, `content-${index}\n`));
  const addresses = files.map((file) => pathToFileURL(file).href);

  await input.type('cat ');
  await offer(app, 'text/uri-list', addresses.join('\r\n'));
  await input.key('Control+Shift+V');
  await expect(rows).toContainText('plain.txt');
  await input.key('Enter');
  await app.waitForText(pane.id, 'content-0\ncontent-1\n');
  expect(existsSync(join(app.userHome, 'ran'))).toBe(false);

  const received = await record(app, pane.id, '');
  const image = new PNG({ width: 3, height: 2 });
  image.data.fill(255);
  await offer(app, 'image/png', PNG.sync.write(image));
  await input.key('Control+Shift+V');
  await expect.poll(received).toMatch(/^\/\S+\.png $/);
  const saved = received().trim();
  expect(PNG.sync.read(readFileSync(saved))).toMatchObject({ width: 3, height: 2, data: image.data });
  expect([saved, dirname(saved)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);

  await test.step('a drop goes to the pane under the pointer, and selects it', async () => {
    await app.run('pane.split', { id: pane.id, direction: 'right', focus: true });
    const script = join(CHECKOUT, 'e2e/support/x11/drag-source.js');
    const source = spawnTied(['node', script, addresses[1]!], { env: app.env, stdio: 'pipe' });
    await once(source.stdout!, 'data');
    let isAccepted = false;
    source.stdout!.once('data', () => (isAccepted = true));
    // One jump into the window, so that the only answer is this pane's. It is sent in reply to a later move.
    await input.drag({ x: 1600, y: 900 }, { x: 1550, y: 900 }, { hold: true });
    const target = centre((await app.pane(pane.id)).rect);
    let moves = 0;
    await until('the drop to be accepted', async () => {
      await input.move({ ...target, x: target.x + 2 * (moves++ % 2) });
      return isAccepted;
    });
    await input.release();
    await expect.poll(received).toBe(`${saved} ${files[1]} `);
    await expect(rows.page().locator(`[data-pane="${pane.id}"]`)).toHaveAttribute('data-active', 'true');
  });
});

test('Ctrl+click opens a file at its line, and a whole address once', async ({
  stoppedApp: app,
  desktop,
}) => {
  const { input } = desktop;
  const [bin, log, source] = ['bin', 'opened', 'src'].map((name) => join(app.userHome, name)) as [
    string,
    string,
    string,
  ];
  for (const folder of [bin, source]) mkdirSync(folder);
  writeFileSync(log, '');
  for (const name of ['xdg-open', 'code'])
    writeFileSync(join(bin, name), `#!/bin/sh\necho "$*" >> ${log}\n`, { mode: 0o755 });
  for (const name of ['cart.js', 'my notes.md'])
    writeFileSync(join(source, name), 'one\ntwo\nthe third line\n');
  await app.cli('settings', 'set', 'editor', 'code');
  await app.start({ env: { PATH: `${bin}:${app.env.PATH}` } });
  const { pane, rows } = await firstShell(app);
  const cols = Number(
    /\d+\s*$/.exec(spawnSync('stty', ['-F', `/proc/${pane.pid}/fd/0`, 'size']).stdout.toString()),
  );
  const url = `https://example.invalid/${'a'.repeat(cols)}?then=END`;
  const bold = (text: string) => `\x1b[1m${text}\x1b[m`;
  const received = await record(
    app,
    pane.id,
    [
      `\x1b[?1000;1006hat run (${bold('src/cart.js:3:10')})`,
      `see ${bold(`${source}/cart.js`)}.`,
      `\x1b]8;;${pathToFileURL(join(source, 'my notes.md'))}#L2\x07${bold('the notes')}\x1b]8;;\x07`,
      `  ${url.slice(0, cols - 3)}\r\n  ${bold(url.slice(cols - 3))} is the address`,
      `${bold('elsewhere')}\r\n`,
    ].join('\r\n'),
  );
  const ctrlClick = async (text: string | RegExp) => {
    await input.keyDown('Control');
    await input.click(await pointOf(rows.getByText(text)));
    await input.keyUp('Control');
  };

  let expected = '';
  for (const [text, opened] of [
    ['src/cart.js:3:10', `--goto ${source}/cart.js:3:10`],
    [`${source}/cart.js`, `${source}/cart.js`],
    ['the notes', `--goto ${source}/my notes.md:2:1`],
    ['then=END', url],
  ] as const) {
    await ctrlClick(text);
    await expect.poll(() => readFileSync(log, 'utf8')).toBe((expected += `${opened}\n`));
    await expect(rows.page().locator('.terminal-frame')).toHaveAttribute('title', /^Ctrl\+click to open/);
  }
  // The program gets this click, and got none of the others.
  await ctrlClick('elsewhere');
  await expect.poll(received).toMatch(/^\x1b\[<16;\d+;6M\x1b\[<16;\d+;6m$/);

  await test.step('an editor that needs a terminal gets a tab, which closes with it', async () => {
    await app.run('settings.set', { key: 'editor', value: 'vim -u NONE -c "set ruler"' });
    await app.run('settings.set', { key: 'theme', value: 'dark' });
    await expect(rows.page().locator('html')).toHaveAttribute('data-theme', 'dark');
    await ctrlClick('src/cart.js:3:10');
    const tab = await app.until('its tab', ({ windows }) => windows[0]!.tabs[1]);
    expect(tab).toMatchObject({ title: 'cart.js', task: (await app.tab()).task });
    await expect(await rowsOf(app, tab.panes[0]!.id)).toContainText('3,10');
    await input.type(':q\n');
    await app.until('its tab to close', ({ windows }) => windows[0]!.tabs.length === 1);
  });
});
