import { setTimeout as sleep } from 'node:timers/promises';
import type { App } from './app';
import { isAlive, orElse, processTree } from './processes';
import { panesOf } from './state';
import { until } from './wait';

type Part = 'panes' | 'app' | 'keeper';
export type Logout = [order: Part[], signal: NodeJS.Signals, gapMs: number];

const ORDERS = [
  'panes app keeper',
  'panes keeper app',
  'app panes keeper',
  'app keeper panes',
  'keeper panes app',
  'keeper app panes',
  'panes app',
  'app panes',
].map((order) => order.split(' ') as Part[]);

export const ALL_LOGOUTS = ORDERS.flatMap((order) =>
  (['SIGTERM', 'SIGHUP', 'SIGKILL'] as const).flatMap((signal) =>
    [20, 2000].map((gapMs): Logout => [order, signal, gapMs]),
  ),
);

/** Signals the parts in order, and waits until they have ended. */
export async function logOut(app: App, [order, signal, gapMs]: Logout) {
  const state = await app.state();
  const panes = processTree(...panesOf(state).flatMap(({ pid }) => pid ?? []));
  const pids = { panes, app: [state.pids.main], keeper: [state.pids.keeper!] };
  for (const [index, part] of order.entries()) {
    // The gap is the input of this test, not a wait for something.
    if (index > 0) await sleep(gapMs);
    for (const pid of pids[part]) orElse(() => process.kill(pid, signal), false);
  }
  const ending = order.flatMap((part) => (part === 'panes' ? [] : pids[part]));
  const agents = panesOf(state).flatMap(({ pid, command }) => (command && pid) || []);
  await until('the logout to end', () => ![...ending, ...agents].some(isAlive));
}
