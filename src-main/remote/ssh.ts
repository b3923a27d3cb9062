import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { basename, dirname, join } from 'node:path';
import { MullionError, systemCode } from '../shared/errors';
import { ensureSocketFolder } from '../shared/paths';
import type { Environment } from '../shared/environment';
import { SSH_FAILED, sshFailure } from './failures';
import type { RemoteFolder } from './address';
import type { ScriptOutput } from './scripts';

export interface SshOptions {
  /** Where shared connections keep their sockets. */
  socketFolder: string;
  environment: Environment;
  signal?: AbortSignal;
}

interface ProcessResult {
  code: number;
  stdout: string;
  stderr: string;
}

const IS_WINDOWS = process.platform === 'win32';
const TIMEOUT_MS = 30_000;
const MAX_OUTPUT_LENGTH = 64 * 1024;
/** sun_path holds 108 bytes, and ssh first binds a name that is 17 longer. */
const MAX_CONTROL_PATH_BYTES = 90;

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12);
const option = (setting: string): string[] => ['-o', setting];

/** The system's OpenSSH client, for one host. Keys, jump hosts and host key checks are left to the user's config. */
export class Ssh {
  private constructor(
    readonly target: RemoteFolder,
    private readonly flags: string[],
    private readonly options: SshOptions,
  ) {}

  static async to(target: RemoteFolder, options: SshOptions): Promise<Ssh> {
    const { user, port } = target;
    const flags = [...(user ? ['-l', user] : []), ...(port ? ['-p', String(port)] : [])];
    const { code, stdout: config, stderr } = await new Ssh(target, flags, options).capture(['-G'], []);
    if (code !== 0) throw new MullionError('bad-ssh-config', `ssh cannot read its config: ${stderr.trim()}`);
    return new Ssh(target, [...flags, ...defaultsFor(config, options.socketFolder)], options);
  }

  /** Runs a script with the host's `sh`. It is sent on stdin, so the login shell's own quoting never matters. */
  async run(script: string, { mayPrompt = false } = {}): Promise<ScriptOutput> {
    const flags = ['-T', ...(mayPrompt ? [] : option('BatchMode=yes'))];
    const input = `{\n${script}\necho; echo mullion:done=yes\n} </dev/null\n`;
    const { code, stdout, stderr } = await this.capture(flags, ['sh'], input, mayPrompt);
    const lines = [...stdout.matchAll(/mullion:(\w+)=(.*)/g)];
    const output: ScriptOutput = Object.fromEntries(lines.map(([, key = '', value]) => [key, value]));
    if (output.done || output.failure) return output;
    throw sshFailure(this.target, code, stderr);
  }

  /** The command line that starts the host's `sh`, which reads its script from stdin. It never prompts. */
  shellCommand(): string[] {
    return ['ssh', ...this.argumentsFor(['-T', ...option('BatchMode=yes')], ['sh'])];
  }

  /** The command line that joins its stdin and stdout to a port on the host's loopback. It never prompts. */
  streamCommand(port: number): string[] {
    return ['ssh', ...this.argumentsFor(['-W', `localhost:${port}`, ...option('BatchMode=yes')], [])];
  }

  /** Runs a command on the host in this terminal, and forwards the socket `remote` to `local`. */
  async attach(command: string, forward: { remote: string; local: string }): Promise<number> {
    // Windows' OpenSSH reaches a named pipe by its name with forward slashes.
    const local = IS_WINDOWS ? forward.local.replaceAll('\\', '/') : forward.local;
    const tunnel = ['-R', [forward.remote, local].map((path) => path.replace(/[\\:]/g, '\\$&')).join(':')];
    const flags = ['-tt', '-q', '-e', 'none', ...option('ExitOnForwardFailure=no'), ...tunnel];
    const child = spawn('ssh', this.argumentsFor(flags, [command]), {
      env: this.options.environment,
      stdio: 'inherit',
    });
    const [code] = (await once(child, 'exit')) as [number | null];
    return code ?? SSH_FAILED;
  }

  private argumentsFor(flags: string[], command: string[]): string[] {
    return [...this.flags, ...flags, '--', this.target.host, ...command];
  }

  private async capture(
    flags: string[],
    command: string[],
    input = '',
    mayPrompt = false,
  ): Promise<ProcessResult> {
    const { environment: env, signal } = this.options;
    const child = spawn('ssh', this.argumentsFor(flags, command), {
      env,
      signal,
      timeout: mayPrompt ? undefined : TIMEOUT_MS,
      // A shared connection's jump process must not belong to the pane that happened to open it.
      detached: !mayPrompt && !IS_WINDOWS,
      windowsHide: !mayPrompt,
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => {
        output[name] = (output[name] + text).slice(-MAX_OUTPUT_LENGTH);
      });
    }
    // If ssh exits before it has read the script, its exit code says why.
    child.stdin.on('error', () => undefined).end(input);
    try {
      const [code] = (await once(child, 'close')) as [number | null];
      if (child.killed)
        return { ...output, code: SSH_FAILED, stderr: `No answer in ${TIMEOUT_MS / 1000} s.` };
      return { ...output, code: code ?? SSH_FAILED };
    } catch (cause) {
      if (signal?.aborted) throw new MullionError('cancelled', `Stopped waiting for ${this.target.host}.`);
      if (systemCode(cause) !== 'ENOENT') throw cause;
      throw new MullionError(
        'no-ssh',
        'Remote hosts need OpenSSH, and there is no "ssh" on PATH. Install it.',
      );
    }
  }
}

/** `config` is what `ssh -G` prints. The user's own settings there take precedence. */
function defaultsFor(config: string, socketFolder: string): string[] {
  const isSet = (name: string): boolean => new RegExp(`^${name} (?!(0|no|none)\\r?$)`, 'm').test(config);
  const unlessSet = (name: string, ...flags: string[]): string[] => (isSet(name) ? [] : flags);
  const always = [
    ...option('RemoteCommand=none'),
    ...unlessSet('connecttimeout', ...option('ConnectTimeout=10')),
    ...unlessSet('serveraliveinterval', ...option('ServerAliveInterval=5')),
  ];
  // Windows' OpenSSH cannot share a connection.
  if (IS_WINDOWS) return always;
  return [
    ...always,
    ...option('ControlMaster=auto'),
    ...unlessSet('controlpersist', ...option('ControlPersist=60')),
    ...unlessSet('controlpath', '-S', controlPath(socketFolder, config).replaceAll('%', '%%')),
  ];
}

function controlPath(socketFolder: string, config: string): string {
  const preferred = join(socketFolder, `ssh-${digest(config)}`);
  const fits = Buffer.byteLength(preferred) <= MAX_CONTROL_PATH_BYTES;
  const path = fits ? preferred : join('/tmp', `mullion-${digest(dirname(preferred))}`, basename(preferred));
  ensureSocketFolder(path);
  return path;
}
