// Reservations: their cost beside bare SQLite, among many reservations and as a hook, and their safety under SIGKILL.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import Sqlite from 'better-sqlite3';
import { listReservations } from '../src-main/coordination/reservations/records';
import { releaseById } from '../src-main/coordination/reservations/release';
import { reserve } from '../src-main/coordination/reservations/reserve';
import { ensureProject } from '../src-main/coordination/scopes';
import { openStore, storeFile } from '../src-main/coordination/store';
import { stress } from '../test/coordination/stress/run';
import { atMost, atMostTimes, median, type Bench, type Benchmark, type Figure } from './support';

const BATCH = 500;

export default (async (bench) => {
  const { userHome } = bench.createApp();
  return [
    await rate(userHome),
    ...(await withManyReservations(userHome)),
    await hook(bench),
    await underKills(bench, userHome),
  ];
}) satisfies Benchmark;

/** The median milliseconds of two measurements, interleaved so that both run under the same load. */
function interleaved(rounds: number, ours: () => number, theirs: () => number): [number, number] {
  const pairs = Array.from({ length: rounds + 1 }, () => [ours(), theirs()] as const).slice(1);
  return [median(pairs.map((pair) => pair[0])), median(pairs.map((pair) => pair[1]))];
}

function msEach(times: number, work: (index: number) => unknown): number {
  const started = performance.now();
  for (let index = 0; index < times; index += 1) work(index);
  return (performance.now() - started) / times;
}

async function storeWith(folder: string, reservations: number) {
  const store = await openStore(join(folder, `reservations-${reservations}.db`));
  const project = ensureProject(store, 'shop');
  const shapes = [
    'src/m#/index.ts',
    'src/m#/view.tsx',
    'lib/p#/**/*.c',
    'test/t#/{unit,e2e}/*.py',
    '**/*.gen#.js',
  ];
  const grant = (owner: string, pattern: string) => {
    const outcome = reserve(store, project, { owner, pattern });
    if (!('reservation' in outcome)) throw new Error(`${pattern} was refused.`);
    return String(outcome.reservation.id);
  };
  store.write(() => {
    for (let index = 0; index < reservations; index += 1) {
      grant(`agent-${index % 50}`, shapes[index % shapes.length]!.replace('#', `${index}`));
    }
  });
  return {
    grant: (pattern: string) => grant('me', pattern),
    release: (id: string) => releaseById(store, { role: 'operator', id: 'operator' }, id),
  };
}

async function rate(folder: string): Promise<Figure> {
  const { grant, release } = await storeWith(folder, 0);
  const bare = new Sqlite(join(folder, 'bare.db'));
  bare.exec(
    'PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE t (id INTEGER PRIMARY KEY, x)',
  );
  const insert = bare.prepare('INSERT INTO t (x) VALUES (?)');
  const transaction = bare.transaction((index: number) => insert.run(`src/file-${index}.ts`)).immediate;
  const [pair, theirs] = interleaved(
    21,
    () => msEach(BATCH, (index) => release(grant(`src/file-${index}.ts`))),
    () => msEach(BATCH * 2, transaction),
  );
  return {
    name: 'A reserve or a release, through the library',
    value: (pair / 2) * 1000,
    unit: 'µs',
    baseline: { name: "bare SQLite's one-row transaction", value: theirs * 1000 },
    target: atMostTimes(5),
  };
}

async function withManyReservations(folder: string): Promise<Figure[]> {
  const stores = [await storeWith(folder, 10_000), await storeWith(folder, 100)];
  return Object.entries({ file: 'src/m#/new.ts', glob: 'lib/q#/**/*.ts', suffix: '**/*.new#.go' }).map(
    ([kind, shape]) => {
      const [many, few] = stores.map(({ grant, release }) => () => {
        // Each is released before the next, so that the count stays what the figure says.
        const samples = Array.from({ length: 100 }, (_, index) => {
          let id = '';
          const ms = msEach(1, () => (id = grant(shape.replace('#', `${index * 100}`))));
          release(id);
          return ms;
        });
        return samples.reduce((sum, ms) => sum + ms) / samples.length;
      });
      const [value, theirs] = interleaved(31, many!, few!);
      return {
        name: `Reserve a ${kind} among 10,000 reservations`,
        value: value * 1000,
        unit: 'µs',
        baseline: { name: 'among 100', value: theirs * 1000 },
        target: atMostTimes(2),
      };
    },
  );
}

async function hook(bench: Bench): Promise<Figure> {
  const app = bench.createApp();
  const cwd = join(app.userHome, 'shop');
  const env = { ...app.env, ELECTRON_RUN_AS_NODE: '1', INTERLOCK_WINDOW_ID: 'bench' };
  mkdirSync(cwd);
  execFileSync('git', ['init', '--quiet'], { cwd });
  await app.cli('hooks', 'install', cwd);
  const { command } = JSON.parse(readFileSync(join(cwd, '.claude/settings.local.json'), 'utf8')).hooks
    .PreToolUse[0].hooks[0];

  const database = storeFile({ data: app.home });
  const bare = join(app.userHome, 'bare.cjs');
  writeFileSync(
    bare,
    `const Sqlite = require(${JSON.stringify(resolve('node_modules/better-sqlite3'))});
     new Sqlite(process.argv[2]).pragma('user_version');`,
  );
  let edits = 0;
  const edit = () => {
    const input = JSON.stringify({ cwd, tool_input: { file_path: join(cwd, `src/${(edits += 1)}.ts`) } });
    execFileSync('sh', ['-c', command], { cwd, env, input });
  };
  const [value, theirs] = interleaved(
    41,
    () => msEach(1, edit),
    () => msEach(1, () => execFileSync(process.execPath, [bare, database], { cwd, env })),
  );
  const held = listReservations(await openStore(database), { active: true }).length;
  if (held !== edits) throw new Error(`${edits} edits left ${held} reservations.`);
  return {
    name: 'The pre-edit hook, as a whole process',
    value,
    unit: 'ms',
    baseline: { name: 'the same runtime opening SQLite', value: theirs },
    target: atMostTimes(1.5),
  };
}

async function underKills({ note }: Bench, folder: string): Promise<Figure> {
  const result = await stress({ folder, processes: 16, operations: 100_000, life: 2000 });
  const wrong = [...result.doubleGrants, ...result.lostReservations, ...result.faults];
  if (result.integrity !== 'ok') wrong.push(`integrity: ${result.integrity}`);
  note(`${result.operations} operations, ${result.grants} grants, ${result.kills} SIGKILLs`);
  wrong.slice(0, 10).forEach(note);
  return {
    name: 'Double grants and lost reservations, 16 processes under SIGKILL',
    value: wrong.length,
    unit: 'in 100,000 operations',
    target: atMost(0),
  };
}
