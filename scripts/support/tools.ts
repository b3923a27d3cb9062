import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Electron } from '../../src-main/runtime/electron';
import { MullionError } from '../../src-main/shared/errors';

/** A program to run. None goes through a shell, so each works alike on Linux and Windows. */
export interface Job {
  title: string;
  file: string;
  args: string[];
  env?: Record<string, string>;
}

function onNode(title: string, args: string[]): Job {
  return { title, file: process.execPath, args };
}

/** Electron's own Node is the one the app ships with, and better-sqlite3 crashes on Node 20. */
function onElectron(electron: Electron, title: string, args: string[]): Job {
  return { title, file: electron.executable, args, env: { ELECTRON_RUN_AS_NODE: '1' } };
}

export function typeScriptProgram(electron: Electron, file: string, args: string[]): Job {
  return onElectron(electron, file, ['--import', 'tsx', file, ...args]);
}

export const tools = {
  prettier: (mode: '--check' | '--write'): Job =>
    onNode('Prettier', [
      'node_modules/prettier/bin/prettier.cjs',
      ...[mode, '.', '--log-level=warn', '--cache', '--cache-location=.cache/prettier'],
    ]),
  eslint: (): Job => onNode('ESLint', ['node_modules/eslint/bin/eslint.js', '--max-warnings=0']),
  /** Counts type-only and dynamic imports too. */
  importCycles: (): Job =>
    onNode('Import cycles', [
      'node_modules/dpdm/lib/bin/dpdm.js',
      ...['--no-tree', '--no-warning', '--no-progress', '--exit-code=circular:1'],
      '{bench,bin,e2e,native,scripts,src-main,src-renderer,test}/**/*.{js,ts,tsx}',
    ]),
  tsc: (project: string): Job =>
    onNode(`tsc -p ${project}`, ['node_modules/typescript/bin/tsc', '-p', project]),
  vitest: (electron: Electron, args: string[]): Job =>
    onElectron(electron, 'Vitest', ['node_modules/vitest/vitest.mjs', 'run', ...args]),
  playwright: (args: string[]): Job =>
    onNode('Playwright', ['node_modules/@playwright/test/cli.js', 'test', ...args]),
};

/** Runs a job on this terminal. */
export async function run({ title, file, args, env }: Job): Promise<void> {
  const child = spawn(file, args, { stdio: 'inherit', env: { ...process.env, ...env } });
  await once(child, 'exit');
  if (child.exitCode !== 0) throw new MullionError('failed', `${title} failed.`);
}

/** Runs a job and returns what it printed, so that two can run at once without interleaving their output. */
export async function capture({ file, args, env }: Job): Promise<{ passed: boolean; output: string }> {
  const child = spawn(file, args, { stdio: ['ignore', 'pipe', 'pipe'], env: { ...process.env, ...env } });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => (output += text));
  }
  await once(child, 'close');
  return { passed: child.exitCode === 0, output };
}
