import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { resolvePaths } from '../src-main/shared/paths';
import { startHost } from '../test/remote/sshd';
import { expect, isAlive, panesOf, test } from './support';
import { rowsOf, focusTerminal } from './support/terminal';

test.skip(process.platform === 'win32', 'It starts sshd.');

test('a remote project: vim through a disconnect, a reservation, a split, and a close', async ({
  stoppedApp: app,
  desktop,
}) => {
  const { input } = desktop;
  const host = await startHost();
  try {
    const folder = join(host.home, `it's "my" app`);
    mkdirSync(join(folder, 'src'), { recursive: true });
    const root = `ssh://box${folder}`;
    await app.start({ env: { PATH: [host.environment.PATH, app.env.PATH].join(delimiter) } });

    for (const words of [['open'], ['tab', 'new', '--cwd']]) {
      const { code, json } = await app.cli(...words, `${root}/missing`, '--json');
      expect([code, json.error.code]).toEqual([2, 'no-such-folder']);
    }
    expect(panesOf(await app.state())).toHaveLength(1);

    await app.cli('open', root, '--focus');
    const pane = await app.until('a remote pane', (state) => panesOf(state).find(({ cwd }) => cwd === root));
    const rows = await rowsOf(app, pane.id);
    await expect(rows).toContainText('box$');
    await focusTerminal(desktop, rows, (await app.window()).nativeId);

    await expect.poll(() => existsSync(resolvePaths(app.env).socket('http'))).toBe(true);
    await app.send(
      pane.id,
      String.raw`cd src; echo pid=$$.; curl --unix-socket "$INTERMUTE_SOCKET" http://localhost/api/reservations \
  -d "{\"project\": \"$INTERMUTE_PROJECT\", \"agent_id\": \"$INTERMUTE_AGENT_ID\", \"path_pattern\": \"src/**\", \"exclusive\": true}"`,
    );
    const pid = Number(/pid=(\d+)/.exec(await app.waitForText(pane.id, 'is_active'))![1]);
    const check = (scope: string) => app.cli('coordination', 'check', '--scope', scope, '--pattern', 'src/a');
    expect([(await check(root)).code, (await check(folder)).code]).toEqual([1, 0]);

    await input.type('vim --clean -n\niunsaved');
    await expect(rows).toContainText(/unsaved.*INSERT/);
    host.disconnect();
    await expect(rows).toContainText('Trying again');
    host.allowConnections();
    await expect(rows).not.toContainText(/Trying again|Connecting/);
    await expect(rows).toContainText('INSERT');
    await input.type(' work');
    await expect(rows).toContainText('unsaved work');

    const split = await app.pane((await app.run('pane.split', { id: pane.id })).pane);
    expect(split).toMatchObject({ cwd: `${root}/src`, project: root });
    await app.waitForText(split.id, 'box$');

    await app.run('pane.close', { id: pane.id });
    await expect.poll(() => isAlive(pid)).toBe(false);
    await app.quit({ endPanes: true });
    expect(host.sessions()).toEqual([]);
  } finally {
    await host.stop();
  }
});
