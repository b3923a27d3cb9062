import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { type App, centre, expect, offset, pointOf, rectOf, test, until } from './support';
import { expectAccessible } from './support/axe';
import { CHECKOUT } from './support/instance';

const HUB = { x: 20, y: 20, width: 1100, height: 720 };
const BOUNDS = { x: 2100, y: 200, width: 800, height: 500 };

/** The first window as a hub on the left monitor, and a task's window on the right one. */
async function openWindows(app: App) {
  const hub = (await app.window()).id;
  const { window, pane } = await app.run('tab.new', { task: 'fix-login', newWindow: true });
  await app.run('window.move', { id: hub, ...HUB });
  await app.run('window.move', { id: window, ...BOUNDS });
  return { hub, window, pane, native: (await app.window(window)).nativeId!, page: await app.page(hub) };
}

async function expectUsableAt640(app: App, id: string, page: Page) {
  await app.run('window.move', { id, width: 640 });
  await expect.poll(() => page.evaluate('innerWidth')).toBe(640);
  const cutOff = `[...document.querySelectorAll('main :is(button, input, select)')]
    .filter((control) => control.getBoundingClientRect().right > innerWidth).map((control) => control.outerHTML)`;
  expect(await page.evaluate(cutOff)).toEqual([]);
  await expectAccessible(page);
}

/** Runs a command that keeps printing JSON lines. The app's disposal ends it. */
function followLines(app: App, ...words: string[]) {
  const env = { ...app.env, ELECTRON_RUN_AS_NODE: '1' };
  const child = spawn(process.execPath, [join(CHECKOUT, 'bin', 'mullion.js'), ...words], { env });
  let text = '';
  child.stdout.setEncoding('utf8').on('data', (more) => (text += more));
  return () =>
    text
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
}

test('the map moves, resizes, raises and arranges real windows', async ({ app, desktop }) => {
  const { input, screen } = desktop;
  const { hub, window, native, page } = await openWindows(app);
  await app.run('view.open', { view: 'windows', window: hub, focus: true });
  const tile = page.getByRole('button', { name: /^fix-login, task/ });
  const real = () => screen.window(native)!.bounds;
  const scale = 1920 / (await rectOf(page.locator('.map-monitor').first())).width;
  /** Waits until the map shows the window at its real bounds, and returns that rectangle. */
  const drawn = async () => {
    const origin = await rectOf(page.locator('.map-area'));
    return until('the map to agree with the screen', async () => {
      const [box, { x, y, width }] = [await rectOf(tile), real()];
      const errors = [box.x - origin.x - x / scale, box.y - origin.y - y / scale, box.width - width / scale];
      return errors.every((error) => Math.abs(error) < 1) && box;
    });
  };

  await test.step('the window follows a drag, and Escape puts it back', async () => {
    const start = centre(await drawn());
    await input.drag(start, offset(start, 60, 30), { hold: true });
    await expect.poll(() => Math.abs(real().x - BOUNDS.x - 60 * scale)).toBeLessThan(5);
    await input.key('Escape');
    await input.release();
    await expect.poll(real).toEqual(BOUNDS);
  });

  await test.step('a drop near an edge snaps to it, and the corner resizes', async () => {
    const start = centre(await drawn());
    await input.drag(start, offset(start, -Math.round(170 / scale), -Math.round(190 / scale)));
    await expect.poll(real).toEqual({ ...BOUNDS, x: 1920, y: 0 });
    await drawn();
    const corner = await pointOf(tile.locator('[data-corner]'));
    await input.drag(corner, offset(corner, 0, Math.round(570 / scale)));
    await expect.poll(real).toEqual({ x: 1920, y: 0, width: 800, height: 1080 });
  });

  await test.step('arrows move it, and a click raises it without focusing it', async () => {
    await input.key('ArrowRight');
    await expect.poll(() => real().x).toBe(1960);
    await app.run('window.raise', { id: hub });
    await expect.poll(() => screen.stacking()[0]).not.toBe(native);
    await input.click(centre(await drawn()));
    await expect.poll(() => screen.stacking()[0]).toBe(native);
    expect(screen.foreground()).toBe((await app.window(hub)).nativeId);
  });

  await test.step('the buttons arrange, undo and pin', async () => {
    await page.getByRole('button', { name: 'Grid' }).click();
    // On X11 Chromium keeps a window a pixel smaller than its monitor, so that it is not treated as fullscreen.
    await expect.poll(real).toEqual({ x: 1920, y: 0, width: 1919, height: 1079 });
    await page.getByRole('button', { name: 'Undo' }).click();
    await expect.poll(() => real().width).toBe(800);
    await page.getByRole('button', { name: 'Pin fix-login' }).click();
    await expect(tile).toHaveAccessibleName(/pinned/);
    expect((await app.window(window)).pinned).toBe(true);
  });

  await test.step('an unplugged monitor leaves the map', async () => {
    await expect(page.getByRole('region', { name: 'Pool' })).toContainText('2 of 2 ready');
    expect(await app.run('drift.list', { faults: true })).toEqual([]);
    await expectUsableAt640(app, hub, page);
    desktop.monitors.unplug(1);
    await expect(page.locator('.map-monitor')).toHaveCount(1);
  });
});

