// From closing one of 13 tiled windows until the X server has the other 12 in their new cells.
import { isDeepStrictEqual } from 'node:util';
import { until } from '../e2e/support/wait';
import { cellsOf } from '../src-main/model/arrange';
import { atMost, type Benchmark, median, repeat, settle } from './support';

const ROUNDS = 7;
const WINDOWS = 12;

export default (async (bench) => {
  const { screen, monitors } = bench.desktop;
  const app = await bench.startApp();
  const home = await app.window();
  await app.run('window.move', { id: home.id, x: 50, y: 50 });
  await app.run('arrange.grid', { keep: true });
  const open = async () => {
    const { tab } = await app.run('tab.new', { newWindow: true });
    await app.windowOf(tab);
    return tab as string;
  };
  await repeat(WINDOWS - 1, open);
  const ids = (await app.state()).windows.map(({ nativeId }) => nativeId!);
  const cells = cellsOf('grid', WINDOWS, monitors.list()[0]!);
  const read = () => ids.map((id) => screen.window(id)!.bounds);

  const rounds = await repeat(ROUNDS, async () => {
    const extra = await open();
    await app.until('a full pool', ({ pool }) => pool.ready === pool.size);
    await settle(app.processes());
    let last = read();
    const moves = ids.map(() => 0);
    const areInCells = () => {
      const now = read();
      now.forEach((bounds, index) => (moves[index]! += Number(!isDeepStrictEqual(bounds, last[index]))));
      last = now;
      return cells.every((cell) => now.some((bounds) => isDeepStrictEqual(bounds, cell)));
    };
    const started = performance.now();
    const closed = app.run('tab.close', { id: extra });
    await until('the hole to close', areInCells, { intervalMs: 1 });
    const elapsed = performance.now() - started;
    await closed;
    await settle(app.processes());
    if (!areInCells()) throw new Error('A window left its cell again.');
    return { elapsed, moves: Math.max(...moves) };
  });
  bench.note(`Mullion: ${rounds.map(({ elapsed }) => Math.round(elapsed)).join(' ')} ms`);
  return [
    {
      name: `Retiling ${WINDOWS} windows`,
      value: median(rounds.map(({ elapsed }) => elapsed)),
      unit: 'ms',
      target: atMost(200),
    },
    {
      name: 'Most moves seen of one window in a retiling',
      value: Math.max(...rounds.map(({ moves }) => moves)),
      unit: '',
      target: atMost(1),
    },
  ];
}) satisfies Benchmark;
