// Processor time of every process of the app while 20 shells wait, four of them in view in a focused window.
import { type Benchmark, centre, cpuPercent, MAGENTA, settleHeaps, under, untilShown } from './support';
import { BARE, bareElectron } from './support/bare-electron';

const TABS = 5;
const SPLITS = ['right', 'down', 'down'];
const WINDOW_MS = 20_000;

export default (async (bench) => {
  const place = { x: 2000, y: 100, width: 900, height: 600 };
  const bare = bareElectron(bench)([place]);
  await untilShown(bench.desktop.screen, [centre(place)], MAGENTA);

  const app = await bench.startApp();
  for (let index = 0; index < TABS; index++) {
    const { tab, pane } =
      index > 0 ? await app.run('tab.new') : { tab: (await app.tab()).id, pane: (await app.pane()).id };
    await app.run('tab.select', { id: tab });
    await app.waitForText(pane);
    for (const direction of SPLITS)
      await app.waitForText((await app.run('pane.split', { id: pane, direction })).pane);
  }
  const window = await app.window();
  bench.desktop.outside.activate(window.nativeId!);
  await app.until('the window to have focus', ({ focus }) => focus.window === window.id);
  await settleHeaps([...app.processes(), ...bare.processes()]);

  const [ours, theirs] = await Promise.all([
    cpuPercent(app.processes(), WINDOW_MS),
    cpuPercent(bare.processes(), WINDOW_MS),
  ]);
  return [
    {
      name: 'Idle with 20 panes',
      value: ours,
      unit: '% of a core',
      baseline: { name: BARE, value: theirs },
      target: under(1),
    },
  ];
}) satisfies Benchmark;
