import { Scene } from './reconcile/scene';
import { contains, expect, offset, pointOf, rectOf, test } from './support';
import { expectAccessible } from './support/axe';

test.skip(process.platform !== 'linux', 'Only the dummy X server has monitors that a test can unplug.');

const LEFT = { x: 0, y: 0, width: 1920, height: 1080 };
const HUB = { x: 20, y: 20, width: 1100, height: 720 };
const HOMES = {
  api: { x: 2000, y: 60, width: 800, height: 500 },
  docs: { x: 2900, y: 100, width: 800, height: 500 },
  login: { x: 2400, y: 520, width: 900, height: 480 },
};

test('the Drift view says why windows moved, replays it, and puts them back', async ({ app, desktop }) => {
  const { input, monitors } = desktop;
  const scene = new Scene(app, desktop);
  const hub = (await app.window()).id;
  await app.run('window.move', { id: hub, ...HUB });
  const ids: Record<string, string> = {};
  for (const [task, home] of Object.entries(HOMES))
    ids[task] = (await scene.openWindow(home, { task })).window;
  await app.run('view.open', { view: 'drift', window: hub, focus: true });
  const page = await app.page(hub);
  const rows = page.getByRole('listbox').getByRole('option');
  const detail = page.getByRole('region', { name: 'Selected move' });
  const click = async (target: typeof rows) => input.click(await pointOf(target));
  const untilAllAreHome = async () => {
    for (const [task, home] of Object.entries(HOMES)) await scene.untilAt(ids[task]!, home);
  };

  await test.step('each cause is one entry, with its windows inside', async () => {
    monitors.unplug(1);
    await expect(rows.first()).toContainText('Monitor 2 was unplugged: 3 windows moved');
    await scene.untilAt(ids.api!, (bounds) => contains(LEFT, bounds));
    await expect(detail.getByRole('listitem')).toHaveText([
      /^api.*monitor 2 to.*monitor 1/,
      /^docs/,
      /^login/,
    ]);
    await detail.getByRole('button', { name: 'Put them back' }).click();
    await expect(page.getByText('That place is on a monitor that is not connected')).toBeVisible();
    monitors.plug(1);
    await expect(rows.first()).toContainText('Monitor 2 was plugged in: 3 windows moved');
    await untilAllAreHome();
    await click(page.getByRole('button', { name: /^3 repaired/ }));
    await expect(page.getByRole('button', { name: /^Healthy/ })).toBeVisible();
    await app.run('arrange.grid', { monitor: '2' });
    await expect(rows.first()).toContainText('Arranged in a grid: 3 windows moved');
    await expect(rows.nth(2)).toContainText('unplugged');
    await expectAccessible(page);
  });

  await test.step('one window is put back, and then the others', async () => {
    await click(rows.first());
    const tiled = (await scene.observed(ids.docs!))!.bounds;
    await click(detail.getByRole('listitem', { name: 'api' }).getByRole('button', { name: 'Put it back' }));
    await scene.untilAt(ids.api!, HOMES.api);
    await scene.untilAt(ids.docs!, tiled);
    await click(detail.getByRole('button', { name: 'Put them back' }));
    await untilAllAreHome();
    await expect(rows.first()).toContainText('Put back: 2 windows moved');
  });

  await test.step('the slider replays the map', async () => {
    const slider = page.getByRole('slider');
    const track = await rectOf(slider);
    await input.drag(offset(track, track.width - 8, 8), offset(track, 2, 8));
    await expect(detail).toContainText('Mullion started');
    await expect(page.locator('.replay-window')).toHaveCount(1);
    await input.key('End');
    for (let step = 0; step < 4; step++) await input.key('ArrowLeft');
    await expect(slider).toHaveAttribute('aria-valuetext', /Monitor 2 was unplugged/);
    await expect(page.locator('.map-monitor')).toHaveCount(1);
    const isOnFirst = async () =>
      contains(
        await rectOf(page.locator('.map-monitor').first()),
        await rectOf(page.locator('.replay-window', { hasText: 'login' })),
      );
    await expect.poll(isOnFirst).toBe(true);
    await input.key('ArrowRight');
    await expect.poll(isOnFirst).toBe(false);
    await untilAllAreHome();
  });

  await test.step("a window has its own history, and the kind's name is in the detail", async () => {
    await click(
      detail.getByRole('listitem', { name: 'docs' }).getByRole('button', { name: 'Show its history' }),
    );
    await expect(rows).toHaveText([/Put back/, /grid/, /plugged in/, /unplugged/, /command/, /opened/]);
    await click(detail.getByRole('button', { name: 'MonitorChanged' }).first());
    await expect(page.getByRole('region', { name: 'Selected record' })).toContainText('Monitors changed');
  });

  await test.step("an attached window's moves are told and put back too", async () => {
    const { id } = await desktop.openOtherProgram({ x: 1300, y: 800 });
    const where = () => desktop.screen.window(id)!.bounds;
    const home = where();
    expect((await app.cli('window', 'attach', String(id), '--task', 'api')).code).toBe(0);
    await page.getByRole('button', { name: 'Moves', exact: true }).click();
    await page.getByRole('combobox').selectOption({ label: 'Every window' });
    await page.getByRole('button', { name: 'Latest' }).click();
    await expect(rows.first()).toContainText(/was attached.*xterm \(api\)/i);
    desktop.outside.move(id, { x: 1400, y: 300 });
    await expect(rows.first()).toContainText('Moved by you or another program');
    await click(detail.getByRole('button', { name: 'Put it back' }));
    await expect.poll(where).toEqual(home);
  });

  await test.step('the history is in the log, and still puts back after a restart', async () => {
    await app.run('window.send', { id: ids.api, to: 'bottom' });
    await app.quit();
    const { json } = await app.cli('drift', 'moves', '--window', ids.api!, '--limit', '1', '--json');
    expect(json).toMatchObject([{ cause: 'sent', windows: [{ from: { bounds: HOMES.api } }] }]);
    await app.start();
    expect((await app.cli('drift', 'put-back', json[0].id)).code).toBe(0);
    await untilAllAreHome();
    const unknown = await app.cli('drift', 'put-back', 'm-0');
    expect([unknown.code, unknown.stderr]).toEqual([2, expect.stringContaining('There is no move')]);
  });
});

test('the Spread button gives each task a window, and is told as one move', async ({ app, desktop }) => {
  const { input, screen } = desktop;
  const hub = (await app.window()).id;
  for (const name of Object.keys(HOMES)) await app.run('task.new', { name, preset: 'shell' });
  await app.run('view.open', { view: 'launcher', window: hub, focus: true });
  const page = await app.page(hub);
  await input.click(await pointOf(page.getByRole('button', { name: 'Spread over monitors' })));
  const lefts = () => screen.stacking().map((id) => screen.window(id)!.bounds.x);
  await expect.poll(() => lefts().sort((a, b) => a - b)).toEqual([0, 960, 1920, 2880]);
  await app.run('view.open', { view: 'drift', window: hub });
  await app.run('tab.select', { id: (await app.window(hub)).tabs.at(-1)!.id });
  await expect(page.getByRole('listbox')).toContainText('Spread out: 1 window moved, 3 windows opened');
});
