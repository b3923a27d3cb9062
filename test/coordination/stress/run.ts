import { fork } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, truncateSync } from 'node:fs';
import { join, resolve } from 'node:path';
import Sqlite from 'better-sqlite3';
import { buildSync } from 'esbuild';
import { judge, type Entry } from './history';

/** Many processes must start quickly, which they would not if each compiled TypeScript. */
export function bundle(entry: string): string {
  const outfile = resolve('.cache/bundles', `${entry.replace(/\W+/g, '-')}.cjs`);
  buildSync({ entryPoints: [entry], outfile, bundle: true, platform: 'node', packages: 'external' });
  return outfile;
}

export interface Stress {
  folder: string;
  processes: number;
  operations: number;
  /** A process is killed after a random number of operations up to this, and another takes over its reservations. */
  life: number;
}

export async function stress({ folder, processes, operations, life }: Stress) {
  const [worker, file] = [bundle('test/coordination/stress/worker.ts'), join(folder, 'stress.db')];
  let kills = 0;
  const keepWorking = async (name: string) => {
    const log = join(folder, `${name}.log`);
    for (;;) {
      const history = readHistory(log);
      const left = Math.ceil(operations / processes) - countOperations(history);
      if (left <= 0 || history.some((entry) => entry.kind === 'fault')) return history;
      const child = fork(worker, [file, name, log, `${left}`, `${randomInt(1, life)}`], { execArgv: [] });
      child.once('message', () => child.kill('SIGKILL'));
      const [code, signal] = await once(child, 'exit');
      if (signal === 'SIGKILL') kills += 1;
      else if (code !== 0) throw new Error(`A worker exited with ${code ?? signal}.`);
    }
  };
  const histories = await Promise.all(
    Array.from({ length: processes }, (_, index) => keepWorking(`w${index}`)),
  );

  const database = new Sqlite(file);
  const remaining = database.prepare('SELECT id FROM locks WHERE released_at IS NULL').pluck().all();
  const integrity = database.pragma('integrity_check', { simple: true });
  database.close();
  return {
    ...judge(histories, remaining as number[]),
    operations: countOperations(histories.flat()),
    kills,
    integrity,
  };
}

function countOperations(history: Entry[]): number {
  return history.filter((entry) => 'done' in entry).length;
}

/** A kill may tear the last line, which is then cut off. */
function readHistory(log: string): Entry[] {
  if (!existsSync(log)) return [];
  const text = readFileSync(log, 'utf8');
  truncateSync(log, text.lastIndexOf('\n') + 1);
  return text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}
