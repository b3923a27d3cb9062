// Real pointer to real pixels, with 5,000 lines, against Chromium tearing off its own tab.
import { writeFileSync } from 'node:fs';
import {
  background,
  type Benchmark,
  CYAN,
  MAGENTA,
  median,
  openMagentaTab,
  repeat,
  timeMullionTearOff,
  timesFaster,
} from './support';
import { startChromium } from './support/chromium';

const ROUNDS = 9;
const SIZE = { width: 900, height: 600 };

export default (async (bench) => {
  const timeChromium = await startChromium(bench, { x: 980, y: 100, ...SIZE });
  const app = await bench.startApp();
  const { tab, pane, window } = await openMagentaTab(app);
  await app.run('window.move', { id: window, x: 40, y: 100, ...SIZE });

  // Only a live terminal can show output that is printed at the throw.
  const tty = `/proc/${(await app.pane(pane)).pid}/fd/1`;
  const paint = (colour: string) => writeFileSync(tty, `${background(colour)}\x1b[H\x1b[J`);
  const timeLive = async () => {
    const how = { colour: CYAN, onJump: () => paint(CYAN) };
    const elapsed = await timeMullionTearOff(bench.desktop, app, tab, how);
    paint(MAGENTA);
    return elapsed;
  };

  // Interleaved, so that other load on the machine affects both.
  const rounds = await repeat(ROUNDS, async () => ({
    ours: await timeLive(),
    theirs: await timeChromium(),
  }));
  const [ours, theirs] = [rounds.map((round) => round.ours), rounds.map((round) => round.theirs)];
  bench.note(`Mullion: ${ours.map(Math.round).join(' ')} ms`);
  bench.note(`Chromium: ${theirs.map(Math.round).join(' ')} ms`);

  const figure = (name: string, pick: (samples: number[]) => number) => ({
    name,
    value: pick(ours),
    unit: 'ms',
    baseline: { name: "Chromium's first frame", value: pick(theirs) },
  });
  return [
    { ...figure('Tear-off, to output printed at the throw, median', median), target: timesFaster(4) },
    figure('  The first after start', (samples) => samples[0]!),
  ];
}) satisfies Benchmark;
