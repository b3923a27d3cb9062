// What real keys send, on real layouts and through a real input method.
import { execFileSync } from 'node:child_process';
import { type App, type Desktop, expect, test } from './support';
import { fillClipboard, firstShell, record, rowsOf } from './support/terminal';
import { startHangul } from './support/x11/input-method';

test.skip(process.platform === 'win32', 'These drive bash and X11.');

const setLayout = ({ env }: Desktop, layout: string) =>
  execFileSync('setxkbmap', [layout], { env: { ...process.env, ...env } });
const ptyRows = async (app: App) =>
  parseInt(execFileSync('stty', ['-F', `/proc/${(await app.pane()).pid}/fd/0`, 'size']).toString());

/** Returns a function that presses a chord, and expects the program to get exactly `sent` for it. */
function sender({ input }: Desktop, received: () => string) {
  return async (chord: string, sent: string) => {
    const before = received();
    await input.key(chord);
    await expect.poll(received, chord).toBe(before + sent);
  };
}

test.afterEach(({ desktop }) => void setLayout(desktop, 'us'));

test('the kitty keyboard is answered, outlives the app, and ends with its program', async ({
  app,
  desktop,
}) => {
  const { pane, rows } = await firstShell(app);
  const { input } = desktop;
  const received = await record(app, pane.id, `first\r\n${'\r\n'.repeat(60)}\x1b[?u\x1b[>1u\x1b[?u`);
  await expect(rows).toContainText('recording');
  await expect.poll(received).toBe('\x1b[?0u\x1b[?1u');
  const press = sender(desktop, received);
  await press('Control+Enter', '\x1b[13;5u');
  await press('Shift+Enter', '\x1b[13;2u');
  await press('Escape', '\x1b[27u');
  await press('KP_Add', '+');
  await fillClipboard(app, 'pasted');
  await press('Shift+Insert', 'pasted');
  await input.key('Shift+PageUp');
  await expect(rows).toContainText('first');
  await press('Enter', '\r');

  await app.quit();
  await app.start();
  await expect(await rowsOf(app, pane.id)).toContainText('recording');
  await press('Control+Enter', '\x1b[13;5u');
  setLayout(desktop, 'ru');
  await press('Control+Cyrillic_es', '\x1b[99;5u');
  setLayout(desktop, 'us');

  await test.step('releases are reported, but not those of a shortcut', async () => {
    const { pane: other } = await app.run('tab.new', { focus: true });
    await app.waitForText(other);
    const press = sender(desktop, await record(app, other, '\x1b[>3u'));
    await expect(await rowsOf(app, other)).toContainText('recording');
    await input.key('Control+Shift+C');
    await press('a', 'a\x1b[97;1:3u');
  });

  await test.step('a program that is killed leaves the shell its Ctrl+C', async () => {
    const { pane: shell } = await app.run('tab.new', { focus: true });
    await app.waitForText(shell);
    await app.send(
      shell,
      String.raw`sh -c 'stty -icanon -echo; printf "\033[>1u\033[c"; head -c 7; kill -9 $$'`,
    );
    await app.waitForText(shell, /Killed\nready\$/);
    await app.run('pane.inspect', { id: shell });
    const received = await record(app, shell, '');
    await expect(await rowsOf(app, shell)).toContainText('recording');
    await sender(desktop, received)('Control+c', '\x03');
  });
});

test('punctuation follows its label on US, German and French layouts', async ({ app, desktop }) => {
  const { pane, rows } = await firstShell(app);
  const { input } = desktop;
  const press = sender(desktop, await record(app, pane.id, ''));
  await expect(rows).toContainText('recording');
  const usualRows = await ptyRows(app);
  const expectLarger = async (larger: string, reset: string) => {
    await input.key(larger);
    await expect.poll(() => ptyRows(app), larger).toBeLessThan(usualRows);
    await input.key(reset);
    await expect.poll(() => ptyRows(app), reset).toBe(usualRows);
  };

  await press('Control+/', '\x1f');
  await press('Control+Shift+_', '\x1f');
  await expectLarger('Control+Shift++', 'Control+0');

  setLayout(desktop, 'de');
  await expectLarger('Control++', 'Control+-');
  await expectLarger('Control+Shift+=', 'Control+0');
  await press('Control+Shift+_', '\x1f');
  await press('Control+ISO_Level3_Shift+\\', '\x1c');
  await input.key('dead_acute');
  await press('e', 'é');
  await press('ArrowUp', '\x1b[A');
  await press('ISO_Level3_Shift+@', '@');
  await press('Shift+Z', 'Z');
  await press('Space', ' ');
  await press('Alt+#', '\x1b#');
  await press('Alt+Shift+>', '\x1b>');
  await input.key('Control+Shift+/');
  await expect(rows.page().getByRole('dialog')).toBeVisible();
  await input.key('Escape');
  await expect(rows.page().getByRole('dialog')).toHaveCount(0);

  setLayout(desktop, 'fr');
  await press('Control+_', '\x1f');
  await expectLarger('Control+=', 'Control+à');
});

test('no key overtakes a Korean syllable that is being composed', async ({ stoppedApp: app, desktop }) => {
  await app.start({ env: await startHangul(app) });
  const { pane, rows } = await firstShell(app);
  const received = await record(app, pane.id, '');
  await expect(rows).toContainText('recording');
  const composing = rows.page().locator('.composition-view.active');
  const { input } = desktop;
  const expectSent = async (keys: string[], text: string) => {
    const before = received();
    // With no pause, so that releases and later keys arrive while ibus is still working.
    for (const key of keys) await input.key(key);
    await expect.poll(received, keys.join(' ')).toBe(before + text);
  };
  for (const [modifier, key, sent] of [
    ['Shift', 'Enter', '\n'],
    ['Control', '/', '\x1f'],
  ] as const) {
    await expectSent([...'gksrmf'], '한');
    await expect(composing).toContainText('글');
    const before = received();
    await input.keyDown(modifier);
    await input.key(key);
    await expect.poll(received, key).toBe(`${before}글${sent}`);
    await input.keyUp(modifier);
  }
  await expectSent([...'gksrmf', 'Enter'], '한글\r');
  await expectSent([...'gksk.'], '하나.');
  await expectSent(['g', 'Space'], 'ㅎ ');
  await expectSent([...'gks', 'Backspace', 'Tab'], '하\t');
});
