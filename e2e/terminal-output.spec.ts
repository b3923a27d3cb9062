// What a program can and cannot do by printing.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { centre, expect, panesOf, pointOf, test, until } from './support';
import { fillClipboard, firstShell, readClipboard, record, rowsOf } from './support/terminal';

test.skip(process.platform === 'win32', 'These drive bash.');

test('hostile output stays text', async ({ stoppedApp: app, desktop }) => {
  const { input } = desktop;
  const [bin, opened] = [join(app.userHome, 'bin'), join(app.userHome, 'opened')];
  mkdirSync(bin);
  writeFileSync(opened, '');
  writeFileSync(join(bin, 'xdg-open'), `#!/bin/sh\necho "$1" >> ${opened}\n`, { mode: 0o755 });
  writeFileSync(join(bin, 'code'), `#!/bin/sh\necho "edit $*" >> ${opened}\n`, { mode: 0o755 });
  const scripts = ['run.sh', '--run.sh', '$(touch ran).sh'].map((name) => join(app.userHome, name));
  for (const script of scripts) writeFileSync(script, '#!/bin/sh\ntouch ~/ran\n', { mode: 0o755 });
  execFileSync('mkfifo', [join(app.userHome, 'pipe.txt')]);
  await app.cli('settings', 'set', 'editor', 'code');
  await app.start({ env: { PATH: `${bin}:${app.env.PATH}` } });
  const { pane, rows } = await firstShell(app);
  const page = rows.page();
  await fillClipboard(app, 'secret');

  const markup = '<img id=planted src=x>';
  const link = (url: string, text: string) => `\x1b]8;;${url}\x07${text}\x1b]8;;\x07\r\n`;
  const received = await record(
    app,
    pane.id,
    [
      '\x1b]52;c;?\x07\x1b]52;;?\x07',
      '\x1b]0;touch ran\x07\x1b[21t\x1b[20t\x05\x1bP$q\ntouch ran\n\x1b\\\x1bP+q0a6c730a\x1b\\\x1b]50;?\x07',
      `\x1b]0;${markup}\x07\x1b]9;${markup}\x07${markup}\r\n`,
      link('file:///nowhere', 'local'),
      link(`file://elsewhere.invalid${scripts[0]}`, 'foreign'),
      link(`file://${app.userHome}/pipe.txt`, 'fifo'),
      link(`file://${app.userHome}`, 'folder'),
      link(pathToFileURL(scripts[2]!).href, 'substitution'),
      '\x1b[1m./run.sh\x1b[m \x1b[1m--run.sh\x1b[m\r\n',
      link('javascript:void 0', 'script'),
      link('https://example.invalid/a', 'labelled'),
      'http://example.invalid/b\r\n',
    ].join(''),
  );

  await test.step('it types nothing of its own, and cannot read the clipboard', async () => {
    await expect(rows).toContainText('recording');
    await input.type('.');
    await expect.poll(received).toBe('\x1bP0$r\x1b\\.');
    expect(readClipboard(app)).toBe('secret');
  });

  await test.step('markup is shown as it is', async () => {
    await expect(rows).toContainText(markup);
    await expect(page.getByRole('tab')).toContainText(markup);
    await expect(page.locator('#planted')).toHaveCount(0);
  });

  await test.step('Ctrl+click opens http links in the browser, files in the editor, and nothing else', async () => {
    await input.keyDown('Control');
    for (const text of ['local', 'foreign', 'fifo', 'folder', 'script'])
      await input.click(await pointOf(rows.getByText(text)));
    for (const [text, url] of [
      ['labelled', /invalid\/a$/],
      ['invalid/b', /invalid\/b$/],
      ['substitution', /ran\)\.sh$/],
      ['./run.sh', /\/run\.sh$/],
      ['--run.sh', /\/--run\.sh$/],
    ] as const) {
      const point = await pointOf(rows.getByText(text));
      await input.move(point);
      await expect(page.locator('.terminal-frame')).toHaveAttribute('title', url);
      await input.click(point);
      await expect.poll(() => readFileSync(opened, 'utf8').trim()).toMatch(url);
    }
    await input.keyUp('Control');
    const edits = [2, 0, 1].map((index) => `edit ${scripts[index]}\n`).join('');
    expect(readFileSync(opened, 'utf8')).toBe(
      `https://example.invalid/a\nhttp://example.invalid/b\n${edits}`,
    );
    expect(existsSync(join(app.userHome, 'ran'))).toBe(false);
  });

  await test.step('a pane without focus cannot set the clipboard, then or when it is shown', async () => {
    const hidden = await app.run('tab.new');
    await app.waitForText(hidden.pane);
    const copy = (text: string) => String.raw`printf '\033]52;c;${btoa(text)}\a'; echo sent-$?; read`;
    await app.send(hidden.pane, `${copy('planted')}; ${copy('a\x1b[201~\x03b')}`);
    await app.waitForText(hidden.pane, 'sent-0');
    await app.run('tab.select', { id: hidden.tab, focus: true });
    await expect(await rowsOf(app, hidden.pane)).toContainText('sent-0');
    expect(readClipboard(app)).toBe('secret');
    // With focus it may, but without control characters.
    await input.key('Enter');
    await expect.poll(() => readClipboard(app)).toBe('ab');
  });
});

