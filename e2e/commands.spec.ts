import { once } from 'node:events';
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { PNG } from 'pngjs';
import { resolvePaths } from '../src-main/shared/paths';
import { expect, isAlive, panesOf, tabsOf, test, until, type App } from './support';

async function rawReply(app: App, text: string) {
  const socket = connect(resolvePaths(app.env).socket('app'));
  socket.write(text);
  const [line] = await once(createInterface({ input: socket }), 'line');
  socket.destroy();
  return JSON.parse(line);
}

test('the command line does the main job, and never takes focus', async ({ stoppedApp: app, desktop }) => {
  const other = await desktop.openOtherProgram();
  const json = async (...words: (string | number)[]) => {
    const result = await app.cli('--json', ...words);
    expect(result.code, result.stdout).toBe(0);
    return result.json;
  };

  const launches = await Promise.all([json('start'), json('start')]);
  expect(launches[0].pid).toBe(launches[1].pid);
  const { tab, pane, window } = await json('tab', 'new', '--task', 'café <b>', '--title=Job', '--', 'bash');
  expect((await app.window()).activeTab).not.toBe(tab);
  await json(
    'pane',
    'send',
    pane,
    'echo "$MULLION_PANE|$(env | grep -c ^ELECTRON)|$(mullion --version)"',
    '--enter',
  );
  await app.waitForText(pane, new RegExp(`${pane}\\|0\\|\\d+\\.\\d+`));
  expect((await json('pane', 'read', pane, '--lines', 5)).text).toContain(`${pane}|0|`);

  const torn = await json('tab', 'tear-off', tab, '--x', 2000, '--y', 100);
  const bounds = { x: 2100, y: 150, width: 800, height: 500 };
  await json(
    'window',
    'move',
    torn.window,
    ...Object.entries(bounds).map(([key, value]) => `--${key}=${value}`),
  );
  expect(desktop.screen.window((await app.window(torn.window)).nativeId!)!.bounds).toEqual(bounds);
  await json('window', 'screenshot', torn.window, '~/shot.png');
  expect(PNG.sync.read(readFileSync(join(app.userHome, 'shot.png')))).toMatchObject({
    width: 800,
    height: 500,
  });
  await json('tab', 'move', tab, '--window', window, '--index', 0);
  expect((await json('state')).windows).toMatchObject([
    { tabs: [{ id: tab, title: 'Job', task: 'café <b>' }, {}] },
  ]);
  expect(desktop.screen.foreground()).toBe(other.id);

  const { pid } = await app.pane(pane);
  await json('quit');
  expect(isAlive(launches[0].pid)).toBe(false);
  expect(isAlive(pid!)).toBe(true);
  expect(await app.cli('state', '--json')).toMatchObject({
    code: 2,
    json: { error: { code: 'not-running' } },
  });
  expect(await json('quit')).toEqual({ wasRunning: false });
  await json('quit', '--end-panes');
  await until('the pane to end', () => !isAlive(pid!));
});

