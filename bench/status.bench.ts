// From a program's report to the pixels of its row, in a session where fifteen agents are at work.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createShop, rowOf } from '../e2e/support/launcher';
import { rectOf } from '../e2e/support/pages';
import {
  atMost,
  background,
  type Benchmark,
  CYAN,
  MAGENTA,
  percentile,
  repeat,
  timeMs,
  until,
  untilShown,
} from './support';

const ROUNDS = 40;
const OTHERS = 15;
const PAUSE_MS = 130;
/** The dark theme's colour for a task that is blocked. */
const NEEDS_YOU = '#e9b963';
const SPINNER = String.raw`printf '\033]7501;state=working\a'; while sleep 0.1; do printf '\rThinking %s' $((n += 1)); done`;

export default (async (bench) => {
  const { screen } = bench.desktop;
  const app = await bench.startApp({
    settings: { welcome: true, theme: 'dark', notifications: false },
    pages: true,
  });
  const hub = (await app.window()).id;
  await app.run('window.move', { id: hub, x: 20, y: 20, width: 1100, height: 900 });
  const project = createShop(app);
  const start = async (name: string, command: string[], more = {}) => {
    const { pane, window } = await app.run('task.new', { name, project, command, window: hub, ...more });
    return { name, pane, window, pid: (await app.pane(pane)).pid! };
  };
  const [reporting, hooked] = [await start('Reports', ['cat']), await start('Has hooks', ['cat'])];
  const withPlugin = await start('Has the plugin', ['cat']);
  const shown = await start('Shown', ['cat'], { window: undefined, newWindow: true });
  await app.run('window.move', { id: shown.window, x: 1150, y: 20, width: 700, height: 500 });
  for (let other = 0; other < OTHERS; other++) await start(`Agent ${other}`, ['bash', '-c', SPINNER]);
  await app.run('hooks.install', { folder: project, agent: ['opencode'] });
  const page = await app.page(hub);

  const print = (pid: number, text: string) => writeFileSync(`/proc/${pid}/fd/1`, text);
  const variables = readFileSync(`/proc/${hooked.pid}/environ`, 'utf8').split('\0');
  const env = Object.fromEntries(variables.map((pair) => pair.split(/=(.*)/s)));
  const runHook = (event: string) => {
    const hook = spawn(join(app.home, 'bin', 'mullion-hook'), ['codex', event], { env, cwd: project });
    hook.stdin.end('{}');
    return once(hook, 'close');
  };
  // The plugin runs in this process, as it would in OpenCode's.
  process.env.MULLION_PANE = withPlugin.pane;
  const { Mullion } = await import(join(project, '.opencode', 'plugins', 'mullion.js'));
  const plugin = await Mullion({ directory: project });
  const notifyPlugin = (type: string) =>
    plugin.event({ event: { type, properties: { id: '1', requestID: '1', patterns: [] } } });

  async function timeReports(name: string, report: (isBlocked: boolean) => unknown): Promise<number[]> {
    await report(true);
    const badge = await rectOf(rowOf(page, name).getByText('Needs you'));
    const showsBadge = () => screen.capture(badge).share(NEEDS_YOU) > 0.4;
    await until('the badge', showsBadge);
    return repeat(ROUNDS, async () => {
      await report(false);
      await until('the badge to go', () => !showsBadge());
      await sleep(PAUSE_MS);
      return timeMs(() => {
        void report(true);
        return until('the badge', showsBadge, { intervalMs: 1 });
      });
    });
  }

  const byProtocol = await timeReports(reporting.name, (isBlocked) =>
    print(reporting.pid, `\x1b]7501;state=${isBlocked ? 'blocked' : 'working'}\x07`),
  );
  const byPlugin = await timeReports(withPlugin.name, (isBlocked) =>
    notifyPlugin(isBlocked ? 'permission.asked' : 'permission.replied'),
  );
  delete process.env.MULLION_PANE;
  const byHook = await timeReports(hooked.name, (isBlocked) =>
    runHook(isBlocked ? 'PermissionRequest' : 'UserPromptSubmit'),
  );
  let colour = CYAN;
  const plain = await repeat(ROUNDS, async () => {
    colour = colour === CYAN ? MAGENTA : CYAN;
    await sleep(PAUSE_MS);
    return timeMs(() => {
      print(shown.pid, `${background(colour)}\x1b[2J`);
      return untilShown(screen, [{ x: 1400, y: 250 }], colour);
    });
  });

  const figure = (name: string, samples: number[]) => ({
    name,
    value: percentile(samples, 95),
    unit: 'ms',
    baseline: { name: 'plain output to a visible pane', value: percentile(plain, 95) },
    target: atMost(200),
  });
  return [
    figure('An OSC 7501 report to its row, p95', byProtocol),
    figure("An event in OpenCode's plugin to its row, p95", byPlugin),
    // No agent's state waits for a hook, unless it has been told to set no title.
    { ...figure("A hook's start to its row, p95", byHook), target: undefined },
  ];
}) satisfies Benchmark;
