// Fifteen visible agents repaint while the operator types in a sixteenth pane, beside the same panes in tmux in xterm.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { atLeast, atMost, atMostTimes, centre, cpuPercent, processTree, repeat, settle } from './support';
import type { Bench, Benchmark, Figure, Rect } from './support';
import { terminalSize } from '../e2e/support/processes';
import { activate, ECHO_COMMAND, echoP95 } from './support/echo';
import { TMUX_IN_XTERM, tmuxServer } from './support/tmux';

const LOADS = [
  { load: 'spinner', name: '15 spinners at 10 Hz', cpuFactor: 3 },
  { load: 'full', name: '15 full repaints at 20 Hz', cpuFactor: 1.5 },
];
const DESK = { width: 1904, height: 1072 };
const SIDE = 4;
const WARM_UP_MS = 5000;
const SPAN_MS = 8000;
const BUSY_SCREEN = fileURLToPath(new URL('support/busy-screen.cjs', import.meta.url));

const busyCommand = (file: string) => ['env', 'ELECTRON_RUN_AS_NODE=1', process.execPath, BUSY_SCREEN, file];

interface Desk {
  /** What the agents read their load from. */
  file: string;
  /** Without the programs in the panes. */
  pids: number[];
  /** The focused pane, at the top left. */
  echo: Rect;
}

async function underEachLoad<Result>(bench: Bench, { file, pids, echo }: Desk, more: () => Promise<Result>) {
  const all = [...pids, bench.desktop.serverPid!];
  const results = [];
  for (const { load } of LOADS) {
    writeFileSync(file, load);
    await sleep(WARM_UP_MS);
    const shares = await Promise.all(all.map((pid) => cpuPercent([pid], SPAN_MS)));
    bench.note(`${load}, percent by process: ${shares.map(Math.round).filter(Boolean).join(' ')}`);
    const cpu = shares.reduce((total, share) => total + share);
    results.push({ cpu, echo: await echoP95(bench, echo), more: await more() });
  }
  writeFileSync(file, '');
  return results;
}

/** How often the least busy of these areas changes on the screen, each second. */
async function slowestRate({ desktop }: Bench, areas: Rect[]): Promise<number> {
  const watched = areas.map((area) => ({ area, last: desktop.screen.capture(area), changes: 0 }));
  const started = performance.now();
  for (; performance.now() - started < SPAN_MS / 2; await sleep(25)) {
    for (const each of watched) {
      const now = desktop.screen.capture(each.area);
      if (!now.equals(each.last)) Object.assign(each, { last: now, changes: each.changes + 1 });
    }
  }
  return Math.min(...watched.map(({ changes }) => changes)) / ((performance.now() - started) / 1000);
}

/** Fills the first monitor with `across` by `across` windows, split into sixteen panes in all. */
async function measureMullion(bench: Bench, across: number) {
  const app = await bench.startApp();
  const file = join(app.userHome, 'load');
  writeFileSync(file, '');
  const command = busyCommand(file);
  const firstTab = (await app.tab()).id;
  const [width, height] = [DESK.width / across, DESK.height / across];
  const panes: string[] = [];
  for (let index = 0; index < across * across; index++) {
    const opened = await app.run('tab.new', { newWindow: true, command: index ? command : ECHO_COMMAND });
    const [x, y] = [(index % across) * width, Math.floor(index / across) * height];
    await app.run('window.move', { id: opened.window, x, y, width, height });
    const split = [opened.pane];
    for (let side = across; side < SIDE; side *= 2)
      for (const direction of ['right', 'down'])
        for (const id of [...split])
          split.push((await app.run('pane.split', { id, direction, command })).pane);
    panes.push(...split);
  }
  await app.run('tab.close', { id: firstTab });
  for (const pane of panes) await app.waitForText(pane, /up|ready/);
  const [echo, ...others] = await repeat(panes.length, async (index) => (await app.pane(panes[index])).rect);
  await bench.desktop.input.click(centre(echo!));
  await settle(app.processes());

  const programs = (await repeat(panes.length, (index) => app.pane(panes[index]))).map(({ pid }) => pid!);
  const excluded = processTree(...programs);
  const pids = app.processes().filter((pid) => !excluded.includes(pid));
  // The spinner's line is the fifth from the bottom.
  const areas = others.map((rect) => ({ x: rect.x, y: rect.y + rect.height - 130, width: 190, height: 50 }));
  const results = await underEachLoad(bench, { file, pids, echo: echo! }, () => slowestRate(bench, areas));
  const cells = terminalSize(programs[0]!);
  await app.dispose();
  return { results, cells };
}

async function measureTmux(bench: Bench, { cols, rows }: { cols: number; rows: number }) {
  const tmux = tmuxServer(bench);
  const file = join(tmux.home, 'load');
  writeFileSync(file, '');
  // With the borders between panes, and the status line.
  const [width, height] = [(cols + 1) * SIDE - 1, (rows + 1) * SIDE];
  tmux.run('new-session', '-d', '-s', 'busy', '-x', width, '-y', height - 1, ...ECHO_COMMAND);
  for (let pane = 1; pane < SIDE * SIDE; pane++)
    tmux.run('split-window', ...busyCommand(file), ';', 'select-layout', 'tiled');
  tmux.run('select-pane', '-t', 0);
  const xterm = await tmux.show('busy', `${width}x${height}+0+0`);
  await activate(bench, xterm.window);
  await settle(processTree(tmux.pid));
  const echo = bench.desktop.screen.window(xterm.window)!.bounds;
  const results = await underEachLoad(
    bench,
    { file, pids: [tmux.pid, ...xterm.processes()], echo },
    async () => 0,
  );
  await Promise.all([xterm.end(), tmux.end()]);
  return results;
}

export default (async (bench) => {
  const figures: Figure[] = [];
  for (const [across, desk] of [
    [1, 'one window'],
    [SIDE, '16 windows'],
  ] as const) {
    const { results, cells } = await measureMullion(bench, across);
    bench.note(`${desk}: panes of ${cells.cols}x${cells.rows}`);
    const theirs = await measureTmux(bench, cells);
    LOADS.forEach(({ name, cpuFactor }, index) => {
      const [ours, tmux] = [results[index]!, theirs[index]!];
      figures.push(
        {
          name: `CPU with X, ${name}, ${desk}`,
          value: ours.cpu,
          unit: '%',
          baseline: { name: TMUX_IN_XTERM, value: tmux.cpu },
          target: atMostTimes(cpuFactor),
        },
        {
          name: '  Key to pixels in a 16th pane, p95',
          value: ours.echo,
          unit: 'ms',
          baseline: { name: TMUX_IN_XTERM, value: tmux.echo },
          target: atMost(50),
        },
        { name: '  Changes of the slowest pane', value: ours.more, unit: 'Hz', target: atLeast(5) },
      );
    });
  }
  return figures;
}) satisfies Benchmark;
