import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import Sqlite from 'better-sqlite3';
import { onTestFinished, vi } from 'vitest';
import { execute } from '../../src-main/commands/execute';
import { findCommand } from '../../src-main/commands/registry';
import { eventsAfter } from '../../src-main/coordination/events';
import { IDENTITY_VARIABLES } from '../../src-main/coordination/identity/panes';
import { sharedStore, storeFile } from '../../src-main/coordination/store';
import { resolvePaths } from '../../src-main/shared/paths';

export const LAUNCHER = resolve('dist/launcher.cjs');

export interface From {
  env?: Record<string, string>;
  cwd?: string;
  signal?: AbortSignal;
  input?: string;
}

/** The environment of an agent that lives in a window of the same name. */
export const as = (name: string): From => ({
  env: { INTERLOCK_WINDOW_ID: `window-${name}`, INTERMUTE_AGENT_ID: name },
});

/** Moves this process's clock on, and stops it there. */
export function pass(seconds: number): void {
  vi.setSystemTime(Date.now() + seconds * 1000);
  onTestFinished(() => void vi.useRealTimers());
}

export function until<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 30_000, interval: 10 });
}

/** An instance of its own, and a project named `shop` to work in. */
export class World {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), 'mln-')));
  readonly env = {
    ...withoutIdentity(process.env),
    MULLION_HOME: join(this.folder, 'home'),
    GIT_CONFIG_GLOBAL: this.write(
      join(this.folder, 'gitconfig'),
      '[user]\nname = Test\nemail = t@example.com\n',
    ),
    GIT_CONFIG_NOSYSTEM: '1',
    ELECTRON_RUN_AS_NODE: '1',
  };
  readonly paths = resolvePaths(this.env);
  readonly file = storeFile(this.paths);
  readonly root = this.project('shop');

  constructor() {
    onTestFinished(async () => {
      (await sharedStore(this.paths).catch(() => null))?.database.close();
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  /** Enough of a repository to be taken for one. `git init` makes it a real one. */
  project(path: string): string {
    this.write(join(this.folder, path, '.git', 'HEAD'), 'ref: refs/heads/main\n');
    return join(this.folder, path);
  }

  write(path: string, content: string | Buffer = '', mode?: number): string {
    const file = resolve(this.root ?? '', path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode });
    return file;
  }

  store() {
    return sharedStore(this.paths);
  }

  /** Runs a command in this process. */
  run(name: string, input: object = {}, { env = {}, cwd = this.root, signal }: From = {}): Promise<any> {
    const context = {
      paths: this.paths,
      caller: { cwd, env },
      signal: signal ?? new AbortController().signal,
    };
    return execute(findCommand(name), input, context);
  }

  reserve(owner: string, pattern: string, more: object = {}) {
    return this.run('coordination.reserve', { owner, pattern, ...more });
  }

  /** Each active reservation as `owner pattern`, oldest first. */
  async reservations(): Promise<string[]> {
    const locks = await this.run('coordination.list', { active: true });
    return locks.map((lock) => `${lock.owner} ${lock.pattern}`).reverse();
  }

  async events(type: string) {
    return eventsAfter(await this.store(), 0).filter((event) => event.type === type);
  }

  exec(file: string, args: string[], { env, cwd = this.root, input = '' }: From = {}) {
    return new Promise<{ code: unknown; stdout: string; stderr: string; json: any }>((done) => {
      const child = execFile(file, args, { cwd, env: { ...this.env, ...env } }, (error, stdout, stderr) =>
        done({
          code: error?.code ?? 0,
          stdout,
          stderr,
          get json() {
            return JSON.parse(stdout);
          },
        }),
      );
      child.stdin!.on('error', () => {}).end(input);
    });
  }

  /** Runs the built command line in a process of its own. */
  cli(words: string[], from?: From) {
    return this.exec(process.execPath, [LAUNCHER, ...words], from);
  }

  git(...args: string[]): string {
    return execFileSync('git', args, { cwd: this.root, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  /** Takes the write lock on another connection. Returns the function that lets go of it. */
  async lockDatabase(): Promise<() => void> {
    await this.store();
    const other = new Sqlite(this.file);
    other.exec('BEGIN IMMEDIATE');
    onTestFinished(() => void other.close());
    return () => void other.exec('ROLLBACK');
  }

  /** Every row, to show that something changed nothing. */
  async dump() {
    const { database } = await this.store();
    const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
    return tables.map((table) => [table, database.prepare(`SELECT * FROM ${table}`).all()]);
  }
}

function withoutIdentity(env: NodeJS.ProcessEnv): Record<string, string> {
  const isOurs = (name: string) =>
    /^(MULLION_|GIT_|CLAUDE_|INTERMUTE_)/.test(name) ||
    (IDENTITY_VARIABLES as readonly string[]).includes(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isOurs(name))) as Record<string, string>;
}

/** Makes each wait on this process's clock, as for a busy database, run out a hundred times sooner. */
export function hurry(): void {
  const [real, start] = [performance.now.bind(performance), performance.now()];
  const spy = vi.spyOn(performance, 'now').mockImplementation(() => start + (real() - start) * 100);
  onTestFinished(() => spy.mockRestore());
}
