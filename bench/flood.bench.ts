// Floods, from a real key press to real pixels: one that ends, beside tmux in xterm, and one that does not.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { App } from '../e2e/support/app';
import { atMost, atMostTimes, MAGENTA, median, pssMb, repeat, settle, timeMs } from './support';
import type { Bench, Benchmark, Figure } from './support';
import { activate, bar, ECHO_COMMAND, echoP95, waitForColour } from './support/echo';
import { TMUX_IN_XTERM, tmuxServer } from './support/tmux';

const LOG_BYTES = 33_000_000;
const CAT_RUNS = 5;
const MEMORY_SPAN_MS = 6000;

/** Ends with a magenta bar, which makes the last line detectable. */
function buildLog(lineStart = ''): string {
  let log = '';
  for (let n = 0; log.length < LOG_BYTES; n++) {
    const status = n % 37 === 0 ? '\x1b[1;33mwarning\x1b[0m: unused variable' : '\x1b[32mok\x1b[0m';
    log += `${lineStart}\x1b[36m[${n}]\x1b[0m \x1b[1mCompiling\x1b[0m src/module_${n % 977}/file_${n}.cpp -o build/file_${n}.o ${status}\n`;
  }
  return `${log}${bar(MAGENTA)}\n`;
}

async function timeCat(bench: Bench, app: App, window: number): Promise<number> {
  const { input, screen } = bench.desktop;
  const { bounds } = screen.window(window)!;
  await activate(bench, window);
  await input.type('clear\ncat build.log');
  await waitForColour(bench, bounds, MAGENTA, false);
  await settle(app.processes());
  return timeMs(async () => {
    await input.key('Enter');
    await waitForColour(bench, bounds, MAGENTA);
  });
}

async function catFigure(bench: Bench, app: App): Promise<Figure> {
  const [window, pane] = [await app.window(), await app.pane()];
  await app.send(pane.id, 'stty size');
  const [, rows, cols] = /^(\d+) (\d+)$/m.exec(await app.waitForText(pane.id, /^\d+ \d+$/m))!;
  const tmux = tmuxServer(bench);
  tmux.run('new-session', '-d', '-s', 'flood', '-c', app.userHome, 'bash', '--norc');
  const { window: xterm } = await tmux.show('flood', `${cols}x${rows}+1960+40`);

  const runs = await repeat(CAT_RUNS, async () => ({
    ours: await timeCat(bench, app, window.nativeId!),
    tmux: await timeCat(bench, app, xterm),
  }));
  bench.desktop.outside.close(xterm);
  bench.note(
    `cat at ${cols}x${rows}, ours/tmux in ms: ${runs.map((run) => `${run.ours | 0}/${run.tmux | 0}`).join(' ')}`,
  );
  return {
    name: 'cat of a 33 MB coloured log, last line shown',
    value: median(runs.map((run) => run.ours)),
    unit: 'ms',
    baseline: { name: TMUX_IN_XTERM, value: median(runs.map((run) => run.tmux)) },
    target: atMostTimes(2),
  };
}

/** Returns a function that measures the window's echo latency. */
async function openEchoWindow(bench: Bench, app: App): Promise<() => Promise<number>> {
  const { tab, pane } = await app.run('tab.new', { command: ECHO_COMMAND });
  await app.run('tab.tear-off', { id: tab, x: 1960, y: 40 });
  await app.waitForText(pane, 'up');
  const { nativeId } = await app.windowOf(tab);
  await activate(bench, nativeId!);
  const { bounds } = bench.desktop.screen.window(nativeId!)!;
  return () => echoP95(bench, bounds);
}

/** The least of several readings, since garbage comes and goes. */
async function memoryMb(pids: number[]): Promise<number> {
  return Math.min(...(await repeat(MEMORY_SPAN_MS / 500, () => sleep(500).then(() => pssMb(pids)))));
}

async function endlessFigures(bench: Bench, app: App): Promise<Figure[]> {
  const pane = (await app.pane()).id;
  const measureEcho = await openEchoWindow(bench, app);
  const pids = app.processes();
  await settle(pids);
  const baseline = { name: 'no flood', value: await measureEcho() };

  const figures: Figure[] = [];
  for (const [kind, step] of [
    ['a log', 'cat build.log'],
    ['cursor moves', 'cat moves.log'],
    // Slow enough that all of it is streamed, and fast enough to change the whole screen for every frame.
    [
      '5,000 lines a second',
      'read -t 0.01; printf "\\e[36m%s\\e[m Compiling src/file.cpp\\n" $RANDOM-{1..50}',
    ],
  ]) {
    await app.send(pane, `while ${step}; do :; done`);
    await sleep(MEMORY_SPAN_MS / 2);
    const early = await memoryMb(pids);
    const echo = await measureEcho();
    const late = await memoryMb(pids);
    await app.run('pane.send', { id: pane, text: '\x03' });
    await settle(app.processes());
    figures.push(
      {
        name: `Echo p95 beside an endless flood of ${kind}`,
        value: echo,
        unit: 'ms',
        baseline,
        target: atMost(50),
      },
      {
        name: `Memory late in that flood`,
        value: late,
        unit: 'MB',
        baseline: { name: 'early in it', value: early },
        target: atMostTimes(1.1),
      },
    );
  }
  return figures;
}

const flood: Benchmark = async (bench) => {
  const app = await bench.startApp();
  writeFileSync(join(app.userHome, 'build.log'), buildLog());
  // A cursor move on each line means that none of it can be skipped.
  writeFileSync(join(app.userHome, 'moves.log'), buildLog('\x1b[1G'));
  await app.run('window.move', { id: (await app.window()).id, x: 40, y: 40, width: 1000, height: 760 });
  await app.waitForText((await app.pane()).id);
  await settle(app.processes());
  return [await catFigure(bench, app), ...(await endlessFigures(bench, app))];
};

export default flood;
