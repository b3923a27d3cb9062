// From a fault, caused from outside, until the X server shows it repaired; then a storm of outside moves.
import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { FAULTS } from '../e2e/reconcile/faults';
import { Scene } from '../e2e/reconcile/scene';
import { DRIFT_KINDS, type DriftKind } from '../src-main/model/drift';
import {
  atMost,
  type Bench,
  type Benchmark,
  type Figure,
  median,
  percentile,
  repeat,
  timeMs,
  until,
} from './support';

const PLACE = { x: 2200, y: 200, width: 800, height: 500 };
const ROUNDS = 20;
const MOVES = 1000;
const STORM_MS = 5000;

async function startScene({ startApp, desktop }: Bench): Promise<{ scene: Scene; window: string }> {
  const scene = new Scene(await startApp(), desktop);
  return { scene, window: (await scene.openWindow(PLACE)).window };
}

async function timeRepair(scene: Scene, window: string, kind: DriftKind): Promise<number> {
  await scene.untilPoolIsFull();
  await scene.untilConsistent();
  const fault = await FAULTS[kind](scene, window);
  const started = performance.now();
  await fault.inject();
  await fault.repaired();
  const elapsed = performance.now() - (fault.beganAt?.() ?? started);
  await fault.restore?.();
  return elapsed;
}

/** Each round has a new app, because a fault that repeats is repaired more slowly on purpose. */
export async function repairFigures(bench: Bench): Promise<Figure[]> {
  const rounds = await repeat(ROUNDS, async () => {
    const { scene, window } = await startScene(bench);
    const times = await repeat(DRIFT_KINDS.length, (index) => timeRepair(scene, window, DRIFT_KINDS[index]!));
    await scene.app.dispose();
    return times;
  });
  return DRIFT_KINDS.map((kind, index) => {
    const samples = rounds.map((times) => times[index]!);
    bench.note(
      `${kind}: median ${Math.round(median(samples))} ms, worst ${Math.round(Math.max(...samples))} ms`,
    );
    return {
      name: `${kind} to its repair, p95`,
      value: percentile(samples, 95),
      unit: 'ms',
      target: atMost(1000),
    };
  });
}

/** Times a command over and over until the work is done. */
async function responseTimes({ app }: Scene, work: Promise<unknown>): Promise<number[]> {
  const samples: number[] = [];
  let done = false;
  for (void work.finally(() => (done = true)); !done; await sleep(20))
    samples.push(await timeMs(() => app.state()));
  return samples;
}

async function stormFigures(bench: Bench, pinned: boolean): Promise<Figure[]> {
  const { scene, window } = await startScene(bench);
  if (pinned) await scene.app.run('window.pin', { id: window });
  await scene.untilPoolIsFull();
  const id = await scene.nativeId(window);
  const atRest = await responseTimes(scene, sleep(1000));
  const linesBefore = scene.log().length;

  // The pause is a little short of its share, since each move takes time too.
  const pause = (0.85 * STORM_MS) / MOVES / 1000;
  const spot = (move: number) => ({ x: 100 + move, y: 100 + (move % 300) });
  const script = Array.from({ length: MOVES }, (_, move) => [
    'windowmove',
    id,
    spot(move).x,
    spot(move).y,
    'sleep',
    pause,
  ]);
  const started = performance.now();
  const env = { ...process.env, ...bench.desktop.env };
  const duringStorm = await responseTimes(
    scene,
    promisify(execFile)('xdotool', script.flat().map(String), { env }),
  );
  bench.note(`${MOVES} moves took ${Math.round(performance.now() - started)} ms`);

  await scene.untilAt(window, pinned ? PLACE : { ...PLACE, ...spot(MOVES - 1) });
  await scene.untilConsistent();
  await until('the record of it', () =>
    scene
      .log()
      .slice(linesBefore)
      .some((line) => /"(adopted|repaired)"/.test(line)),
  );
  const lines = scene.log().length - linesBefore;
  await scene.app.dispose();
  const storm = `1,000 outside moves${pinned ? ', pinned' : ''}`;
  return [
    {
      name: `${storm}: answer to a command, p95`,
      value: percentile(duringStorm, 95),
      unit: 'ms',
      baseline: { name: 'at rest', value: percentile(atRest, 95) },
      target: atMost(50),
    },
    { name: `${storm}: log growth`, value: lines, unit: 'lines', target: atMost(20) },
  ];
}

export default (async (bench) => [
  ...(await repairFigures(bench)),
  ...(await stormFigures(bench, false)),
  ...(await stormFigures(bench, true)),
]) satisfies Benchmark;
