import { spawnSync } from 'node:child_process';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { World, as, hurry, pass, until } from './support';

const DAY = 86_400;
const deadPid = spawnSync(process.execPath, ['--version']).pid;

test('a conflict names the holder, its reason, its time left, whether it is active, and a path', async () => {
  const world = new World();
  pass(0);
  const ada = { env: { INTERLOCK_WINDOW_ID: 'w', INTERLOCK_AGENT_NAME: 'ada' } };
  const { lock } = await world.run('coordination.reserve', { pattern: 'src/**', reason: 'refactor' }, ada);
  pass(60);
  expect((await world.reserve('bob', '**/*.ts')).conflict).toEqual({
    blocker_id: lock.id,
    blocker_owner: lock.owner,
    blocker_name: 'ada',
    blocker_pattern: 'src/**',
    blocker_reason: 'refactor',
    blocker_seconds_left: 840,
    blocker_active: true,
    blocker_waiting: false,
    example_path: 'src/x.ts',
    message:
      'src/x.ts is held by ada for "refactor" (exclusive reservation of src/**, 14 min left, still active).',
  });
  pass(300);
  expect((await world.reserve('bob', 'src/a')).conflict.blocker_active).toBe(false);
});

test('write sets meet file reservations, while named locks are plain names that meet only each other', async () => {
  const world = new World();
  await world.reserve('ada', 'src/', { type: 'write_set' });
  expect(await world.reserve('bob', 'src/a.ts')).toHaveProperty('conflict');
  for (const [owner, name] of [
    ['bob', 'src/a.ts'],
    ['cy', '*'],
    ['di', 'deploy['],
  ]) {
    expect(await world.reserve(owner, name, { type: 'named_lock' })).toHaveProperty('lock');
  }
  expect(await world.reserve('ada', '*', { type: 'named_lock' })).toHaveProperty(
    'conflict.blocker_owner',
    'cy',
  );
});

test("a project's name, its root and its worktrees are one scope, and a namesake is another", async () => {
  const world = new World();
  world.git('init');
  world.git('commit', '--allow-empty', '-m', 'First');
  const worktree = join(world.folder, 'feature');
  world.git('worktree', 'add', worktree);
  await world.reserve('ada', 'a.ts', { scope: 'shop' });
  for (const scope of [world.root, worktree, 'shop', 'feature', '.']) {
    expect(await world.reserve('bob', 'a.ts', { scope }), scope).toHaveProperty('conflict');
  }
  expect(await world.reserve('bob', join(worktree, 'a.ts'))).toHaveProperty('conflict');
  expect(await world.reserve('bob', 'a.ts', { scope: world.project('other/shop') })).toHaveProperty('lock');
});

describe('rule 2', () => {
  test('release is write-once', async () => {
    const world = new World();
    const { id } = (await world.reserve('ada', 'a.ts')).lock;
    expect(await world.run('coordination.release', { id })).toEqual({ released: 1 });
    const before = await world.dump();
    pass(5);
    expect(await world.run('coordination.release', { id })).toEqual({ released: 0 });
    await expect(world.run('coordination.renew', { id })).rejects.toMatchObject({ code: 'not-found' });
    expect(await world.dump()).toEqual(before);
    const { database } = await world.store();
    expect(() => database.exec('UPDATE locks SET released_at = NULL')).toThrow('never changes');
  });

  test('an id is never reused, even once the history is forgotten', async () => {
    const world = new World();
    const ids = new Set();
    for (let round = 0; round < 4; round += 1) {
      ids.add((await world.reserve('ada', 'a.ts')).lock.id);
      await world.run('coordination.release', { owner: 'ada' });
      pass(30 * DAY);
      await world.run('coordination.sweep');
    }
    expect(ids.size).toBe(4);
    expect(await world.run('coordination.list')).toHaveLength(1);
  });
});

describe('rule 3', () => {
  test('reserving the same pattern again renews it, however it is spelled', async () => {
    const world = new World();
    pass(0);
    const { lock } = await world.reserve('ada', 'src/**', { ttl: 60, reason: 'refactor' });
    pass(50);
    const again = await world.reserve('ada', './src/', { ttl: 60 });
    expect(again.lock).toEqual({ ...lock, expires_at: lock.expires_at + 50 });
    const longer = await world.run('coordination.renew', { id: lock.id, ttl: 100, add: true });
    expect(longer.lock.expires_at).toBe(lock.expires_at + 150);
    expect(await world.reservations()).toEqual(['ada src/**']);
  });

  test('shared becomes exclusive only when no other owner overlaps, and replaces the shared reservation', async () => {
    const world = new World();
    await world.reserve('ada', 'a.ts', { exclusive: false });
    await world.reserve('bob', '*.ts', { exclusive: false });
    expect(await world.reserve('ada', 'a.ts')).toHaveProperty('conflict.blocker_owner', 'bob');
    expect(await world.reservations()).toEqual(['ada a.ts', 'bob *.ts']);

    await world.run('coordination.release', { owner: 'bob' });
    await world.reserve('ada', 'a.ts');
    expect(await world.run('coordination.list', { active: true })).toMatchObject([{ exclusive: true }]);
    expect(await world.reserve('bob', 'a.ts', { exclusive: false })).toHaveProperty('conflict');
  });
});