test('bad input gets a clear error and changes nothing; a second launch reaches the app', async ({
  app,
  desktop,
}) => {
  const [window, pane] = [await app.window(), await app.pane()];
  const shape = async () =>
    (await app.state()).windows.map(({ bounds, tabs }) => [bounds, tabs.map(({ panes }) => panes.length)]);
  const before = await shape();

  const cases: [string[], number, RegExp][] = [
    [['pane', 'send', 'p-nothing', 'lost words'], 2, /no pane "p-nothing"/],
    [['tab', 'close', 'constructor'], 2, /no tab "constructor"/],
    [['tab', 'new', '--cwd', '/no/such'], 2, /\/no\/such is not a folder/],
    [['pane', 'split', pane.id, '--', 'no-such-program'], 2, /"no-such-program"/],
    [['window', 'move', window.id, '--x', 'left'], 3, /--x takes a number/],
  ];
  for (const [words, code, message] of cases) {
    const result = await app.cli('--json', ...words);
    expect([result.code, result.json.error.message]).toEqual([code, expect.stringMatching(message)]);
  }
  expect(await rawReply(app, '{"v":1,\n')).toMatchObject({ v: 1, error: { code: 'bad-request' } });
  expect(await rawReply(app, '{"v":2,"command":"state"}\n')).toMatchObject({
    error: { code: 'bad-request' },
  });
  expect(await rawReply(app, 'x'.repeat(2 ** 21))).toMatchObject({ error: { code: 'too-large' } });
  expect(await shape()).toEqual(before);
  expect(await app.read(pane.id)).not.toContain('lost words');

  await test.step('what it keeps is private', () => {
    const socket = resolvePaths(app.env).socket('app');
    for (const path of [
      socket,
      dirname(socket),
      join(app.home, 'layout.db'),
      join(app.home, 'token-secret'),
    ]) {
      expect(statSync(path).mode & 0o077, path).toBe(0);
    }
  });

  await test.step('a second launch opens its folder in the first', async () => {
    const folder = join(app.userHome, 'project');
    mkdirSync(folder);
    await desktop.openOtherProgram();
    const second = await app.launch({ args: [folder], pages: false });
    await until('the second launch to exit', () => !isAlive(second));
    await app.until('a shell in the folder', (state) => panesOf(state).some(({ cwd }) => cwd === folder));
    await until('the first to have focus', () => desktop.screen.foreground() === window.nativeId);
  });
});

test("a pane acts on its own task, and on another's only with a grant", async ({ app }) => {
  const mine = await app.run('tab.new', { task: 'mine' });
  const theirs = await app.run('tab.new', { task: 'theirs' });
  await app.send(mine.pane, 'echo "<$MULLION_TOKEN>"');
  const token = /<(p-[\w.-]+)>/.exec(await app.waitForText(mine.pane, /<p-[\w.-]+>/))![1];
  const asPane = (command: string, input: object = {}) => app.run(command, input, { token });

  const opened = await asPane('tab.new');
  await asPane('pane.read', { id: opened.pane });
  await asPane('tab.close', { id: opened.tab });
  const refusals: [string, object, string][] = [
    ['pane.read', { id: theirs.pane }, 'read-panes'],
    ['window.screenshot', { id: theirs.window, file: 'seen.png' }, 'read-panes'],
    ['pane.send', { id: theirs.pane, text: 'x' }, 'type'],
    ['pane.split', { id: theirs.pane }, 'start'],
    ['tab.new', { task: 'theirs' }, 'start'],
    ['tab.close', { id: theirs.tab }, 'close'],
    ['window.close', { id: theirs.window }, 'close'],
    ['task.finish', { id: 'theirs' }, 'close'],
    ['tab.tear-off', { id: theirs.tab }, 'arrange'],
    ['app.quit', {}, 'quit'],
    ['grant.add', { grant: 'quit', pane: mine.pane }, 'operator'],
    ['ui.paste', { window: theirs.window }, 'operator'],
  ];
  for (const [command, input, grant] of refusals)
    await expect(asPane(command, input), command).rejects.toThrow(`"${grant}" grant`);
  expect(tabsOf(await app.state())).toHaveLength(3);
  await expect
    .poll(() => readFileSync(join(app.home, 'launcher-events.log'), 'utf8').match(/grant\.refused/g)?.length)
    .toBe(refusals.length);

  const given = (await app.cli('grant', 'add', 'read-panes', '--task', 'mine', '--for', '1h', '--json')).json;
  await asPane('pane.read', { id: theirs.pane });
  await expect(asPane('pane.send', { id: theirs.pane, text: 'x' })).rejects.toThrow('"type" grant');
  expect(await asPane('grant.list')).toEqual([given]);
  await app.run('grant.revoke', { id: given.id });
  await expect(asPane('pane.read', { id: theirs.pane })).rejects.toThrow('"read-panes" grant');

  await app.run('grant.add', { grant: 'type', pane: mine.pane, for: '1ms' });
  await expect.poll(() => app.run('grant.list')).toEqual([]);
  await app.send(mine.pane, `mullion pane send ${theirs.pane} x </dev/null; echo "exit $?"`);
  expect(await app.waitForText(mine.pane, 'exit 2')).toContain('"type" grant');
});
