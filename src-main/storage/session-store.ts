import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { sessionViolations } from '../model/invariants';
import { EMPTY_SESSION, loadSession, type SavedSession } from '../model/saved-session';
import { initialState } from '../model/state';
import { parseStored, stringifyStored } from '../model/stored-names';
import { MullionError } from '../shared/errors';
import type { Paths } from '../shared/paths';
import { explainDatabaseError, openDatabase, type Database } from './database';
import { sessionSchema } from './session-schema';

/** One row for each member of each of the session's lists, so that a change rewrites only what it touched. */
const MIGRATIONS = [
  `CREATE TABLE layout (
     list TEXT NOT NULL,
     position INTEGER NOT NULL,
     body TEXT NOT NULL,
     PRIMARY KEY (list, position)
   ) STRICT, WITHOUT ROWID`,
];

/** Main is the only writer. If anything else holds the lock, the save is retried later. */
const BUSY_TIMEOUT_MS = 50;

type Rows = Record<string, string[]>;

interface OpenedSession {
  store: SessionStore;
  saved: SavedSession;
  /** Where a damaged database was moved to. */
  damagedFile: string | null;
}

/** A damaged database is moved away and a new one created. One from a newer release is refused, unchanged. */
export function openSession(paths: Paths): OpenedSession {
  const file = join(paths.data, 'layout.db');
  try {
    return open(file, null);
  } catch (error) {
    if (!(error instanceof MullionError) || error.code !== 'damaged-database') throw error;
    const setAside = `${file}.damaged-${Date.now()}`;
    for (const suffix of ['-wal', '-shm', '']) {
      if (existsSync(file + suffix)) renameSync(file + suffix, setAside + suffix);
    }
    return open(file, setAside);
  }
}

function open(file: string, setAside: string | null): OpenedSession {
  const database = openDatabase(file, MIGRATIONS);
  try {
    const rows = readRows(database);
    database.pragma(`busy_timeout = ${BUSY_TIMEOUT_MS}`);
    return { store: new SessionStore(database, rows), saved: parseRows(rows), damagedFile: setAside };
  } catch (cause) {
    database.close();
    const explained = explainDatabaseError(cause, file);
    if (explained instanceof MullionError) throw explained;
    throw new MullionError('damaged-database', `${file} does not hold a valid session.`, { cause });
  }
}

function readRows(database: Database): Rows {
  const health = database.pragma('quick_check', { simple: true });
  if (health !== 'ok') throw new Error(String(health));
  const rows: Rows = Object.fromEntries(Object.keys(EMPTY_SESSION).map((list) => [list, []]));
  const query = database.prepare<[], { list: string; body: string }>(
    'SELECT list, body FROM layout ORDER BY list, position',
  );
  for (const { list, body } of query.iterate()) rows[list]?.push(body);
  return rows;
}

function parseRows(rows: Rows): SavedSession {
  const lists = Object.entries(rows).map(([list, bodies]) => [list, bodies.map(parseStored)]);
  const saved = sessionSchema.parse(Object.fromEntries(lists));
  const state = initialState(0);
  loadSession(state, saved);
  const [violation] = sessionViolations(state);
  if (violation) throw new Error(violation);
  return saved;
}

export class SessionStore {
  private readonly writeChanges: (rows: Rows) => void;

  constructor(
    private readonly database: Database,
    private written: Rows,
  ) {
    // Prepared once: a statement's native memory is freed only by a full collection.
    const put = database.prepare('INSERT OR REPLACE INTO layout VALUES (?, ?, ?)');
    const trim = database.prepare('DELETE FROM layout WHERE list = ? AND position >= ?');
    this.writeChanges = database.transaction((rows: Rows) => {
      for (const [list, bodies] of Object.entries(rows)) {
        const old = this.written[list] ?? [];
        bodies.forEach((body, position) => body !== old[position] && put.run(list, position, body));
        if (old.length > bodies.length) trim.run(list, bodies.length);
      }
    });
  }

  /** Atomic. Once it returns, the session survives a crash of this process. */
  save(saved: SavedSession): void {
    const lists = Object.entries(saved) as [string, unknown[]][];
    const rows: Rows = Object.fromEntries(lists.map(([list, items]) => [list, items.map(stringifyStored)]));
    try {
      this.writeChanges(rows);
    } catch (error) {
      throw explainDatabaseError(error, this.database.name);
    }
    this.written = rows;
  }

  close(): void {
    this.database.close();
  }
}
