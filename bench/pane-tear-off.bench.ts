// Real pointer to real pixels, with 5,000 lines: a pane out of its split, against a tab out of the same window.
import {
  atMostTimes,
  type Benchmark,
  median,
  openMagentaTab,
  repeat,
  settle,
  timeMullionTearOff,
  timeTearOff,
} from './support';

const ROUNDS = 9;

export default (async (bench) => {
  const { desktop } = bench;
  const app = await bench.startApp();
  const split = await openMagentaTab(app);
  await app.run('pane.split', { id: split.pane });
  const { tab, window } = await openMagentaTab(app);
  await app.run('window.move', { id: window, x: 40, y: 100, width: 900, height: 600 });
  const other = (await app.tab(split.tab)).panes[1]!.id;

  const timePane = async () => {
    await app.run('pane.select', { id: split.pane });
    desktop.outside.activate((await app.window(window)).nativeId!);
    await app.until('a full pool', ({ pool }) => pool.ready === pool.size);
    await settle(app.processes());
    const { x, y, width } = (await app.pane(split.pane)).rect;
    const elapsed = await timeTearOff(desktop, { x: Math.round(x + width / 2), y: y + 7 });
    await app.until('a new window', ({ drag, windows }) => !drag && windows.length === 2);
    await app.run('pane.move', { id: split.pane, to: other, side: 'left' });
    return elapsed;
  };

  const rounds = await repeat(ROUNDS, async () => ({
    pane: await timePane(),
    tab: await timeMullionTearOff(desktop, app, tab),
  }));
  const [panes, tabs] = [rounds.map((round) => round.pane), rounds.map((round) => round.tab)];
  bench.note(`A pane: ${panes.map(Math.round).join(' ')} ms`);
  bench.note(`A tab: ${tabs.map(Math.round).join(' ')} ms`);
  return [
    {
      name: "A pane's tear-off, median",
      value: median(panes),
      unit: 'ms',
      baseline: { name: 'a tab', value: median(tabs) },
      target: atMostTimes(1),
    },
  ];
}) satisfies Benchmark;
