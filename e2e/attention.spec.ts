// Against a real notification server, on a session bus of the test's own.
import { execFileSync, type ChildProcess } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, tabsOf, test, until } from './support';
import { endChild } from './support/processes';
import { spawnTied } from './support/x11/tools';

const NOTICE = { x: 20, y: 20 };
const BUS = (socket: string) => `<busconfig><type>session</type><listen>unix:path=${socket}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`;
const DUNST = `[global]
origin = top-left
offset = 0x0
mouse_left_click = do_action, close_current
[urgency_normal]
background = "#ff00ff"
timeout = 0`;

const servers: ChildProcess[] = [];
test.afterEach(async () => void (await Promise.all(servers.splice(0).map(endChild))));

test('a pane outside the focused task raises one notification, which leads to the pane', async ({
  stoppedApp: app,
  desktop,
}) => {
  const { screen, input } = desktop;
  const [socket, busFile, dunstFile] = ['bus', 'bus.conf', 'dunstrc'].map((name) => join(app.userHome, name));
  const env = { ...app.env, DBUS_SESSION_BUS_ADDRESS: `unix:path=${socket}` };
  writeFileSync(busFile, BUS(socket));
  writeFileSync(dunstFile, DUNST);
  servers.push(spawnTied(['dbus-daemon', `--config-file=${busFile}`], { env }));
  await until('the bus', () => existsSync(socket));
  let printed = '';
  const dunst = spawnTied(['dunst', '-print', '-config', dunstFile], {
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  dunst.stdout!.on('data', (text) => (printed += text));
  servers.push(dunst);
  const shown = () => Number(execFileSync('dunstctl', ['count', 'displayed'], { env, stdio: 'pipe' }));
  await until('the notification server', () => shown() === 0);
  await app.start({ env });

  const marked = (tab: string, is = true) =>
    app.until(
      `the mark to be ${is}`,
      (state) => tabsOf(state).find(({ id }) => id === tab)?.attention === is,
    );
  const front = await app.run('tab.new', { task: 'front', focus: true });
  const [sibling, back] = [
    await app.run('tab.new', { task: 'front' }),
    await app.run('tab.new', { task: 'back', newWindow: true }),
  ];
  await app.until('the front task to have focus', ({ focus }) => focus.window === front.window);

  await app.send(sibling.pane, 'mullion notify "same task"');
  await marked(sibling.tab);
  await app.send(back.pane, `for i in $(seq 500); do printf '\\a'; done; echo "a$((6*7))"`);
  await app.waitForText(back.pane, 'a42');
  await marked(back.tab);
  await until(
    'a notification',
    () => screen.capture({ ...NOTICE, width: 200, height: 10 }).share('#ff00ff') > 0.3,
  );
  expect(shown()).toBe(1);
  expect(screen.foreground()).toBe((await app.window(front.window)).nativeId);
  const { nativeId } = await app.window(back.window);
  await expect.poll(() => screen.window(nativeId!)!.title).toMatch(/^● /);

  await input.click(NOTICE);
  await until('its window to have focus', () => screen.foreground() === nativeId);
  await marked(back.tab, false);

  await input.key('Control+Shift+A');
  await marked(sibling.tab, false);
  expect((await app.window(front.window)).activeTab).toBe(sibling.tab);
  await expect.poll(shown).toBe(0);

  const question = Buffer.from('Run <b>it</b>?').toString('base64');
  await app.send(back.pane, `printf '\\033]7501;state=blocked:kind=permission:msg=${question}\\007'`);
  await until('its notification', () => shown() === 1);
  await app.send(back.pane, `printf '\\033]7501;state=working\\007'`);
  await until('the notification to close as the program resumes', () => shown() === 0);
  expect(printed).toMatch(/back asks for permission[^]*Run &lt;b&gt;it&lt;\/b&gt;\?/);
});