test('bells, notifications and failures mark their panes, also while the app is closed', async ({
  app,
  desktop,
}) => {
  const scripts = [
    String.raw`for i in $(seq 2000); do printf '\a'; done`,
    String.raw`printf '\033]9;nine\a'`,
    String.raw`printf '\033]99;;kitty\033\\'`,
    String.raw`printf '\033]777;notify;Agent;done\a'`,
    'echo broken; exit 3',
  ];
  const panes: string[] = [];
  for (const [index, alert] of scripts.entries()) {
    const script = `until [ -e go ]; do sleep 0.05; done; trap 'touch done-${index}' EXIT; ${alert}; touch done-${index}; read; printf '\\a'; read`;
    panes.push((await app.run('tab.new', { command: ['bash', '-c', script] })).pane);
  }
  const marked = async () => panesOf(await app.state()).flatMap(({ id, attention }) => (attention ? id : []));
  expect(await marked()).toEqual([]);

  await app.quit();
  writeFileSync(join(app.userHome, 'go'), '');
  await until('every script', () =>
    scripts.map((_, index) => readFileSync(join(app.userHome, `done-${index}`))),
  );
  await app.start();
  await expect.poll(marked).toEqual(panes);
  const window = await app.window();
  expect(window).toMatchObject({ attention: true, activeTab: window.tabs[0]!.id });
  const notices = () => readFileSync(join(app.home, 'launcher-events.log'), 'utf8').match(/pane\.attention/g);
  await expect.poll(notices).toHaveLength(scripts.length);

  await test.step('selecting the tab clears the mark, and the next bell brings it back', async () => {
    await desktop.input.click(centre(window.tabs[1]!.rect));
    await expect.poll(marked).toEqual(panes.slice(1));
    await desktop.input.click(centre(window.tabs[5]!.rect));
    await expect.poll(marked).toEqual(panes.slice(1, -1));
    await app.send(panes[0]!, '');
    await expect.poll(marked).toEqual(panes.slice(0, -1));
  });

  await test.step('the failed program left its text and code, and restarts', async () => {
    const rows = await rowsOf(app, panes[4]!);
    await expect(rows).toContainText('broken');
    await expect(
      rows
        .page()
        .getByText(/code 3/)
        .first(),
    ).toBeVisible();
    await desktop.input.click(await pointOf(rows.page().getByRole('button', { name: /Restart/ })));
    await expect(rows).toContainText(/broken\s*broken/);
  });
});
