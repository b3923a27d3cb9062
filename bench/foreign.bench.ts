// The idle and repair benchmarks again, with 50 windows of other programs open, of which each app attaches ten.
import idle from './idle.bench';
import { repairFigures } from './repair.bench';
import type { Bench, Benchmark } from './support';

const WINDOWS = 50;
const ATTACHED = 10;

export default (async (bench) => {
  const ids: number[] = [];
  for (let index = 0; index < WINDOWS; index++)
    ids.push((await bench.desktop.openOtherProgram({ x: 100 + 25 * index, y: 900 })).id);

  const crowded: Bench = {
    ...bench,
    async startApp(options) {
      const app = await bench.startApp(options);
      await app.until('every window to be listed', ({ foreign }) => foreign.length >= WINDOWS);
      const { task } = await app.tab();
      for (const nativeId of ids.slice(0, ATTACHED)) await app.run('window.attach', { nativeId, task });
      return app;
    },
  };
  // The idle benchmark leaves its app running, so it goes last.
  const figures = [...(await repairFigures(crowded)), ...(await idle(crowded))];
  return figures.map((figure) => ({ ...figure, name: `${WINDOWS} foreign windows: ${figure.name}` }));
}) satisfies Benchmark;