describe('rule 4', () => {
  test('each lock expires once: overdue, dead, both, or inside a reserve', async () => {
    const world = new World();
    const dead = `${deadPid}:${hostname()}`;
    await world.reserve('ada', 'overdue', { ttl: 10 });
    await world.reserve(dead, 'dead', { ttl: 0 });
    await world.reserve(dead, 'both', { ttl: 10 });
    await world.reserve('ada', 'inline', { ttl: 10 });
    await world.reserve('ada', 'kept');
    pass(11);
    expect(await world.reserve('bob', 'inline')).toHaveProperty('lock');
    expect(await world.run('coordination.sweep')).toEqual({ expired: 3, total: 3 });
    expect(await world.run('coordination.sweep')).toEqual({ expired: 0, total: 0 });
    const expired = await world.events('coordination.expired');
    expect(expired.map((event) => event.pattern).sort()).toEqual(['both', 'dead', 'inline', 'overdue']);
    expect(await world.reservations()).toEqual(['ada kept', 'bob inline']);
  });

  test('--older-than and --dry-run apply', async () => {
    const world = new World();
    await world.reserve('ada', 'old', { ttl: 10 });
    await world.reserve('ada', 'recent', { ttl: 900 });
    pass(1000);
    const before = await world.dump();
    expect(await world.run('coordination.sweep', { dryRun: true })).toHaveProperty('expired', 2);
    expect(await world.dump()).toEqual(before);
    expect(await world.run('coordination.sweep', { olderThan: '10m' })).toHaveProperty('expired', 1);
    expect(await world.events('coordination.expired')).toMatchObject([{ pattern: 'old' }]);
  });
});

test('rule 5: a PID:host owner is probed only on that host', async () => {
  const world = new World();
  await world.reserve(`${deadPid}:${hostname()}`, 'dead-here');
  await world.reserve(`${process.pid}:${hostname()}`, 'running-here');
  await world.reserve(`${deadPid}:elsewhere.invalid`, 'elsewhere', { ttl: 60 });
  expect(await world.reserve('bob', 'dead-here')).toHaveProperty('lock');
  expect(await world.reserve('bob', 'running-here')).toHaveProperty('conflict');
  expect(await world.reserve('bob', 'elsewhere')).toHaveProperty('conflict');
  pass(61);
  expect(await world.reserve('bob', 'elsewhere')).toHaveProperty('lock');
});

describe('rule 6', () => {
  test('a transfer moves all or, on a conflict, nothing', async () => {
    const world = new World();
    const { id } = (await world.reserve('ada', 'src/a.ts')).lock;
    await world.reserve('ada', 'src/**');
    await world.reserve('ada', 'docs/');
    const before = await world.dump();
    const one = { from: 'ada', to: 'bob', id };
    expect(await world.run('coordination.transfer', one)).toMatchObject({
      transferred: 0,
      conflict: { blocker_pattern: 'src/**' },
    });
    expect(await world.dump()).toEqual(before);

    expect(await world.run('coordination.transfer', { ...one, force: true })).toEqual({ transferred: 2 });
    expect(await world.reservations()).toEqual(['bob src/a.ts', 'bob src/**', 'ada docs/']);
    expect(await world.run('coordination.transfer', { from: 'bob', to: 'cy' })).toEqual({ transferred: 2 });
  });

  test('a failure half way leaves every reservation with its owner', async () => {
    const world = new World();
    for (const pattern of ['a', 'b', 'c']) await world.reserve('ada', pattern);
    (await world.store()).database.exec(
      "CREATE TEMP TRIGGER fail BEFORE UPDATE ON locks WHEN NEW.pattern = 'b' BEGIN SELECT RAISE(ABORT, 'broken'); END",
    );
    await expect(world.run('coordination.transfer', { from: 'ada', to: 'bob' })).rejects.toThrow('broken');
    expect(await world.reservations()).toEqual(['ada a', 'ada b', 'ada c']);
    expect(await world.events('coordination.transferred')).toEqual([]);
  });
});

describe('rule 8', () => {
  test('a busy database is waited for', async () => {
    const world = new World();
    const unlock = await world.lockDatabase();
    const reserving = world.reserve('ada', 'a.ts');
    setTimeout(unlock, 100);
    expect(await reserving).toHaveProperty('lock');
  });

  test('it is then reported as busy, never as a conflict or a grant, and reading still works', async () => {
    const world = new World();
    await world.reserve('ada', 'a.ts');
    const unlock = await world.lockDatabase();
    hurry();
    for (const pattern of ['a.ts', 'b.ts']) {
      await expect(world.reserve('bob', pattern)).rejects.toMatchObject({ code: 'busy' });
    }
    expect(await world.run('coordination.check', { pattern: '*.ts' })).toHaveLength(1);
    unlock();
    expect(await world.reservations()).toEqual(['ada a.ts']);
  });
});

