import assert from 'node:assert/strict';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import type { App } from '../../e2e/support/app';
import { isAlive } from '../../e2e/support/processes';
import { panesOf, type State } from '../../e2e/support/state';
import type { Clock } from '../../test/model/support/clock';
import type { Bench, Figure } from '../support';

export interface Soak extends Bench {
  random: Pick<Clock, 'between' | 'chance' | 'pick'>;
  /** A count of the full run, cut down by `--scale`. */
  scaled(count: number): number;
}

/** Throws at the first thing that is lost or wrong. Otherwise it returns its counts. */
export type Scenario = (soak: Soak) => Promise<Figure[]>;

export const count = (name: string, value: number): Figure => ({ name, value, unit: '' });

function pidsOf(state: State): Record<string, number | null> {
  return Object.fromEntries(panesOf(state).map(({ id, pid }) => [id, pid]));
}

/** The same panes as before, each with the same live process. */
export async function assertPanesKept(app: App, before: State): Promise<void> {
  await app.until('every pane to be attached', (state) =>
    panesOf(state).every(({ status }) => status !== 'starting'),
  );
  assert.deepEqual(pidsOf(await app.state()), pidsOf(before));
  for (const { id, pid } of panesOf(before))
    assert(pid && isAlive(pid), `The process of pane ${id} has ended.`);
}

let sums = 0;

/** Makes a shell compute a sum, as its echo alone would prove nothing. */
export async function assertShellAnswers(app: App, pane: string): Promise<void> {
  await app.send(pane, `echo sum=$((${++sums}+1000)).`);
  await app.waitForText(pane, `sum=${sums + 1000}.`);
}

export function assertDatabasesIntact(app: App): void {
  for (const name of ['layout.db', 'coordination.db']) {
    const database = new Sqlite(join(app.home, name), { readonly: true });
    try {
      assert.equal(database.pragma('integrity_check', { simple: true }), 'ok', name);
    } finally {
      database.close();
    }
  }
}

export const reserve = (app: App, pattern: string, ...more: (string | number)[]) =>
  app.cli(
    'coordination',
    'reserve',
    '--json',
    '--scope',
    'soak',
    '--owner',
    'holder',
    '--pattern',
    pattern,
    ...more,
  );

export async function reservedPatterns(app: App): Promise<string[]> {
  const { json, stdout } = await app.cli('coordination', 'list', '--json', '--scope', 'soak', '--active');
  assert(Array.isArray(json), stdout);
  return json.map(({ pattern }) => pattern);
}

/** Runs one numbered round, and names it when it fails. */
export async function inRound(title: string, work: () => Promise<void>): Promise<void> {
  await work().catch((cause) => {
    throw new Error(`${title} failed.`, { cause });
  });
}
