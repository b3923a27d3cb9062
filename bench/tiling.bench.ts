// From a command until the X server has 12 tiled windows in their new cells.
import koffi from 'koffi';
import { openX11Probe } from '../native/x11/probe';
import { cellsOf, type Shape } from '../src-main/model/arrange';
import { sameRect, type Rect } from '../src-main/model/geometry';
import { ROUNDING } from '../src-main/model/monitors';
import { atMost, type Benchmark, median, repeat, settle, until } from './support';

const ROUNDS = 7;
const WINDOWS = 12;

/** Position and size are separate readings, so one move may show in two steps. Each number changes once for each move. */
function movesIn(path: Rect[]): number {
  const changes = (['x', 'y', 'width', 'height'] as const).map(
    (part) => path.filter((rect, index) => index > 0 && rect[part] !== path[index - 1]![part]).length,
  );
  return Math.max(...changes);
}

export default (async (bench) => {
  const app = await bench.startApp();
  await app.run('window.move', { id: (await app.window()).id, x: 50, y: 50 });
  await app.run('arrange.grid', { keep: true });
  const open = async () => {
    const { tab } = await app.run('tab.new', { newWindow: true });
    await app.windowOf(tab);
    return tab as string;
  };
  await repeat(WINDOWS - 1, open);
  const ids = (await app.state()).windows.map(({ nativeId }) => nativeId!);
  // The tests' own reader starts two programs for each window, which takes longer than what is measured.
  const probe = openX11Probe(koffi, bench.desktop.env.DISPLAY!);
  const read = () => [...probe.snapshot(ids).windows.values()].map(({ bounds }) => bounds);
  let mostMoves = 0;

  async function time(shape: Shape, command: () => Promise<unknown>): Promise<number> {
    const cells = cellsOf(shape, WINDOWS, bench.desktop.monitors.list()[0]!);
    await app.until('a full pool', ({ pool }) => pool.ready === pool.size);
    await settle(app.processes());
    const readings = [read()];
    const areInCells = () => {
      const now = read();
      readings.push(now);
      return cells.every((cell) => now.some((bounds) => sameRect(bounds, cell, ROUNDING)));
    };
    const started = performance.now();
    const done = command();
    await until('the windows to be in their cells', areInCells, { intervalMs: 2 });
    const elapsed = performance.now() - started;
    await done;
    await settle(app.processes());
    if (!areInCells()) throw new Error('A window left its cell again.');
    mostMoves = Math.max(mostMoves, ...ids.map((_, index) => movesIn(readings.map((all) => all[index]!))));
    return elapsed;
  }

  try {
    const holes = await repeat(ROUNDS, async () => {
      const id = await open();
      return time('grid', () => app.run('tab.close', { id }));
    });
    const shapes = await repeat(ROUNDS, (round) => {
      const shape = round % 2 ? 'grid' : 'columns';
      return time(shape, () => app.run(`arrange.${shape}`));
    });
    bench.note(`A hole: ${holes.map(Math.round).join(' ')} ms`);
    bench.note(`A new shape: ${shapes.map(Math.round).join(' ')} ms`);
    const timed = (name: string, samples: number[]) => ({
      name: `Retiling ${WINDOWS} windows, ${name}`,
      value: median(samples),
      unit: 'ms',
      target: atMost(200),
    });
    return [
      timed('after a 13th closes', holes),
      timed('all into another shape', shapes),
      { name: 'Most moves seen of one window in a retiling', value: mostMoves, unit: '', target: atMost(1) },
    ];
  } finally {
    probe.close();
  }
}) satisfies Benchmark;