describe('--wait', () => {
  async function standInLine(world: World, owner: string, pattern: string, more = {}, signal?: AbortSignal) {
    const outcome = world.run('coordination.reserve', { owner, pattern, wait: 60, ...more }, { signal });
    outcome.catch(() => {});
    await until(async () => expect((await world.events('coordination.waiting')).at(-1)?.owner).toBe(owner));
    return { outcome };
  }

  test('serves waiters in order, and lets no newcomer pass them', async () => {
    const world = new World();
    await world.reserve('ada', 'a.ts', { exclusive: false });
    const bob = await standInLine(world, 'bob', 'a.ts');
    const cy = await standInLine(world, 'cy', '*.ts');
    expect((await world.reserve('di', 'a.ts', { exclusive: false })).conflict).toMatchObject({
      blocker_owner: 'bob',
      blocker_waiting: true,
    });
    await world.run('coordination.release', { owner: 'ada' });
    await bob.outcome;
    expect(await world.reservations()).toEqual(['bob a.ts']);
    await world.run('coordination.release', { owner: 'bob' });
    expect(await cy.outcome).toHaveProperty('lock.owner', 'cy');
  });

  test('wakes when the reservation runs out, which nothing announces', async () => {
    const world = new World();
    await world.reserve('ada', 'a.ts', { ttl: 5 });
    const bob = await standInLine(world, 'bob', 'a.ts');
    pass(6);
    expect(await bob.outcome).toHaveProperty('lock');
  });

  test('refuses a wait that would deadlock, and names the ring', async () => {
    const world = new World();
    const stop = new AbortController();
    for (const owner of ['ada', 'bob', 'cy']) await world.reserve(owner, `${owner}.ts`);
    const waits = [
      await standInLine(world, 'ada', 'bob.ts', {}, stop.signal),
      await standInLine(world, 'bob', 'cy.ts', {}, stop.signal),
    ];
    expect((await world.reserve('cy', 'ada.ts', { wait: 60 })).deadlock).toEqual(['cy', 'ada', 'bob', 'cy']);
    stop.abort();
    for (const { outcome } of waits) await expect(outcome).rejects.toMatchObject({ code: 'cancelled' });
  });

  test('lets a holder take more files past those who wait for it', async () => {
    const world = new World();
    await world.reserve('ada', 'src/a.ts');
    const bob = await standInLine(world, 'bob', 'src/**');
    expect(await world.reserve('ada', 'src/b.ts')).toHaveProperty('lock');
    await world.run('coordination.release', { owner: 'ada' });
    expect(await bob.outcome).toHaveProperty('lock');
  });

  test('gives up with the conflict when the time is up, and leaves the line', async () => {
    const world = new World();
    await world.reserve('ada', 'a.ts');
    expect(await world.reserve('bob', '*.ts', { wait: 0.05 })).toHaveProperty(
      'conflict.blocker_owner',
      'ada',
    );
    expect(await world.reserve('cy', 'b.ts')).toHaveProperty('lock');
  });
});

test('changes that no reservation covers are listed, from every worktree', async () => {
  const world = new World();
  world.git('init');
  world.write('gone.ts');
  world.git('add', '.');
  world.git('commit', '-m', 'First');
  const worktree = join(world.folder, 'feature');
  world.git('worktree', 'add', worktree);
  world.git('rm', 'gone.ts');
  for (const file of ['src/held.ts', join(worktree, 'né [1].md')]) world.write(file);
  await world.run('coordination.reserve', { pattern: 'src/' }, as('ada'));
  expect(await world.run('coordination.unheld')).toEqual([
    { path: 'gone.ts', status: 'deleted', checkout: world.root },
    { path: 'né [1].md', status: 'added', checkout: worktree },
  ]);

  // Who reserves a file says which working tree may change it. An owner that was never seen in one may be in any.
  for (const file of ['src/cart.js', 'docs/a.md', 'lib/a.ts', 'own.ts']) world.write(join(worktree, file));
  await world.run('coordination.reserve', { pattern: 'docs/', exclusive: false }, as('ada'));
  await world.run(
    'coordination.reserve',
    { pattern: 'lib/', owner: 'far', scope: 'shop' },
    { cwd: world.folder },
  );
  await world.run('coordination.reserve', { pattern: 'own.ts' }, { ...as('bob'), cwd: worktree });
  await world.run('coordination.reserve', { pattern: 'other.ts', owner: 'ada' }, { cwd: worktree });
  await world.run('coordination.sweep');
  expect(await world.run('coordination.unheld', { here: true }, { cwd: worktree })).toEqual([
    {
      path: 'src/cart.js',
      status: 'added',
      checkout: worktree,
      reserved_by: { id: '1', owner: 'ada', name: 'ada', pattern: 'src/' },
    },
    { path: 'docs/a.md', status: 'added', checkout: worktree },
    { path: 'né [1].md', status: 'added', checkout: worktree },
  ]);
});
