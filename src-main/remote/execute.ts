// Runs a program in a folder, which is on this machine or is an `ssh://` address.
import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import type { Environment } from '../shared/environment';
import { MullionError } from '../shared/errors';
import { isRemote } from '../shared/is-remote';
import { resolvePaths } from '../shared/paths';
import { quotePosix } from '../shared/shell-words';
import { parseRemoteFolder, type RemoteFolder } from './address';
import { sshFailure } from './failures';
import { quoteFolder } from './scripts';
import { Ssh } from './ssh';

export interface ExecuteOptions {
  /** All of its stdin. */
  input?: string | Buffer;
  /** Added to its environment, on either kind of machine. */
  variables?: Environment;
  /** What the process on this machine starts from: the program, or ssh. By default, this process's own. */
  environment?: Environment;
  /**
   * Ends it and its children, and the call then fails with `cancelled`. Without one, it runs to its end even if
   * the connection is lost.
   */
  signal?: AbortSignal;
  /** Gets stdout and stderr as they come. Only their ends are then kept. */
  onOutput?: (text: string) => void;
}

export interface Execution {
  code: number;
  stdout: Buffer;
  stderr: string;
}

const IS_WINDOWS = process.platform === 'win32';
const MAX_STDOUT_BYTES = 128 * 1024 * 1024;
const MAX_TAIL_BYTES = 64 * 1024;
/** A hook may leave a daemon behind that keeps the pipes open after the program's exit. */
const DRAIN_MS = 500;
/** A program that ignores a request to end is killed after this. */
const KILL_AFTER_MS = 3000;
/** How long the answer of `ssh -G` is reused. */
const SSH_CONFIG_MS = 30_000;
/** What comes before it is from the host's login scripts. */
const STARTED = 'mullion:started\n';
const ENDED = /mullion:ended=(\d+)\n/;

const connections = new Map<string, Promise<Ssh>>();

/** Resolves whatever the exit code is. It fails if the program cannot start here, or the host cannot be reached. */
export function execute(folder: string, command: string[], options: ExecuteOptions = {}): Promise<Execution> {
  if (isRemote(folder)) return executeOnHost(parseRemoteFolder(folder), command, options);
  const env = { ...(options.environment ?? process.env), ...options.variables };
  return run(command, { cwd: folder, env, closesInput: true }, options);
}

async function executeOnHost(
  target: RemoteFolder,
  command: string[],
  { input = '', variables = {}, environment = process.env as Environment, signal, onOutput }: ExecuteOptions,
): Promise<Execution> {
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  const escapedInput = Buffer.from(input)
    .toString('latin1')
    .replace(/[\0\\\x80-\xff]/g, (byte) => `\\0${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
  // With no terminal nothing hangs up on the program, so a reader of stdin ends it when ssh goes.
  const onHangUp = signal ? 'kill 0' : ':';
  const script = `{ exec 3<&0; { read -r _ <&3; ${onHangUp}; } >/dev/null 2>&1 &
printf ${quotePosix(STARTED)}
cd ${quoteFolder(target.folder)} && printf %b ${quotePosix(escapedInput)} | env ${[...assignments, ...command].map(quotePosix).join(' ')} 3<&-
echo "mullion:ended=$?" >&2; kill $!; exit 0; }\n`;
  const ssh = await connect(target, environment);
  const { code, stdout, stderr } = await run(
    ssh.shellCommand(),
    { env: environment, closesInput: false },
    { input: script, signal, onOutput: onOutput && ((text) => onOutput(withoutMarks(text))) },
  );
  const ended = ENDED.exec(stderr);
  if (!ended) throw sshFailure(target, code, stderr);
  const start = stdout.indexOf(STARTED);
  return {
    code: Number(ended[1]),
    stdout: stdout.subarray(start < 0 ? 0 : start + STARTED.length),
    stderr: withoutMarks(stderr),
  };
}

const withoutMarks = (text: string): string => text.replace(STARTED, '').replace(ENDED, '');

export function connect(target: RemoteFolder, environment: Environment): Promise<Ssh> {
  const socketFolder = dirname(resolvePaths().socket('app'));
  const key = [target.authority, socketFolder, environment.PATH].join('\0');
  let ssh = connections.get(key);
  if (!ssh) {
    connections.set(key, (ssh = Ssh.to(target, { socketFolder, environment })));
    ssh.catch(() => connections.delete(key));
    setTimeout(() => connections.delete(key), SSH_CONFIG_MS).unref();
  }
  return ssh;
}

async function run(
  [file = '', ...args]: string[],
  { cwd, env, closesInput }: { cwd?: string; env: NodeJS.ProcessEnv; closesInput: boolean },
  { input = '', signal, onOutput }: ExecuteOptions,
): Promise<Execution> {
  const cancelled = (): MullionError => new MullionError('cancelled', 'Cancelled.');
  if (signal?.aborted) throw cancelled();
  // Its own process group, so that its children can be ended with it, and none can prompt on our terminal.
  const child = spawn(file, args, { cwd, env, detached: !IS_WINDOWS, windowsHide: true });
  const stdout: Buffer[] = [];
  let [size, stderr] = [0, ''];
  const decoder = new TextDecoder();
  child.stdout.on('data', (bytes: Buffer) => {
    onOutput?.(decoder.decode(bytes, { stream: true }));
    stdout.push(bytes);
    size += bytes.length;
    while (onOutput && size > MAX_TAIL_BYTES && stdout.length > 1) size -= stdout.shift()?.length ?? 0;
    if (size > MAX_STDOUT_BYTES) child.stdout.destroy();
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    onOutput?.(text);
    stderr = (stderr + text).slice(-MAX_TAIL_BYTES);
  });
  // A program that exits without reading breaks the pipe, and its exit code says why.
  child.stdin.on('error', () => undefined).write(input);
  if (closesInput) child.stdin.end();

  let timer: NodeJS.Timeout | undefined;
  const end = (): void => {
    endTree(child, 'SIGTERM');
    timer = setTimeout(() => endTree(child, 'SIGKILL'), KILL_AFTER_MS);
  };
  signal?.addEventListener('abort', end);
  child.once('exit', () => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', end);
    // After one more turn of the loop, which reads what is in the pipes if this process was stalled.
    const closePipes = (): void => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy());
    timer = setTimeout(() => setImmediate(closePipes), DRAIN_MS);
  });
  const [code] = (await once(child, 'close').finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', end);
    child.stdin.destroy();
  })) as [number | null];
  if (signal?.aborted) throw cancelled();
  if (size > MAX_STDOUT_BYTES) {
    throw new MullionError('too-large', `${file} wrote more than ${MAX_STDOUT_BYTES / 2 ** 20} MB.`);
  }
  return { code: code ?? 128, stdout: Buffer.concat(stdout), stderr };
}

function endTree({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  if (IS_WINDOWS) execFile('taskkill', ['/pid', `${pid}`, '/t', '/f'], { windowsHide: true }, () => {});
  else process.kill(-pid, signal);
}
