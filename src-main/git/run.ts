import { execFile } from 'node:child_process';
import { MullionError, systemCode } from '../shared/errors';

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** Runs git in a folder, and returns its stdout. */
export function git(cwd: string, args: string[], signal?: AbortSignal): Promise<string> {
  // A status that refreshed the index could make an agent's own `git add` fail on the index lock.
  const argv = ['--no-optional-locks', '-C', cwd, ...args];
  return new Promise((resolve, reject) => {
    execFile(
      'git',
      argv,
      { signal, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true },
      (cause, stdout, stderr) => {
        if (!cause) return resolve(stdout);
        const problem =
          systemCode(cause) === 'ENOENT' ? 'git is not installed' : stderr.trim() || cause.message;
        reject(new MullionError('git-failed', `git ${args[0]} failed in ${cwd}: ${problem}`, { cause }));
      },
    );
  });
}

/** The entries of git's `-z` output. */
export function entriesOf(output: string): string[] {
  return output.split('\0').filter(Boolean);
}
