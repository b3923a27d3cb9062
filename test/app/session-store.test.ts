import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test, vi } from 'vitest';
import { EMPTY_SESSION, loadSession, savedSession } from '../../src-main/model/saved-session';
import { initialState } from '../../src-main/model/state';
import { parseStored } from '../../src-main/model/stored-names';
import { openSession } from '../../src-main/storage/session-store';
import { freshPaths } from './support';

const FIXTURE = 'test/fixtures/desk-0.1.0';

function withFixture() {
  const paths = freshPaths();
  const file = join(paths.data, 'layout.db');
  copyFileSync(`${FIXTURE}.db`, file);
  return { paths, file };
}

test('the database that 0.1.0 wrote opens with all its data', () => {
  const { store, saved: layout, damagedFile: setAside } = openSession(withFixture().paths);
  store.close();
  expect(setAside).toBeNull();
  expect(layout).toMatchObject(parseStored(readFileSync(`${FIXTURE}.json`, 'utf8')) as object);
});

test('a session is written with exactly the keys that 0.1.0 wrote', () => {
  const rowsOf = (file: string) => {
    const database = new Sqlite(file);
    const rows = database.prepare<[], { body: string }>('SELECT * FROM layout ORDER BY list, position').all();
    database.close();
    return rows.map((row) => ({ ...row, body: JSON.parse(row.body) }));
  };
  const { store, saved: layout } = openSession(withFixture().paths);
  store.close();
  const state = initialState(0);
  loadSession(state, layout);

  const paths = freshPaths();
  const fresh = openSession(paths).store;
  fresh.save(savedSession(state));
  fresh.close();
  expect(rowsOf(join(paths.data, 'layout.db'))).toEqual(rowsOf(withFixture().file));
});

test('a list that shrank is read back as it was saved', () => {
  const { paths } = withFixture();
  const first = openSession(paths);
  const smaller = { ...EMPTY_SESSION, tasks: first.saved.tasks.slice(0, 1) };
  first.store.save(smaller);
  first.store.close();
  const second = openSession(paths);
  second.store.close();
  expect(second.saved).toEqual(smaller);
});

test('an intact database whose session breaks an invariant is moved away with its rows', () => {
  const { paths, file } = withFixture();
  new Sqlite(file).exec("DELETE FROM layout WHERE list = 'tabs' AND position = 0").close();
  const { store, saved: layout, damagedFile: setAside } = openSession(paths);
  store.close();
  expect(layout).toEqual(EMPTY_SESSION);
  const kept = new Sqlite(setAside!);
  expect(kept.prepare("SELECT count(*) FROM layout WHERE list = 'panes'").pluck().get()).toBe(4);
  kept.close();
});

test('saving prepares no statement, whose native memory would wait for a full collection', () => {
  const { store, saved: layout } = openSession(freshPaths());
  const prepare = vi.spyOn(Sqlite.prototype, 'prepare');
  store.save({ ...layout, recent: ['w-1'] });
  const prepared = prepare.mock.calls.length;
  prepare.mockRestore();
  store.close();
  expect(prepared).toBe(0);
});

test("an agent's pane that 0.1.0 saved is recognised as that agent, with no conversation id", () => {
  const { paths, file } = withFixture();
  const asPreset = `json_set(body, '$.command', json('["opencode"]'), '$.resume', json('["opencode","--continue"]'))`;
  new Sqlite(file).exec(`UPDATE layout SET body = ${asPreset} WHERE list = 'panes' AND position = 1`).close();
  const { store, saved: layout } = openSession(paths);
  store.close();
  expect(layout.panes[1]).toMatchObject({
    resume: ['opencode', '--continue'],
    agent: { id: 'opencode', session: null, prompted: true },
  });
});
