// From starting the executable to a shell's prompt on the screen, with no keeper running.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  atMostTimes,
  background,
  type Benchmark,
  centre,
  MAGENTA,
  median,
  type Point,
  repeat,
  shows,
  timeMs,
  until,
  untilShown,
} from './support';
import { BARE, bareElectron } from './support/bare-electron';

const ROUNDS = 7;

export default (async (bench) => {
  const { screen } = bench.desktop;
  const app = bench.createApp();
  // This prompt turns the rest of the terminal magenta.
  for (const file of ['.bashrc', '.bash_profile']) {
    writeFileSync(join(app.userHome, file), `PS1='\\[${background(MAGENTA)}\x1b[J\\]$ '\n`);
  }
  const stopApp = async () => {
    await app.quit({ endPanes: true });
    await until('the keeper to exit', () => app.processes().length === 0);
  };

  // The first start of each makes its profile, and shows where the window opens.
  const { bounds } = (await app.start()).windows[0]!;
  const spot: Point = { ...centre(bounds), y: bounds.y + 80 };
  await untilShown(screen, [spot], MAGENTA);
  await stopApp();

  const timeToPrompt = async (start: () => unknown) => {
    await until('the last window to go', () => !shows(screen, spot, MAGENTA));
    return timeMs(async () => {
      await start();
      await untilShown(screen, [spot], MAGENTA);
    });
  };
  const startBare = bareElectron(bench);
  const timeBare = async () => {
    let end = async () => {};
    const elapsed = await timeToPrompt(() => ({ end } = startBare([bounds])));
    await end();
    return elapsed;
  };
  await timeBare();

  const rounds = await repeat(ROUNDS, async () => {
    const ours = await timeToPrompt(() => app.launch());
    await stopApp();
    return { ours, theirs: await timeBare() };
  });
  const [ours, theirs] = [rounds.map((round) => round.ours), rounds.map((round) => round.theirs)];
  bench.note(`Mullion: ${ours.map(Math.round).join(' ')} ms`);
  bench.note(`Bare: ${theirs.map(Math.round).join(' ')} ms`);
  return [
    {
      name: 'Start to a painted prompt',
      value: median(ours),
      unit: 'ms',
      baseline: { name: BARE, value: median(theirs) },
      target: atMostTimes(2),
    },
  ];
}) satisfies Benchmark;
