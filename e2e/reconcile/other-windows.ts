// Real xterm and Chromium windows that belong to tasks, under any stacking window manager.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type App, contains, type Desktop, expect, type Rect, until } from '../support';
import { killAll, processTree } from '../support/processes';
import { spawnTied } from '../support/x11/tools';

const TITLE = 'Secret <b>plans</b> é';
const LEFT = { x: 0, y: 0, width: 1920, height: 1080 };
const FAR = { x: 2100, y: 120, width: 900, height: 700 };

export const x11 = (desktop: Desktop, tool: string, ...words: (string | number)[]) =>
  execFileSync(tool, words.map(String), { env: { ...process.env, ...desktop.env }, encoding: 'utf8' });

/** The window with the decorations or without the shadow, according to the X server. */
export function visibleBounds(desktop: Desktop, id: number): Rect {
  const edges = (name: string) =>
    x11(desktop, 'xprop', '-id', id, name).match(/\d+/g)?.map(Number) ?? [0, 0, 0, 0];
  const [frame, shadow] = [edges('_NET_FRAME_EXTENTS'), edges('_GTK_FRAME_EXTENTS')];
  const [left, right, top, bottom] = frame.map((length, index) => length - shadow[index]!) as [
    number,
    number,
    number,
    number,
  ];
  const { x, y, width, height } = desktop.screen.window(id)!.bounds;
  return { x: x - left, y: y - top, width: width + left + right, height: height + top + bottom };
}

/** It loads one local page, and can reach no host. */
async function openChromium(app: App, desktop: Desktop) {
  const home = join(app.userHome, 'browser');
  mkdirSync(home);
  const offline = [
    '--disable-background-networking',
    '--host-resolver-rules=MAP * ~NOTFOUND',
    '--no-proxy-server',
  ];
  const flags = [
    '--no-sandbox',
    '--no-first-run',
    '--disable-gpu',
    '--password-store=basic',
    `--user-data-dir=${home}`,
  ];
  const page = `data:text/html;charset=utf-8,<title>${encodeURIComponent(TITLE)}</title>`;
  const child = spawnTied(['chromium', ...flags, ...offline, page], {
    env: { PATH: process.env.PATH, HOME: home, ...desktop.env },
  });
  const close = () => killAll(processTree(child.pid!));
  return { close };
}

export async function expectWindowsToJoinTasks(app: App, desktop: Desktop): Promise<void> {
  const chromium = await openChromium(app, desktop);
  try {
    await useBrowserAndTerminal(app, desktop);
  } finally {
    await chromium.close();
  }
}

async function useBrowserAndTerminal(app: App, desktop: Desktop): Promise<void> {
  const { screen, outside, monitors } = desktop;
  const boundsOf = (id: number) => visibleBounds(desktop, id);
  const belongs = async () => (await app.run('focus.belongs-to', { task: 'web' })).belongs;
  const { window: home, tab } = await app.run('tab.new', { task: 'web' });
  const { nativeId: browser } = await app.until('Chromium to be listed', ({ foreign }) =>
    foreign.find(({ title }) => title.startsWith(TITLE)),
  );
  const { id: terminal } = await desktop.openOtherProgram({ x: 2000, y: 850 });
  const { id: stranger } = await desktop.openOtherProgram({ x: 1500, y: 850 });
  const untouched = boundsOf(stranger);
  await expect
    .poll(async () => (await app.state()).foreign)
    .toMatchObject([{ nativeId: stranger, app: 'XTerm', bounds: untouched, task: null }, {}, {}]);
  await expect(app.run('window.place', { nativeId: stranger, x: 0 })).rejects.toThrow('not attached');

  // Decorations count, and a terminal keeps whole cells.
  expect((await app.cli('window', 'attach', `0x${browser.toString(16)}`, '--task', 'web')).code).toBe(0);
  await app.run('window.attach', { nativeId: terminal, task: 'web' });
  await app.run('window.place', { nativeId: browser, ...FAR });
  expect(boundsOf(browser)).toEqual(FAR);
  const cell = { x: 3100, y: 300, width: 601, height: 407 };
  const { bounds: whole } = await app.run('window.place', { nativeId: terminal, ...cell });
  expect(boundsOf(terminal)).toEqual(whole);
  expect(whole).toMatchObject({ x: cell.x, y: cell.y });
  expect(contains(cell, whole) && whole.width > 580 && whole.height > 380).toBe(true);
  expect(await app.run('drift.list')).toEqual([]);

  // Focus, and coming forward with the task.
  expect(await belongs()).toBe(false);
  expect(await app.run('window.switch', { nativeId: browser })).toEqual({ focused: true });
  expect([screen.foreground(), await belongs()]).toEqual([browser, true]);
  await app.run('window.switch', { nativeId: stranger });
  expect(await belongs()).toBe(false);
  await app.run('tab.select', { id: tab, focus: true });
  const own = (await app.window(home)).nativeId!;
  await expect
    .poll(() => screen.stacking().filter((id) => [own, browser, terminal, stranger].includes(id)))
    .toEqual([own, browser, terminal, stranger]);
  expect(screen.foreground()).toBe(own);

  // An unplug, a restart, and the replug.
  monitors.unplug(1);
  await until('the rescue', () => [browser, terminal].every((id) => contains(LEFT, boundsOf(id))));
  await expect
    .poll(async () => (await app.run('drift.list')).filter((drift: any) => drift.nativeId === browser))
    .toContainEqual(expect.objectContaining({ kind: 'MonitorChanged', outcome: 'repaired' }));
  await app.quit();
  await app.start();
  monitors.plug(1);
  await expect.poll(() => [boundsOf(browser), boundsOf(terminal)]).toEqual([FAR, whole]);

  // A layout puts it back, and arranging takes it along.
  await app.run('layout.save', { name: 'desk' });
  await expect
    .poll(async () => (await app.run('drift.list')).filter((drift: any) => drift.outcome === 'pending'))
    .toEqual([]);
  outside.maximise(browser);
  await app.until('the maximised window', ({ foreign }) =>
    foreign.some(({ bounds }) => bounds.width === 1920),
  );
  await app.run('layout.apply', { name: 'desk' });
  await expect.poll(() => boundsOf(browser)).toEqual(FAR);
  await app.run('arrange.columns', { monitor: '2' });
  const [left, right] = [boundsOf(browser), boundsOf(terminal)].sort((a, b) => a.x - b.x);
  expect([left, right]).toMatchObject([
    { x: 1920, y: 0 },
    { x: 2880, y: 0 },
  ]);
  expect(boundsOf(browser)).toMatchObject({ width: 960, height: 1080 });
  await app.run('arrange.undo');
  expect([boundsOf(browser), boundsOf(terminal)]).toEqual([FAR, whole]);
  expect(boundsOf(stranger)).toEqual(untouched);

  const exported = join(app.home, 'export.json');
  await app.run('drift.export', { file: exported });
  for (const file of [exported, join(app.home, 'launcher-events.log')]) {
    expect(readFileSync(file, 'utf8')).toContain(String(browser));
    expect(readFileSync(file, 'utf8')).not.toContain('Secret');
  }
  expect((await app.cli('replay', exported)).code).toBe(0);

  await app.run('window.detach', { nativeId: terminal });
  await app.quit({ endPanes: true });
  expect([browser, terminal, stranger].map((id) => screen.window(id)?.mapped)).toEqual([true, true, true]);
}
