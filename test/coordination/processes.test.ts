import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { judge, type Entry } from './stress/history';
import { bundle, stress } from './stress/run';
import { World } from './support';

test('rule 1: of many processes racing on a database that does not exist yet, one wins and none errs', async () => {
  const { folder } = new World();
  const program = bundle('test/coordination/stress/racer.ts');
  const patterns = [
    'src/a.ts',
    'src/**',
    '**/*.ts',
    './src/a.ts',
    'src/',
    'src/*.{ts,tsx}',
    's*/a*',
    'src\\a.ts',
  ];
  const racers = patterns.map(() => fork(program, { execArgv: [] }));
  onTestFinished(() => racers.forEach((racer) => racer.kill()));
  const answers = () => Promise.all(racers.map(async (racer) => (await once(racer, 'message'))[0]));
  await answers();

  for (let round = 0; round < 6; round += 1) {
    const file = join(folder, `round-${round}`, 'coordination.db');
    racers.forEach((racer, index) => racer.send({ file, owner: `racer-${index}`, pattern: patterns[index] }));
    expect((await answers()).sort()).toEqual([...Array(patterns.length - 1).fill('lost'), 'won']);
  }
});

test('rule 9: under random SIGKILLs no reservation is granted twice, and none that was acknowledged is lost', async () => {
  const result = await stress({ folder: new World().folder, processes: 4, operations: 2400, life: 400 });
  expect(result).toMatchObject({ doubleGrants: [], lostReservations: [], faults: [], integrity: 'ok' });
  expect(result.kills).toBeGreaterThan(0);
  expect(result.grants).toBeGreaterThan(100);
});

test('the judge of that history sees a double grant and a lost hold', () => {
  const granted = (at: number, id: number, owner: string, pattern: string): Entry => ({
    kind: 'granted',
    at,
    reservations: [{ id, owner, pattern, exclusive: true }],
  });
  const first = (endsAt: number): Entry[] => [
    granted(1, 1, 'a', 'a/**'),
    { kind: 'giving-up', at: endsAt, ids: [1] },
  ];
  const second = [granted(5, 2, 'b', 'a/x.ts')];
  expect(judge([first(4), second], [2])).toMatchObject({ doubleGrants: [], lostReservations: [] });
  expect(judge([first(6), second], [2]).doubleGrants).toEqual(['1 (a, a/**) and 2 (b, a/x.ts)']);
  expect(judge([first(4), second], []).lostReservations).toEqual(['2 (b, a/x.ts)']);
});
