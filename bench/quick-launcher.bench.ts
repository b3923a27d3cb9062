// The real key to real pixels, from another program.
import { setTimeout as sleep } from 'node:timers/promises';
import { atMost, type Benchmark, median, repeat, settle, until } from './support';

const ROUNDS = 9;
const TASKS = 10;
/** The overlay opens on the pointer's monitor, where nothing else is. */
const POINTER = { x: 3700, y: 1000 };

export default (async (bench) => {
  const { desktop } = bench;
  const { input, screen } = desktop;
  const app = await bench.startApp();
  await app.run('window.move', { id: (await app.window()).id, x: 40, y: 100, width: 900, height: 600 });
  const side = (await app.run('tab.new', { newWindow: true })).window;
  await app.run('window.move', { id: side, x: 980, y: 100, width: 900, height: 600 });
  for (let task = 0; task < TASKS; task++) await app.run('task.new', { name: `Task ${task}`, window: side });
  const other = await desktop.openOtherProgram({ x: 40, y: 760 });

  const overlay = async () => (await app.state()).windows.find(({ owner }) => owner.kind === 'overlay');
  const dismiss = async () => {
    await app.until('the overlay to have focus', ({ windows, focus }) =>
      windows.some(({ id, owner, painted }) => owner.kind === 'overlay' && painted && id === focus.window),
    );
    await input.key('Escape');
    await until('the overlay to go', async () => !(await overlay()));
  };

  // Once untimed, to learn where its first entry's title is. Only drawn text has that many shades.
  await input.move(POINTER);
  await input.key('Control+Alt+Space');
  const { bounds } = await until('the overlay', overlay);
  const title = { x: bounds.x + 40, y: bounds.y + 58, width: 48, height: 20 };
  const showsText = () => screen.capture(title).colours().length > 8;
  await until('its first entry', showsText);
  await dismiss();

  const timeQuickLauncher = async () => {
    desktop.outside.activate(other.id);
    await input.move(POINTER);
    await settle(app.processes());
    if (showsText()) throw new Error('Something is where the overlay will be.');
    for (const key of ['Control', 'Alt']) await input.keyDown(key);
    await sleep(100);
    const started = performance.now();
    await input.keyDown('Space');
    await until('its first entry', showsText, { intervalMs: 1 });
    const elapsed = performance.now() - started;
    await input.releaseAll();
    await dismiss();
    return elapsed;
  };

  const samples = await repeat(ROUNDS, timeQuickLauncher);
  bench.note(`Quick launcher: ${samples.map(Math.round).join(' ')} ms`);
  return [
    {
      name: 'Shortcut to a painted quick launcher, median',
      value: median(samples),
      unit: 'ms',
      target: atMost(50),
    },
  ];
}) satisfies Benchmark;
