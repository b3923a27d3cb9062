import { copyFileSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { MIGRATIONS } from '../../src-main/coordination/schema';
import { openDatabase } from '../../src-main/storage/database';
import { World, as } from './support';

const FIXTURES = 'test/fixtures/coordination';

function describeDatabase(file: string) {
  const database = new Sqlite(file);
  const tables = database.prepare('SELECT name FROM sqlite_schema').pluck().all();
  const version = database.pragma('user_version', { simple: true });
  database.close();
  return { tables, version };
}

describe('rule 7', () => {
  const steps = ['CREATE TABLE a (x)', 'CREATE TABLE b (x)', 'CREATE TABLE c (x)'];

  test('migrations apply all or none, and leave no version out', () => {
    const file = join(new World().folder, 'test.db');
    openDatabase(file, steps.slice(0, 1)).close();
    expect(() => openDatabase(file, [...steps, 'NONSENSE'])).toThrow('syntax error');
    expect(describeDatabase(file)).toEqual({ tables: ['a'], version: 1 });
    openDatabase(file, steps).close();
    expect(describeDatabase(file)).toEqual({ tables: ['a', 'b', 'c'], version: 3 });
  });

  test('a newer schema is refused untouched', async () => {
    const world = new World();
    const newer = new Sqlite(world.write(world.file));
    newer.exec(`CREATE TABLE future (x); PRAGMA user_version = ${MIGRATIONS.length + 1}`).close();
    const before = readFileSync(world.file);
    await expect(world.reserve('ada', 'a.ts')).rejects.toMatchObject({ code: 'newer-schema' });
    expect(readFileSync(world.file)).toEqual(before);
    expect(readdirSync(world.paths.data)).toEqual(['coordination.db']);
  });
});

test('a damaged database is named, and left as it is', async () => {
  const world = new World();
  const rubbish = 'not a database '.repeat(100);
  world.write(world.file, rubbish);
  await expect(world.reserve('ada', 'a.ts')).rejects.toThrow(`${world.file} is damaged`);
  expect(readFileSync(world.file, 'utf8')).toBe(rubbish);
});

// Each release that changes the schema adds a file, made by the commands in the folder's README.
test.each(readdirSync(FIXTURES).filter((name) => name.endsWith('.db')))(
  'the database that %s holds still opens, with its reservations, names, contacts and mail',
  async (name) => {
    const world = new World();
    copyFileSync(join(FIXTURES, name), world.write(world.file));
    expect(await world.reservations()).toEqual(['ada src/**', 'bob deploy']);
    expect((await world.reserve('cy', 'src/a.ts')).conflict).toMatchObject({
      blocker_name: 'architect',
      blocker_reason: 'refactor',
    });
    expect((await world.reserve('cy', 'README.md')).lock.id).toBe('4');
    expect(await world.run('contacts.list', {}, as('bob'))).toEqual([{ agent_id: 'ada', name: 'architect' }]);
    expect((await world.run('mail.inbox', { unread: true }, as('bob'))).messages).toMatchObject([
      { from: 'ada', body: 'Héllo' },
    ]);
  },
);
