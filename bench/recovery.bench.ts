// From SIGKILL of the renderer until three windows, each with 5,000 lines, are drawing again.
import { readFileSync, readdirSync } from 'node:fs';
import { killAll } from '../e2e/support/processes';
import {
  background,
  type Bench,
  type Benchmark,
  centre,
  CYAN,
  MAGENTA,
  median,
  openMagentaTab,
  repeat,
  settle,
  timeMs,
  under,
  untilShown,
} from './support';
import { BARE, bareElectron } from './support/bare-electron';

const ROUNDS = 5;
const PLACES = [40, 980, 1960].map((x) => ({ x, y: 100, width: 900, height: 600 }));
const SPOTS = PLACES.map(centre);

async function timeMullion({ startApp, desktop }: Bench): Promise<number[]> {
  const app = await startApp();
  const first = await app.window();
  const panes: string[] = [];
  for (const place of PLACES) {
    const { tab, pane } = await openMagentaTab(app, first.id);
    const window = place === PLACES.at(-1) ? first.id : (await app.run('tab.tear-off', { id: tab })).window;
    await app.run('window.move', { id: window, ...place });
    panes.push(pane);
  }
  await untilShown(desktop.screen, SPOTS, MAGENTA);

  const samples = await repeat(ROUNDS, async (round) => {
    await app.until('a full pool', ({ pool }) => pool.ready === pool.size);
    await settle(app.processes());
    // A dead renderer's last frame may linger, so wait for a colour that is printed after its death.
    const colour = round % 2 === 0 ? CYAN : MAGENTA;
    return timeMs(async () => {
      await app.kill('renderer');
      for (const pane of panes) await app.send(pane, `${background(colour)}\x1b[H\x1b[J`);
      await untilShown(desktop.screen, SPOTS, colour);
    });
  });
  await app.dispose();
  return samples;
}

async function timeBare(bench: Bench): Promise<number[]> {
  const start = bareElectron(bench);
  // A renderer's command line may be its zygote's, but only a renderer has a compositor thread by this name.
  const isRenderer = (pid: number) =>
    readdirSync(`/proc/${pid}/task`).some(
      (thread) => readFileSync(`/proc/${pid}/task/${thread}/comm`, 'utf8') === 'Compositor\n',
    );
  return repeat(3, async () => {
    const bare = start(PLACES);
    await untilShown(bench.desktop.screen, SPOTS, MAGENTA);
    await settle(bare.processes());
    const renderers = bare.processes().filter(isRenderer);
    const elapsed = await timeMs(async () => {
      await killAll(renderers);
      await untilShown(bench.desktop.screen, SPOTS, CYAN);
    });
    await bare.end();
    return elapsed;
  });
}

export default (async (bench) => {
  const theirs = await timeBare(bench);
  const ours = await timeMullion(bench);
  bench.note(`Mullion: ${ours.map(Math.round).join(' ')} ms`);
  return [
    {
      name: 'Killed renderer to 3 repainted windows',
      value: median(ours),
      unit: 'ms',
      baseline: { name: `${BARE} reloading`, value: median(theirs) },
      target: under(2000),
    },
  ];
}) satisfies Benchmark;