test('a real drift is shown, explained, logged and replayed', async ({ app, desktop }) => {
  const { input, outside } = desktop;
  const { hub, window, pane, native, page } = await openWindows(app);
  const file = join(app.home, 'launcher-events.log');
  const [events, log] = [followLines(app, 'events', '--follow'), followLines(app, 'log', '--follow')];
  const rows = page.getByRole('listbox').getByRole('option');
  const detail = page.getByRole('region', { name: 'Selected record' });
  await app.send(pane, String.raw`printf '\033]0;hush-hush\007'`);
  await app.run('window.pin', { id: window });

  await test.step('the health light leads to the record', async () => {
    await expect(page.getByRole('button', { name: /^Healthy/ })).toBeVisible();
    outside.move(native, { x: 2600, y: 400 });
    await input.click(await pointOf(page.getByRole('button', { name: /^1 repaired/ })));
    await expect(detail).toContainText(
      'The window “fix-login” was moved to 2600, 400 from outside while pinned; Mullion put it back.',
    );
    expect(desktop.screen.window(native)!.bounds).toEqual(BOUNDS);
    const [expected, observed] = await Promise.all(
      ['expected', 'observed'].map((side) => rectOf(detail.getByRole('img').locator(`[data-side=${side}]`))),
    );
    expect((observed!.x - expected!.x) / expected!.width).toBeCloseTo(500 / 800, 1);
    await expect(detail.getByRole('list', { name: 'Events around it' })).toContainText('BoundsDiverged');
    await expect(page.getByRole('button', { name: /^Healthy/ })).toBeVisible();
    await expectAccessible(page);
  });

  await test.step('pause, filters, search and keys', async () => {
    await page.getByRole('button', { name: 'Pause' }).click();
    outside.unmap(native);
    await expect(page.getByRole('button', { name: 'Resume (1 new)' })).toBeVisible();
    await expect(rows).toHaveCount(1);
    await page.getByRole('button', { name: /^Resume/ }).click();
    await expect(rows).toHaveText([/Hidden.*repaired/, /Moved or resized/]);
    await page.getByRole('button', { name: /^Moved or resized/ }).click();
    await expect(rows).toHaveText([/Moved or resized/]);
    await page.getByRole('button', { name: 'Clear' }).click();
    await expect(rows).toHaveCount(2);
    const mark = await pointOf(page.locator('.timeline-lanes rect').first());
    await input.click(mark);
    await expect(detail).toContainText('Unmapped');
    await input.drag(offset(mark, -300, 0), offset(mark, -200, 0));
    await expect(page.getByRole('button', { name: 'Zoom out' })).toBeVisible();
    await expect(rows.filter({ hasText: 'Hidden' })).toHaveCount(0);
    await page.getByRole('button', { name: 'Zoom out' }).click();
    await page.getByRole('button', { name: 'Close the record' }).click();
    await page.getByRole('searchbox').fill('FIX-login hidden');
    await expect(rows).toHaveText([/Hidden/]);
    await page.getByRole('listbox').focus();
    await input.key('ArrowDown');
    await expect(detail).toContainText('was hidden from outside');
  });

  await test.step('the dashboard tears off as it is, and lists that promotion', async () => {
    const { tab } = await app.run('view.open', { view: 'drift' });
    await app.until('a spare', ({ pool }) => pool.ready);
    const torn = (await app.run('tab.tear-off', { id: tab })).window;
    const own = await app.page(torn);
    await expect(own.getByRole('option', { selected: true })).toContainText('Hidden');
    await own.getByRole('button', { name: 'Close the record' }).click();
    await expect(own.getByRole('table', { name: /^Promotions/ }).getByTitle(`Window ${torn}`)).toBeVisible();
    await own.getByRole('button', { name: 'Export' }).click();
    const exported = (await own.getByRole('status').locator('code').textContent())!;
    expect(JSON.parse(readFileSync(exported, 'utf8')).drifts).toHaveLength(2);
    await expectUsableAt640(app, torn, own);
  });

  await test.step('the log greps, and the commands agree with it', async () => {
    const [list, written] = await Promise.all([
      app.cli('drift', 'list', '--kind', 'unmapped', '--json'),
      app.cli('drift', 'export', 'bug.json'),
    ]);
    expect(list.json).toMatchObject([{ kind: 'Unmapped', window, nativeId: native, outcome: 'repaired' }]);
    expect(written.code).toBe(0);
    const [replayed, refused] = await Promise.all([
      app.cli('replay', 'bug.json', '--json'),
      app.cli('replay', file),
    ]);
    expect(replayed.json).toMatchObject({
      same: true,
      drifts: [{ kind: 'BoundsDiverged' }, { kind: 'Unmapped' }],
    });
    expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('not a whole drift export')]);

    const text = readFileSync(file, 'utf8');
    const grep = (word: string) =>
      text
        .split('\n')
        .filter((line) => line.includes(word))
        .map((line) => JSON.parse(line));
    expect(grep('WRR-DRIFT').at(-1)).toMatchObject({
      kind: 'Unmapped',
      conn_id: expect.any(String),
      label: window,
      hwnd: native,
    });
    expect(grep('ReportWindowOpened').at(-1)).toMatchObject({ just_promoted: true });
    await app.until('the title', ({ windows }) => windows.some(({ tabs }) => tabs[0]!.title === 'hush-hush'));
    expect(text + readFileSync(join(app.userHome, 'bug.json'), 'utf8')).not.toContain('hush-hush');
  });

  await test.step('followers see what happens next, across a rotation', async () => {
    await until('both followers to start', () => events().length && log().length);
    renameSync(file, `${file}.1`);
    await app.run('window.unpin', { id: window });
    for (const lines of [events, log])
      await until('the event', () => lines().some(({ type }) => type === 'window.unpinned'));
  });

  await test.step('an unwritable log is a problem in the dock, and stops nothing', async () => {
    await until('a folder to take the place of the log', () => {
      rmSync(file, { force: true });
      return mkdirSync(file, { recursive: true });
    });
    const { tab } = await app.run('tab.new', { window });
    await expect(page.getByRole('button', { name: /^1 problem/ })).toBeVisible();
    await app.run('window.focus', { id: hub });
    await page.getByRole('button', { name: 'Logs and problems' }).click();
    await expect(page.getByRole('group', { name: 'Problems' })).toContainText(`Cannot write the log ${file}`);
    await page.getByRole('button', { name: 'Log', exact: true }).click();
    await expect(page.getByRole('log', { name: 'Recent events' })).toContainText(`tab.opened tab=${tab}`);
    await expectAccessible(page, { include: '.dock' });

    rmSync(file, { recursive: true });
    await expect(page.getByRole('button', { name: /^Healthy/ })).toBeVisible();
    expect(readFileSync(file, 'utf8')).toContain(tab);
  });
});
