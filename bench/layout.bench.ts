// From `layout apply` until 6 windows are painted and 20 shells show their prompts, against those shells in bare ptys.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { spawn } from '@lydell/node-pty';
import type { App } from '../e2e/support/app';
import { PROMPT } from '../e2e/support/instance';
import { type Bench, type Benchmark, median, repeat, settle, type Target, timeMs } from './support';

const ROUNDS = 5;
const PANES_IN_WINDOWS = [4, 4, 3, 3, 3, 3];
const PANES = PANES_IN_WINDOWS.reduce((a, b) => a + b);

const LAYOUT = {
  mullionLayout: 1,
  windows: PANES_IN_WINDOWS.map((count, index) => ({
    monitor: 1 + (index % 2),
    tabs: [
      {
        task: `task-${index}`,
        panes: [
          { split: 'down', panes: [{}, {}] },
          { split: 'down', panes: Array(count - 2).fill({}) },
        ],
      },
    ],
  })),
};

const TARGET: Target = {
  text: 'at most 2x plus 1 s',
  isMet: ({ value, baseline }) => value <= 2 * (baseline?.value ?? NaN) + 1000,
};

async function timeBare({ env, userHome }: App): Promise<number> {
  const started = performance.now();
  const shells = Array.from({ length: PANES }, () => spawn(env.SHELL!, [], { cwd: userHome, env }));
  await Promise.all(
    shells.map((shell) => {
      let text = '';
      return new Promise<void>((done) => shell.onData((more) => (text += more).includes(PROMPT) && done()));
    }),
  );
  const elapsed = performance.now() - started;
  for (const shell of shells) shell.kill('SIGKILL');
  return elapsed;
}

async function round({ startApp, desktop }: Bench) {
  const app = await startApp();
  const name = join(app.userHome, 'layout.json');
  writeFileSync(name, JSON.stringify(LAYOUT));
  await app.until('a full pool', ({ pool }) => pool.ready === pool.size);
  await settle(app.processes());
  const bare = await timeBare(app);

  let applied: { windows: { id: string }[]; started: string[] } = { windows: [], started: [] };
  const ours = await timeMs(async () => {
    applied = await app.run('layout.apply', { name });
    await Promise.all(applied.started.map((pane) => app.waitForText(pane)));
  });
  const shown = (await app.state()).windows.filter(
    ({ id, painted, nativeId }) =>
      applied.windows.some((each) => each.id === id) && painted && desktop.screen.window(nativeId!)?.mapped,
  );
  if (shown.length !== PANES_IN_WINDOWS.length || applied.started.length !== PANES) {
    throw new Error(`The layout gave ${shown.length} windows and ${applied.started.length} panes.`);
  }
  await app.dispose();
  return { ours, bare };
}

export default (async (bench) => {
  const rounds = await repeat(ROUNDS, () => round(bench));
  bench.note(`Mullion: ${rounds.map(({ ours }) => Math.round(ours)).join(' ')} ms`);
  return [
    {
      name: `A layout of ${PANES_IN_WINDOWS.length} windows and ${PANES} panes`,
      value: median(rounds.map(({ ours }) => ours)),
      unit: 'ms',
      baseline: { name: 'the shells in bare ptys', value: median(rounds.map(({ bare }) => bare)) },
      target: TARGET,
    },
  ];
}) satisfies Benchmark;
