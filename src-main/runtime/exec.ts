import { spawnSync } from 'node:child_process';
import { MullionError } from '../shared/errors';

const F_SETFD = 2;

/** Replaces this process with another program, which takes over its streams and exit code. */
export async function execProgram(file: string, args: string[], env: NodeJS.ProcessEnv): Promise<never> {
  if (process.platform === 'win32') {
    // Windows has no exec, but Node's job object ends the child whenever this process ends.
    const { status, error } = spawnSync(file, args, { env, stdio: 'inherit' });
    if (error) throw new MullionError('no-runtime', `Cannot run ${file}: ${error.message}`);
    process.exit(status ?? 2);
  }
  // A real exec keeps the pid, so signals reach the command and no parent lingers. Node 20 has none of its own.
  const { default: koffi } = await import('koffi');
  const libc = koffi.load('libc.so.6');
  const fcntl = libc.func('int fcntl(int fd, int command, int flags)');
  const execve = libc.func('int execve(const char *file, const char **args, const char **env)');
  // Node marks even the standard streams close-on-exec.
  for (const fd of [0, 1, 2]) fcntl(fd, F_SETFD, 0);
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  execve(file, [file, ...args, null], [...variables, null]);
  throw new MullionError('no-runtime', `Cannot run ${file} (errno ${koffi.errno()}).`);
}
