// Real pointer to real pixels, with 5,000 lines, against Chromium tearing off its own tab.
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

  // The first frame may be a drag preview. Output printed after the pointer jumps can show only in the live terminal.
  const paint = (colour: string) => app.send(pane, `${background(colour)}\x1b[H\x1b[J`);
  const timeLive = async () => {
    const elapsed = await timeMullionTearOff(bench.desktop, app, tab, {
      colour: CYAN,
      onJump: () => void paint(CYAN),
    });
    await paint(MAGENTA);
    return elapsed;
  };

  // Interleaved, so that other load on the machine affects both.
  const rounds = await repeat(ROUNDS, async () => ({
    ours: await timeMullionTearOff(bench.desktop, app, tab),
    theirs: await timeChromium(),
  }));
  const [ours, theirs] = [rounds.map((round) => round.ours), rounds.map((round) => round.theirs)];
  const live = await repeat(ROUNDS, timeLive);
  bench.note(`Mullion: ${ours.map(Math.round).join(' ')} ms`);
  bench.note(`Mullion, to new output: ${live.map(Math.round).join(' ')} ms`);
  bench.note(`Chromium: ${theirs.map(Math.round).join(' ')} ms`);

  const figure = (name: string, pick: (samples: number[]) => number) => ({
    name,
    value: pick(ours),
    unit: 'ms',
    baseline: { name: 'Chromium', value: pick(theirs) },
  });
  return [
    { ...figure('Tear-off, median', median), target: timesFaster(4) },
    figure('Tear-off, the first after start', (samples) => samples[0]!),
    { ...figure('Tear-off, to output printed after the pointer jumps', median), value: median(live) },
  ];
}) satisfies Benchmark;
