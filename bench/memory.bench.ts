// What one more window costs, with a terminal drawn in it, across all of the app's processes.
import { atMost, type Benchmark, MAGENTA, offset, pssMb, repeat, settle, untilShown } from './support';
import { BARE, bareElectron, cascade } from './support/bare-electron';

const EXTRA = 10;
const [FIRST, ...OTHERS] = cascade(1 + EXTRA, { x: 40, y: 40 });

async function settledMb(processes: () => number[]): Promise<number> {
  await settle(processes());
  return pssMb(processes());
}

export default (async (bench) => {
  const app = await bench.startApp();
  await app.run('window.move', { id: (await app.window()).id, ...FIRST });
  // The shells exist in both readings, so the difference is the windows alone.
  const opened = await repeat(EXTRA, () => app.run('tab.new'));
  for (const { pane } of opened) await app.waitForText(pane);
  const measure = async () => {
    await app.until('a full pool', ({ pool }) => pool.ready === pool.size);
    return settledMb(() => app.processes());
  };

  const one = await measure();
  for (const [index, { tab }] of opened.entries()) {
    const { window } = await app.run('tab.tear-off', { id: tab });
    await app.run('window.move', { id: window, ...OTHERS[index] });
    await app.window(window);
  }
  const many = await measure();
  await app.dispose();

  const startBare = bareElectron(bench);
  const measureBare = async (places: typeof OTHERS) => {
    const bare = startBare(places);
    await untilShown(
      bench.desktop.screen,
      places.map((place) => offset(place, 50, 8)),
      MAGENTA,
    );
    const megabytes = await settledMb(bare.processes);
    await bare.end();
    return megabytes;
  };
  const [bareOne, bareMany] = [await measureBare([FIRST!]), await measureBare([FIRST!, ...OTHERS])];

  return [
    {
      name: 'Each extra window, PSS',
      value: (many - one) / EXTRA,
      unit: 'MB',
      baseline: { name: BARE, value: (bareMany - bareOne) / EXTRA },
      target: atMost(15),
    },
    {
      name: `One window and ${1 + EXTRA} shells, PSS`,
      value: one,
      unit: 'MB',
      baseline: { name: `${BARE}, no shell`, value: bareOne },
    },
  ];
}) satisfies Benchmark;
