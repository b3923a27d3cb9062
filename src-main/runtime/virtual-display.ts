import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MullionError } from '../shared/errors';
import { outputOf } from './programs';
import { VIRTUAL_DISPLAY_PACKAGES, ensureSystemPackages } from './system-packages';

export interface VirtualDisplay {
  /** The value for DISPLAY. */
  display: string;
  /** Ties the display's lifetime to a process. Until then it ends with this one. */
  endWith(pid: number): void;
  stop(): void;
}

const START_TIMEOUT_MS = 20_000;

/** Reads a pid from stdin, waits for that process to end, then ends `$1`. With no pid it ends `$1` at once. */
const WATCHDOG = `
  read -r owner && while read -r stat < "/proc/$owner/stat"; do
    case $stat in *') Z '*) break ;; esac
    sleep 0.5
  done
  kill "$1"`;

/** Starts Xvfb with a window manager, open to this user only. Both outlive this process after `endWith`. */
export async function startVirtualDisplay(): Promise<VirtualDisplay> {
  ensureSystemPackages(VIRTUAL_DISPLAY_PACKAGES);
  const scratch = mkdtempSync(join(tmpdir(), 'mullion-display-'));
  const authority = join(scratch, 'authority');
  writeFileSync(authority, newAuthority());

  const server = detach('Xvfb', [
    ...['-displayfd', '1', '-screen', '0', '1920x1080x24'],
    ...['-auth', authority, '-nolisten', 'tcp', '-noreset'],
  ]);
  const watchdog = spawn('sh', ['-c', WATCHDOG, 'mullion-display', String(server.pid)], {
    detached: true,
    cwd: '/',
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watchdog.unref();
  const stop = (): void => {
    watchdog.kill();
    server.kill();
  };

  try {
    const display = `:${await firstLine(server)}`;
    const env = { ...process.env, DISPLAY: display };
    // Whoever can open the display can type into its terminals. The cookie serves only to let this user in.
    outputOf('xhost', [`+si:localuser:#${process.getuid?.()}`], { env: { ...env, XAUTHORITY: authority } });
    // Openbox runs the start-up command once it manages the screen, and exits when the server does.
    await firstLine(detach('openbox', ['--sm-disable', '--startup', 'echo ready'], env));
    return { display, stop, endWith: (pid) => void watchdog.stdin.end(`${pid}\n`) };
  } catch (error) {
    stop();
    throw error;
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

function detach(file: string, args: string[], env = process.env): ChildProcess {
  const child = spawn(file, args, { env, cwd: '/', detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  child.unref();
  return child;
}

function firstLine(child: ChildProcess): Promise<string> {
  return new Promise<string>((resolve, reject) => {
    const fail = (): void => reject(new MullionError('no-display', `${child.spawnfile} did not start.`));
    const timer = setTimeout(fail, START_TIMEOUT_MS).unref();
    let text = '';
    child.once('error', fail).stdout?.once('end', fail);
    child.stdout?.on('data', (chunk) => {
      text += String(chunk);
      if (!text.includes('\n')) return;
      clearTimeout(timer);
      resolve(text.trim());
    });
  }).finally(() => child.stdout?.destroy());
}

/** An Xauthority file with one random cookie for any display: a family, then four length-prefixed fields. */
function newAuthority(): Buffer {
  const anyFamily = Buffer.from([0xff, 0xff]);
  const fields = [Buffer.alloc(0), Buffer.alloc(0), Buffer.from('MIT-MAGIC-COOKIE-1'), randomBytes(16)];
  return Buffer.concat([anyFamily, ...fields.flatMap((field) => [Buffer.from([0, field.length]), field])]);
}
