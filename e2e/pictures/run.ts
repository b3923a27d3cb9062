// Makes the pictures in docs/pictures from the real app. The agents in them are the real ones, with a mock model.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { withBench, type Bench } from '../../bench/support';
import { SHOP_FILES, startFourTasks } from '../agents/four-tasks';
import { Rig } from '../agents/rig';
import type { App } from '../support/app';
import { offset, type Point } from '../support/geometry';
import { handleOf } from '../support/colour-tab';
import { Animation } from './animation';

const FOLDER = process.argv[2] ?? 'docs/pictures';
const WINDOW = { x: 60, y: 60, width: 1100, height: 640 };
async function startDark({ createApp, desktop }: Bench, prepare = async (_: App) => {}): Promise<App> {
  execFileSync('xsetroot', ['-solid', '#39404f'], { env: { ...process.env, ...desktop.env } });
  // Inside HOME, so that the pictures show ~ and no folder of this machine.
  const app = createApp({ settings: { theme: 'dark' }, pages: true, homeName: 'user/.mullion' });
  await prepare(app);
  await app.start();
  return app;
}

async function recordTearOff(bench: Bench): Promise<void> {
  const { desktop } = bench;
  const app = await startDark(bench);
  const [home, shell] = [await app.window(), await app.pane()];
  await app.run('window.move', { id: home.id, x: 20, y: 20, width: 640, height: 330 });
  await app.send(shell.id, 'cd /usr; clear; ls -l --color');
  const { tab } = await app.run('tab.new', {
    task: 'Load',
    cwd: '/usr',
    command: ['top', '-d', '0.3', '-p', Object.values((await app.state()).pids).join()],
    focus: true,
  });
  await app.until('a full pool', ({ pool }) => pool.ready === pool.size);

  const animation = new Animation(desktop, { x: 0, y: 0, width: 1080, height: 580 });
  const pause = async (frames: number) => {
    for (let frame = 0; frame < frames; frame++) await sleep(200).then(() => animation.capture(200));
  };
  const dragTo = async (to: Point) => {
    const from = await handleOf(app, desktop, tab);
    await desktop.input.move(from);
    await desktop.input.press();
    for (let step = 1; step <= 14; step++) {
      const share = (1 - Math.cos((Math.PI * step) / 14)) / 2;
      await desktop.input.move(
        offset(from, Math.round((to.x - from.x) * share), Math.round((to.y - from.y) * share)),
      );
      await sleep(80).then(() => animation.capture(50));
    }
    await pause(3);
    await desktop.input.release();
    await pause(5);
  };
  const start = await handleOf(app, desktop, tab);
  await desktop.input.move(offset(start, 0, 150));
  await pause(4);
  await dragTo({ x: 500, y: 248 });
  await dragTo(offset(start, 20, 0));
  animation.save(`${FOLDER}/tear-off.gif`);
}

async function captureViews(bench: Bench): Promise<void> {
  const { desktop } = bench;
  const { screen, outside, monitors, input } = desktop;
  let rig!: Rig;
  const app = await startDark(bench, async (stopped) => void (rig = await Rig.around(stopped, SHOP_FILES)));
  bench.defer(() => rig.model.stop());
  const [hub, first] = [await app.window(), await app.tab()];
  await app.run('window.move', { id: hub.id, ...WINDOW });
  await app.run('open', { folder: rig.shop });
  await app.run('tab.close', { id: first.id });
  await app.run('view.open', { view: 'launcher', focus: true });
  const { tasks } = await startFourTasks(rig, desktop, await app.page(hub.id), new Promise(() => {}));
  const capture = async (name: string, region = WINDOW) => {
    await input.move({ x: 2, y: 1070 });
    await sleep(2000);
    screen.capture(region).save(`${FOLDER}/${name}.png`);
  };
  await capture('launcher');

  const others: string[] = [];
  for (const [index, { tab }] of Object.values(tasks).entries()) {
    const { window } = await app.run('tab.tear-off', { id: tab });
    const [x, y] = [1920 + 800 * (index % 2), 480 * Math.floor(index / 2)];
    await app.run('window.move', { id: window, x, y, width: 800, height: 480 });
    others.push(window);
  }
  await capture('agents', { x: 1920, y: 0, width: 1600, height: 960 });
  await app.run('window.move', { id: others[0], x: 1220, y: 120, width: 660, height: 560 });

  const captureView = async (view: string, prepare = async () => {}) => {
    const { tab } = await app.run('view.open', { view, window: hub.id, focus: true });
    await prepare();
    await capture(view);
    await app.run('tab.close', { id: tab });
  };
  await captureView('reservations');
  await app.run('window.pin', { id: others[0] });
  await captureView('windows');

  const [pinned, hidden] = await Promise.all(others.map(async (id) => (await app.window(id)).nativeId!));
  for (const fault of [
    () => outside.unmap(hidden),
    () => monitors.unplug(1),
    () => monitors.plug(1),
    () => outside.move(pinned, { x: 2300, y: 420 }),
  ]) {
    fault();
    await sleep(2500);
  }
  await captureView('drift', async () => {
    const row = (await app.page(hub.id)).getByRole('option').filter({ hasText: 'was unplugged' }).first();
    await row.click();
  });
}

await withBench('pictures', recordTearOff);
await withBench('pictures', captureViews);
