// The one place that starts git. Every folder may be an `ssh://` address.
import { execute, type ExecuteOptions, type Execution } from '../remote/execute';
import { MullionError, systemCode } from '../shared/errors';
import { isRemote } from '../shared/is-remote';

/** Git for Windows otherwise fails on any path of more than 260 characters. */
const PLATFORM_OPTIONS = process.platform === 'win32' ? ['-c', 'core.longpaths=true'] : [];

export interface GitOptions extends ExecuteOptions {
  /** Git's own options, which go before the subcommand. */
  before?: string[];
}

const NOT_INSTALLED = 127;

/** Runs git in a folder, and resolves whatever its exit code is. */
export async function runGit(cwd: string, args: string[], options: GitOptions = {}): Promise<Execution> {
  // Windows looks for a program in its working folder first, so git is not started in a repository here.
  const [folder, enter] = isRemote(cwd) ? [cwd, []] : ['.', ['-C', cwd]];
  // A status that refreshed the index could make an agent's own `git add` fail on the index lock.
  const before = [...PLATFORM_OPTIONS, '--no-optional-locks', ...enter, ...(options.before ?? [])];
  const result = await execute(folder, ['git', ...before, ...args], options).catch((cause: unknown) => {
    throw systemCode(cause) === 'ENOENT' ? failure(cwd, args, 'git is not installed') : cause;
  });
  if (isRemote(cwd) && result.code === NOT_INSTALLED && result.stderr.startsWith('env:')) {
    throw failure(cwd, args, 'git is not installed there');
  }
  return result;
}

/** Runs git in a folder, and returns its stdout. Any exit code but 0 is an error. */
export async function git(cwd: string, args: string[], options?: AbortSignal | GitOptions): Promise<string> {
  const result = await runGit(cwd, args, options instanceof AbortSignal ? { signal: options } : options);
  if (result.code !== 0) throw gitFailure(cwd, args, result);
  return result.stdout.toString();
}

/** Reads a repository by its git folder, whose working tree may be gone. `input` is the lines of its stdin. */
export function gitIn(gitFolder: string, args: string[], input: string[] = []): Promise<string> {
  const before = ['--git-dir=.', '--work-tree=.'];
  return git(gitFolder, args, { before, input: input.map((line) => `${line}\n`).join('') });
}

export function gitFailure(cwd: string, args: string[], { code, stderr }: Execution): MullionError {
  return failure(cwd, args, stderr.trim() || `exit ${code}`);
}

const failure = (cwd: string, args: string[], problem: string): MullionError =>
  new MullionError('git-failed', `git ${args[0]} failed in ${cwd}: ${problem}`);

/** The entries of git's `-z` output. */
export function entriesOf(output: string): string[] {
  return output.split('\0').filter(Boolean);
}
