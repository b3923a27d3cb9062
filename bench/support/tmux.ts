import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { killAll, processTree } from '../../e2e/support/processes';
import { until } from '../../e2e/support/wait';
import { baselineHome } from './baseline';
import type { Bench } from './bench';

export const TMUX_IN_XTERM = 'tmux in xterm';

/** A tmux server with default settings, on a socket of its own. */
export function tmuxServer(bench: Bench) {
  const { home, env, start } = baselineHome(bench);
  const flags = ['-2', '-f', '/dev/null', '-S', join(home, 'tmux.sock')];
  const run = (...args: (string | number)[]) =>
    execFileSync('tmux', [...flags, ...args.map(String)], { env, cwd: home, encoding: 'utf8' }).trim();
  run('start-server', ';', 'set', '-s', 'exit-empty', 'off');
  const pid = Number(run('display', '-p', '#{pid}'));
  const end = () => killAll(processTree(pid));
  bench.defer(end);

  /** Shows a session in an xterm with that X geometry. */
  async function show(session: string, geometry: string) {
    const command = ['tmux', ...flags, 'attach', '-t', session];
    const xterm = start('xterm', ['-T', session, '-geometry', geometry, '-e', ...command]);
    const { screen } = bench.desktop;
    const window = await until('xterm to open', () =>
      screen.stacking().find((id) => screen.window(id)?.title === session),
    );
    return { window, ...xterm };
  }
  return { home, pid, run, show, end };
}
