import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { MullionError, systemCode } from '../shared/errors';

/** Runs a program to its end and returns its stdout. On failure it throws the most relevant line of stderr. */
export function outputOf(file: string, args: string[], options: SpawnSyncOptions = {}): string {
  const { error, status, stdout, stderr } = spawnSync(file, args, {
    stdio: ['ignore', 'pipe', 'pipe'],
    maxBuffer: 64 * 1024 * 1024,
    windowsHide: true,
    ...options,
    encoding: 'utf8',
  });
  if (status === 0) return stdout;
  if (systemCode(error) === 'ENOENT') throw new MullionError('missing-program', `${file} is not installed`);
  const lines = (stderr ?? '').trim().split(/\r?\n/);
  const reason = error?.message ?? lines.find((line) => /error|^E: /i.test(line)) ?? lines.at(-1);
  throw new MullionError('program-failed', reason || `${file} exited with status ${status}`);
}

/** A program's stdout, or '' when it is missing or fails. */
export function outputOrEmpty(file: string, args: string[]): string {
  try {
    return outputOf(file, args);
  } catch {
    return '';
  }
}

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}
