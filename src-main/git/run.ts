import { execFile } from 'node:child_process';
import { MullionError, systemCode } from '../shared/errors';

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** Git for Windows otherwise fails on any path of more than 260 characters. */
export const PLATFORM_OPTIONS = process.platform === 'win32' ? ['-c', 'core.longpaths=true'] : [];

/** Runs git in a folder, and returns its stdout. */
export function git(cwd: string, args: string[], signal?: AbortSignal): Promise<string> {
  return run(cwd, args, { signal });
}

/** Reads a repository by its git folder, whose working tree may be gone. `input` is the lines of its stdin. */
export function gitIn(gitFolder: string, args: string[], input?: string[]): Promise<string> {
  return run(gitFolder, args, { options: ['--git-dir=.', '--work-tree=.'], input });
}

function run(
  cwd: string,
  args: string[],
  { options = [], input, signal }: { options?: string[]; input?: string[]; signal?: AbortSignal },
): Promise<string> {
  // A status that refreshed the index could make an agent's own `git add` fail on the index lock.
  const argv = [...PLATFORM_OPTIONS, '--no-optional-locks', '-C', cwd, ...options, ...args];
  return new Promise((resolve, reject) => {
    const child = execFile(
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
    // A git that exits without reading breaks the pipe, and its exit code says why.
    if (input) child.stdin?.on('error', () => undefined).end(input.map((line) => `${line}\n`).join(''));
  });
}

/** The entries of git's `-z` output. */
export function entriesOf(output: string): string[] {
  return output.split('\0').filter(Boolean);
}
