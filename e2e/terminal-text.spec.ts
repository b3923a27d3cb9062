// How text looks, and what programs are told about it.
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type App, centre, type Desktop, expect, rectOf, test, until } from './support';
import type { Picture } from './support/picture';
import { firstShell, readClipboard, record, rowsOf, waitForPixels } from './support/terminal';

test.skip(process.platform === 'win32', 'These drive bash.');

const set = (app: App, key: string, value: unknown) =>
  app.run('settings.set', { key, value: JSON.stringify(value) });

function luminance(colour: string): number {
  const [red, green, blue] = colour.match(/\w\w/g)!.map((hex) => {
    const level = parseInt(hex, 16) / 255;
    return level <= 0.03928 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red! + 0.7152 * green! + 0.0722 * blue!;
}

/** Between the commonest colour and the one that differs most from it. */
function contrastIn(picture: Picture): number {
  const [background, ...others] = picture.colours().map((colour) => luminance(colour) + 0.05);
  return Math.max(...others.map((other) => Math.max(other / background!, background! / other)));
}

async function ptySize(app: App, pane: string) {
  const size = execFileSync('stty', ['-F', `/proc/${(await app.pane(pane)).pid}/fd/0`, 'size'], {
    encoding: 'utf8',
  });
  return size.split(' ').map(Number) as [rows: number, cols: number];
}

test('a waiting question outlasts a split, and bash shows the line that was typed', async ({
  app,
  desktop,
}) => {
  const { pane, rows } = await firstShell(app);
  const { input } = desktop;
  const question = `${'Really delete every file? '.repeat(5).slice(0, 113)}[y/N] `;
  await app.send(pane.id, `clear; read -p '${question}' answer; echo "got $answer"`);
  await app.waitForText(pane.id, /^Really.*N]$/);
  const [, cols] = await ptySize(app, pane.id);
  const { pane: other } = await app.run('pane.split', { id: pane.id, direction: 'right' });
  await until('a narrower pane', async () => (await ptySize(app, pane.id))[1] < 70);
  await expect(rows).toContainText('[y/N]');
  await app.run('pane.close', { id: other });
  await until('its old width', async () => (await ptySize(app, pane.id))[1] === cols);
  await input.type('yes\n');
  await app.waitForText(pane.id, `${question}yes\ngot yes\nready$`);
  await expect(rows).toContainText(`${question}yes`);

  await app.run('pane.send', { id: pane.id, text: 'echo ⚠️ warn ✔️ done' });
  await expect(rows).toContainText('done');
  for (const key of ['Home', 'Delete', 'e', 'End', '1']) await input.key(key);
  await app.waitForText(pane.id, /\nready\$ echo ⚠️ warn ✔️ done1$/);
  await expect(rows).toContainText('ready$ echo ⚠️ warn ✔️ done1');
});

test('symbols are drawn, and blocks have no seams, with one system font that lacks them', async ({
  stoppedApp: app,
  desktop,
}) => {
  // Chromium does not start with none at all.
  const [config, font] = [
    join(app.userHome, 'fonts.conf'),
    execFileSync('fc-match', ['-f', '%{file}', 'DejaVu Sans'], { encoding: 'utf8' }),
  ];
  writeFileSync(join(app.userHome, 'only.ttf'), readFileSync(font));
  writeFileSync(
    config,
    `<fontconfig><dir>${app.userHome}</dir><cachedir>${app.userHome}/.cache</cachedir></fontconfig>`,
  );
  await app.start({ env: { FONTCONFIG_FILE: config } });
  const { pane } = await firstShell(app);
  const symbols = ['\u{10fffd}', ...'\ue0b0\ue0a0⏵⎿⏺⏸⎇⧉⬝'];
  const blocks = `\x1b[38;2;200;30;90m${`${'█'.repeat(40)}\r\n`.repeat(4)}\x1b[m`;
  const received = await record(app, pane.id, `${blocks}\r\n${symbols.join('   ')}\r\n\r\n\x1b[16t`);
  const [, height, width] = (await until('the size of a cell', () => /6;(\d+);(\d+)t/.exec(received()))).map(
    Number,
  ) as [0, number, number];
  const grid = await rectOf(await rowsOf(app, pane.id));
  const cells = (x: number, y: number, across: number, down: number) =>
    desktop.screen.capture({
      x: grid.x + x * width,
      y: grid.y + y * height,
      width: across * width,
      height: down * height,
    });

  await expect.poll(() => cells(0, 0, 40, 4).colours()).toEqual(['#c81e5a']);
  // The first is in no font, so it shows what a missing character looks like.
  const drawn = () =>
    new Set(
      symbols.map((_, index) =>
        cells(4 * index, 5, 2, 1)
          .rgba()
          .toString('hex'),
      ),
    ).size;
  await expect.poll(drawn).toBe(symbols.length);

  await set(app, 'fontFamily', 'No Such Mono, DejaVu Sans, monospace');
  await expect((await app.page()).getByRole('alert')).toHaveText('The font "No Such Mono" is not installed.');
});

test.describe(() => {
  test.use({ appOptions: { settings: { theme: 'light', fontSize: 30 } } });

  test('htop and tmux are readable in the light theme', async ({ app, desktop }) => {
    const { pane, rows } = await firstShell(app);
    const contrastOf = async (text: string) => {
      const { x, y, width, height } = await rectOf(rows.getByText(text).first());
      return contrastIn(
        desktop.screen.capture({ x: x + 2, y: y + 2, width: Math.min(width - 4, 120), height: height - 4 }),
      );
    };
    await app.send(pane.id, 'htop; tmux -S tmux.sock -f /dev/null new -s work');
    await expect.poll(() => contrastOf('Help')).toBeGreaterThan(4.45);
    await desktop.input.type('q');
    await expect.poll(() => contrastOf('[work]')).toBeGreaterThan(4.45);
    await set(app, 'minimumContrast', 1);
    await expect.poll(() => contrastOf('[work]')).toBeLessThan(3);
  });
});

async function menuBrightness({ input, screen }: Desktop, app: App): Promise<number> {
  const at = centre((await app.pane()).rect);
  const area = { x: at.x + 10, y: at.y + 10, width: 100, height: 100 };
  const [behind] = screen.capture(area).colours();
  await input.click(at, { button: 'right' });
  const colour = await until('the menu', () =>
    screen
      .capture(area)
      .colours()
      .find((each, rank) => rank === 0 && each !== behind),
  );
  await input.key('Escape');
  await until('the menu to close', () => screen.capture(area).colours()[0] === behind);
  return luminance(colour);
}

test('colours follow the settings, and programs and menus follow the theme', async ({ app, desktop }) => {
  const { pane } = await firstShell(app);
  const received = await record(app, pane.id, '\x1b[?2031h\x1b[41m  \x1b[m');
  await app.quit();
  await app.start();
  await set(app, 'theme', 'dark');
  await waitForPixels(app, desktop, pane.id, '#f07178');
  await expect.poll(received).toBe('\x1b[?997;1n');
  expect(await menuBrightness(desktop, app)).toBeLessThan(0.1);
  await set(app, 'theme', 'system');
  await waitForPixels(app, desktop, pane.id, '#c62837');
  expect(await menuBrightness(desktop, app)).toBeGreaterThan(0.8);
  await desktop.input.type('.');
  await expect.poll(received).toBe('\x1b[?997;1n\x1b[?997;2n.');

  await set(app, 'colourScheme', 'Gruvbox');
  await set(app, 'palette.red', '#F0A');
  for (const colour of ['#fbf1c7', '#ff00aa']) await waitForPixels(app, desktop, pane.id, colour);
  const { pane: hidden } = await app.run('tab.new');
  await app.waitForText(hidden);
  const answers = await record(app, hidden, '\x1b]11;?\x07\x1b]4;1;?\x07');
  await expect.poll(answers).toBe('\x1b]11;rgb:fbfb/f1f1/c7c7\x1b\\\x1b]4;1;rgb:ffff/0000/aaaa\x1b\\');
});

test('programs learn their size in pixels, and a tab shows their progress', async ({ app, desktop }) => {
  const { pane, rows } = await firstShell(app);
  const [lines] = await ptySize(app, pane.id);
  await desktop.input.key('Control+=');
  await until('larger text', async () => (await ptySize(app, pane.id))[0] < lines);
  await app.send(
    pane.id,
    `perl -e 'ioctl STDIN, 0x5413, $s = "x" x 8; print join("x", unpack "x4 S2", $s), "\\n"'`,
  );
  await expect(async () => {
    const { width, height } = await rectOf(rows);
    expect(await app.read(pane.id)).toContain(`\n${width}x${height}\n`);
  }).toPass({ timeout: 10_000 });

  const meter = async () => (await app.page()).getByRole('tab').locator('.tab-meter');
  await app.send(
    pane.id,
    String.raw`sh -c 'printf "\033]9;4;1;40\a"; read a; printf "\033]9;4;2\a"; read a'`,
  );
  await expect(await meter()).toHaveAttribute('aria-valuenow', '40');
  await app.quit();
  await app.start();
  await expect(await meter()).toHaveAttribute('aria-valuenow', '40');
  await app.send(pane.id, '');
  await expect(await meter()).toHaveAttribute('data-state', 'error');
  await app.send(pane.id, '');
  await expect(await meter()).toHaveCount(0);
});

test("with the manual's marks, keys jump between prompts and copy the last output", async ({
  stoppedApp: app,
  desktop,
}) => {
  const manual = readFileSync(new URL('../docs/terminals.md', import.meta.url), 'utf8');
  appendFileSync(join(app.userHome, '.bashrc'), /```bash\n([^`]*133[^`]*)```/.exec(manual)![1]!);
  await app.start();
  const { pane } = await firstShell(app);
  const { input } = desktop;
  for (const name of ['one', 'two']) {
    await input.type(`seq -f ${name}-%g 2000\n`);
    await app.waitForText(pane.id, `${name}-2000\nready$`);
  }
  await app.quit();
  await app.start();
  const rows = await rowsOf(app, pane.id);
  await expect(rows).toContainText('two-2000');
  for (const [key, top] of [
    ['ArrowUp', 'two'],
    ['ArrowUp', 'one'],
    ['ArrowDown', 'two'],
  ]) {
    await input.key(`Control+Shift+${key}`);
    await expect(rows).toHaveText(new RegExp(`^ready\\$ seq -f ${top}-`));
  }
  await input.key('Control+Shift+ArrowDown');
  await expect(rows).toContainText('two-2000');

  await input.key('Control+Shift+I');
  await expect
    .poll(() => readClipboard(app))
    .toBe(Array.from({ length: 2000 }, (_, index) => `two-${index + 1}`).join('\n'));
  await input.type("printf 'a\\n%0200d' 7\n");
  await expect(rows).toContainText('07ready$');
  await input.key('Control+Shift+I');
  await expect.poll(() => readClipboard(app)).toBe(`a\n${'7'.padStart(200, '0')}`);

  const received = await record(app, pane.id, '\x1b[?1049h');
  await expect(rows).toContainText('recording');
  await input.key('Control+Shift+ArrowUp');
  await expect.poll(received, 'a full-screen program gets the key').toBe('\x1b[1;6A');
});
