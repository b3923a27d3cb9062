import { join } from 'node:path';
import type { Statement } from 'better-sqlite3';
import { systemCode } from '../shared/errors';
import type { Paths } from '../shared/paths';
import type { Database } from '../storage/database';
import { nextWrite } from './next-write';
import { MIGRATIONS } from './schema';

type Value = string | number | null;
type Parameters = Value[] | [Record<string, Value>];

/** How long a busy database is waited for. */
const TIMEOUT_MS = 5000;
/** SQLite's own wait blocks the thread, so it is kept short, and the rest is spent on a timer. */
const BLOCKING_WAIT_MS = 25;
/** A commit becomes visible just after its write to the WAL, and more often follow. */
const SETTLE_MS = 30;

/** One connection to the coordination database. The rest of the library is functions over it. */
export class CoordinationStore {
  readonly #statements = new Map<string, Statement>();

  constructor(
    readonly database: Database,
    private readonly explain: (error: unknown) => unknown,
    readonly now: () => number,
  ) {}

  get<Row>(sql: string, ...parameters: Parameters): Row | undefined {
    return this.#execute(sql, (statement) => statement.get(...parameters) as Row | undefined);
  }

  all<Row>(sql: string, ...parameters: Parameters): Row[] {
    return this.#execute(sql, (statement) => statement.all(...parameters) as Row[]);
  }

  /** The first column of the first row. */
  value<T>(sql: string, ...parameters: Parameters): T | undefined {
    return this.#execute(sql, (statement) => statement.pluck().get(...parameters) as T | undefined);
  }

  /** Returns how many rows changed. */
  run(sql: string, ...parameters: Parameters): number {
    return this.#execute(sql, (statement) => statement.run(...parameters).changes);
  }

  /** Returns the new row's id. */
  insert(sql: string, ...parameters: Parameters): number {
    return this.#execute(sql, (statement) => Number(statement.run(...parameters).lastInsertRowid));
  }

  /** Holds the write lock from the first read, so what `work` checks is still true when it writes. */
  write<T>(work: () => T): T {
    return this.#transaction('BEGIN IMMEDIATE', work);
  }

  /** Runs several queries on one snapshot. */
  read<T>(work: () => T): T {
    return this.#transaction('BEGIN', work);
  }

  /** For bookkeeping that must not make a reader wait for another process's write lock. */
  writeUnlessBusy(work: () => void): void {
    try {
      this.write(work);
    } catch (error) {
      if (systemCode(error) !== 'busy') throw error;
    }
  }

  /** Differs after any change by any process, this one included. */
  version(): string {
    return `${this.value<number>('PRAGMA data_version')}:${this.value<number>('SELECT total_changes()')}`;
  }

  /** Resolves once the store is past `version`, the time is up, or the signal has fired. */
  async changed(version: string, signal: AbortSignal, timeoutMs = Infinity): Promise<void> {
    const deadline = performance.now() + timeoutMs;
    const left = (): number => Math.max(0, deadline - performance.now());
    const isOver = (): boolean => signal.aborted || left() === 0 || this.version() !== version;
    for (;;) {
      // SQLite has no notification across processes, so watch its WAL file. The watch starts before the check, to avoid a race.
      const looked = new AbortController();
      const written = nextWrite(`${this.database.name}-wal`, looked.signal, left());
      const stop = (): void => looked.abort();
      signal.addEventListener('abort', stop, { signal: looked.signal });
      try {
        await pause(Math.min(SETTLE_MS, left()));
        if (isOver()) return;
        await written;
      } finally {
        stop();
      }
    }
  }

  #transaction<T>(begin: string, work: () => T): T {
    if (this.database.inTransaction) return work();
    this.run(begin);
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      if (this.database.inTransaction) this.run('ROLLBACK');
      throw error;
    }
  }

  #execute<T>(sql: string, use: (statement: Statement) => T): T {
    try {
      let statement = this.#statements.get(sql);
      if (!statement) this.#statements.set(sql, (statement = this.database.prepare(sql)));
      return use(statement);
    } catch (error) {
      throw this.explain(error);
    }
  }
}

export function storeFile(paths: Pick<Paths, 'data'>): string {
  return join(paths.data, 'coordination.db');
}

export async function openStore(file: string, now = (): number => Date.now()): Promise<CoordinationStore> {
  const { openDatabase, explainDatabaseError } = await import('../storage/database');
  const database = await retryWhileBusy(() =>
    openDatabase(file, MIGRATIONS, { busyTimeoutMs: BLOCKING_WAIT_MS }),
  );
  return new CoordinationStore(database, (error) => explainDatabaseError(error, file), now);
}

const shared = new Map<string, Promise<CoordinationStore>>();

/** This process's connection to an instance's store. */
export function sharedStore(paths: Pick<Paths, 'data'>): Promise<CoordinationStore> {
  const file = storeFile(paths);
  const opening = shared.get(file) ?? openStore(file);
  shared.set(file, opening);
  opening.catch(() => shared.delete(file));
  return opening;
}

/** Repeats `work` while the database is busy. All but its last write must be harmless to repeat. */
export async function retryWhileBusy<T>(work: () => T, patienceMs = TIMEOUT_MS): Promise<T> {
  const deadline = performance.now() + patienceMs;
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (systemCode(error) !== 'busy' || performance.now() >= deadline) throw error;
      await pause(Math.random() * BLOCKING_WAIT_MS);
    }
  }
}

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, Math.max(ms, 1)));
}
