// What long scrollbacks cost, beside tmux, and how soon they can be shown and searched.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from '../e2e/support/app';
import { terminalSize } from '../e2e/support/processes';
import {
  atMost,
  atMostTimes,
  background,
  centre,
  CYAN,
  MAGENTA,
  median,
  offset,
  percentile,
} from './support';
import { processTree, pssMb, repeat, settle, settleHeaps, timeMs, under, until, untilShown } from './support';
import type { Bench, Benchmark, Figure } from './support';
import { tmuxServer } from './support/tmux';

const WINDOW = { x: 10, y: 10, width: 1900, height: 1000 };
const WORDS = 'reading editing src/router.ts tests passed function return const await import'.split(' ');
const LINES = 10_000;

/** Lines of about 120 characters in several colours, which do not repeat. */
function writeLog(folder: string, lines: number): string {
  let seed = 1;
  const random = (count: number) => (seed = (seed * 48271) % 0x7fffffff) % count;
  const word = () =>
    random(3) ? WORDS[random(WORDS.length)] : `\x1b[3${1 + random(6)}m${random(1e7)}\x1b[0m`;
  const line = (_: unknown, index: number) => `line ${index} ${Array.from({ length: 14 }, word).join(' ')}\n`;
  const file = join(folder, `${lines}.log`);
  writeFileSync(file, Array.from({ length: lines }, line).join(''));
  return file;
}

/** Each ends with a bar whose colour differs from its neighbours'. */
const colourOf = (index: number) => (index % 2 ? CYAN : MAGENTA);
const commandFor = (log: string, index: number) => [
  ...['sh', '-c', 'cat "$1"; printf "%s\\033[K\\n\\033[K\\n\\033[K\\033[mend" "$2"; exec sleep 9999'],
  ...['sh', log, background(colourOf(index))],
];

async function startWide(bench: Bench, scrollback: number) {
  const app = await bench.startApp({ settings: { scrollback } });
  await app.run('window.move', { id: (await app.window()).id, ...WINDOW });
  await app.waitForText((await app.pane()).id);
  await settle(app.processes());
  const { rect, pid } = await app.pane();
  const size = terminalSize(pid!);
  const bar = offset(rect, 400, 6 + (size.rows - 2) * 17);
  return {
    app,
    size,
    untilSeen: (index: number) => untilShown(bench.desktop.screen, [bar], colourOf(index)),
  };
}

async function openSeen(
  { app, untilSeen }: Awaited<ReturnType<typeof startWide>>,
  log: string,
  from: number,
  to: number,
) {
  for (let index = from; index < to; index++) {
    const { tab } = await app.run('tab.new', { command: commandFor(log, index) });
    await app.run('tab.select', { id: tab });
    await untilSeen(index);
  }
}

async function settledMb(app: App): Promise<number> {
  await settleHeaps(app.processes());
  return pssMb(app.processes());
}

async function tmuxAddedMb(bench: Bench, log: string, panes: number, lines: number, { cols, rows }) {
  const tmux = tmuxServer(bench);
  tmux.run('set', '-g', 'history-limit', lines, ';', 'new-session', '-d', '-x', cols, '-y', rows);
  const before = pssMb(processTree(tmux.pid));
  for (let index = 0; index < panes; index++) {
    tmux.run('new-window', ...commandFor(log, index));
    await until('the log to be printed', () => tmux.run('capture-pane', '-p').endsWith('end'));
  }
  const added = pssMb(processTree(tmux.pid)) - before;
  await tmux.end();
  return added;
}

async function memoryFigure(bench: Bench, panes: number, lines: number) {
  const desk = await startWide(bench, lines);
  const log = writeLog(desk.app.userHome, lines);
  const before = await settledMb(desk.app);
  await openSeen(desk, log, 0, panes);
  const figure: Figure = {
    name: `Added memory: ${panes} panes of ${desk.size.cols} columns and ${lines.toLocaleString('en')} lines, each seen once`,
    value: (await settledMb(desk.app)) - before,
    unit: 'MB',
    baseline: { name: 'tmux', value: await tmuxAddedMb(bench, log, panes, lines, desk.size) },
    target: atMostTimes(2),
  };
  bench.note(
    `${panes} panes: ${Math.round(figure.value)} MB, and ${Math.round(figure.baseline!.value)} MB in tmux`,
  );
  return { ...desk, log, figure };
}

export default (async (bench) => {
  const { input } = bench.desktop;
  const longest = await memoryFigure(bench, 4, 100_000);
  await longest.app.dispose();
  const desk = await memoryFigure(bench, 20, LINES);
  const { app, untilSeen } = desk;

  // Going round twenty tabs, each terminal has been disposed since its last turn. Ctrl+Tab finds it preloaded.
  await app.run('tab.close', { id: (await app.window()).tabs[0]!.id });
  await input.click(centre(WINDOW));
  await input.move({ x: 2000, y: 500 });
  const selections = await repeat(60, async (index) => {
    await settle(app.processes());
    await input.keyDown('Control');
    const elapsed = await timeMs(async () => {
      await input.key('Tab');
      await untilSeen(index);
    });
    await input.keyUp('Control');
    return elapsed;
  });
  bench.note(`Ctrl+Tab in ms: ${selections.map(Math.round).join(' ')}`);

  const { tabs } = await app.window();
  const jumps = await repeat(60, async (index) => {
    // Three tabs on, nothing is preloaded.
    const to = (2 + 3 * index) % tabs.length;
    await settle(app.processes());
    return timeMs(() => app.run('tab.select', { id: tabs[to]!.id }).then(() => untilSeen(to)));
  });
  bench.note(`Jumping in ms: ${jumps.map(Math.round).join(' ')}`);

  await openSeen(desk, desk.log, 20, 50);
  await settle(app.processes());
  const searches = await repeat(4, async (index) => {
    const text = ['line 7777 ', 'no such text', 'return', 'E'][index]!;
    return median(await repeat(5, () => timeMs(() => app.run('pane.search', { text }))));
  });
  bench.note(
    `Searching for a rare, an absent, a common and a one-letter text: ${searches.map(Math.round).join(' ')} ms`,
  );

  return [
    desk.figure,
    longest.figure,
    {
      name: 'Ctrl+Tab to a painted terminal, p95',
      value: percentile(selections, 95),
      unit: 'ms',
      target: atMost(50),
    },
    {
      name: 'A jump to a terminal that is rebuilt from the keeper, p95',
      value: percentile(jumps, 95),
      unit: 'ms',
      target: atMost(50),
    },
    {
      name: 'Search of 50 full panes, worst of four texts',
      value: Math.max(...searches),
      unit: 'ms',
      target: under(300),
    },
  ];
}) satisfies Benchmark;
