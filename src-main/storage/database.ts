import { closeSync, openSync, statfsSync } from 'node:fs';
import { dirname } from 'node:path';
// The native addon loads with the first database, so this import is safe on any Node.
import Sqlite from 'better-sqlite3';
import { MullionError, messageOf, systemCode } from '../shared/errors';
import { ensurePrivateFolder } from '../shared/paths';
import { sleepSync } from '../shared/sleep-sync';

export type Database = Sqlite.Database;

interface DatabaseOptions {
  /** How long a statement waits for another process's write lock. */
  busyTimeoutMs?: number;
  /** `NORMAL` survives the death of any process. `FULL` also survives a power cut, and is ten times slower. */
  synchronous?: 'NORMAL' | 'FULL';
}

const RETRY_PAUSE_MS = 5;

/**
 * Opens a database that only this user can read, and brings it up to date. Its version is the number of
 * `migrations` it has had, so that list may only ever grow at its end.
 */
export function openDatabase(
  file: string,
  migrations: readonly string[],
  { busyTimeoutMs = 5000, synchronous = 'NORMAL' }: DatabaseOptions = {},
): Database {
  createPrivately(file);
  let database: Database | undefined;
  try {
    database = new Sqlite(file, { timeout: busyTimeoutMs });
    const version = supportedVersion(database, migrations);
    useWriteAheadLog(database, busyTimeoutMs);
    database.exec(`PRAGMA synchronous = ${synchronous}; PRAGMA foreign_keys = ON`);
    if (version < migrations.length) migrate(database, migrations);
    return database;
  } catch (error) {
    database?.close();
    throw explainDatabaseError(error, file);
  }
}

/** Turns the SQLite failures that a user can act on into a MullionError, and returns others unchanged. */
export function explainDatabaseError(cause: unknown, file: string): unknown {
  const explained = (code: string, message: string): MullionError =>
    new MullionError(code, message, { cause });
  const failure = sqliteFailure(cause);
  // SQLite says FULL only of a failed write, and not of a side file that it could not make or grow.
  const lacksRoom = (failure === 'IOERR' || failure === 'CANTOPEN') && isDiskFull(file);
  switch (lacksRoom ? 'FULL' : failure) {
    case 'BUSY':
    case 'PROTOCOL':
      return explained('busy', `Another process is keeping ${file} locked. Nothing was changed; try again.`);
    case 'CORRUPT':
    case 'NOTADB':
      return explained(
        'damaged-database',
        `${file} is damaged. Restore it, or move it away to start afresh.`,
      );
    case 'FULL':
      return explained('disk-full', `The disk that holds ${file} is full. Nothing was changed.`);
    case 'READONLY':
    case 'CANTOPEN':
    case 'IOERR':
      return explained('unwritable', `Cannot write to ${file}: ${messageOf(cause)}`);
    default:
      return cause;
  }
}

function isDiskFull(file: string): boolean {
  try {
    return statfsSync(dirname(file)).bavail === 0;
  } catch {
    return false;
  }
}

/** `BUSY` for SQLITE_BUSY and for its refinements, such as SQLITE_BUSY_RECOVERY. */
function sqliteFailure(error: unknown): string | undefined {
  return /^SQLITE_([A-Z]+)/.exec(systemCode(error) ?? '')?.[1];
}

/** SQLite gives its side files the mode of the main one. */
function createPrivately(file: string): void {
  ensurePrivateFolder(dirname(file));
  try {
    // Never open a file that exists: closing it would drop every lock this process holds on it.
    closeSync(openSync(file, 'wx', 0o600));
  } catch (cause) {
    if (systemCode(cause) === 'EEXIST') return;
    throw new MullionError('unwritable', `Cannot create ${file}: ${messageOf(cause)}`, { cause });
  }
}

function supportedVersion(database: Database, migrations: readonly string[]): number {
  const version = database.pragma('user_version', { simple: true }) as number;
  if (version <= migrations.length) return version;
  throw new MullionError(
    'newer-schema',
    `${database.name} was written by a newer Mullion (schema ${version}; this one knows ${migrations.length}). ` +
      'Upgrade Mullion to use it.',
  );
}

/** When two processes switch at once, SQLite fails one of them without waiting, so this retries. */
function useWriteAheadLog(database: Database, timeoutMs: number): void {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    try {
      database.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if (sqliteFailure(error) !== 'BUSY' || performance.now() >= deadline) throw error;
      sleepSync(RETRY_PAUSE_MS);
    }
  }
}

function migrate(database: Database, migrations: readonly string[]): void {
  const applyMissing = database.transaction(() => {
    // Read again under the lock: another process may have migrated while this one waited.
    for (const migration of migrations.slice(supportedVersion(database, migrations)))
      database.exec(migration);
    database.pragma(`user_version = ${migrations.length}`);
  });
  applyMissing.immediate();
}
