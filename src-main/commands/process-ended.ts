import { setTimeout as sleep } from 'node:timers/promises';
import { MullionError } from '../shared/errors';
import { processInfo } from '../shared/linux-processes';

const EXIT_MS = 20_000;
const POLL_MS = 20;

/** `name` is what an error calls it. */
export async function processEnded(name: string, pid: number): Promise<void> {
  for (const deadline = performance.now() + EXIT_MS; performance.now() < deadline; await sleep(POLL_MS)) {
    if (!isAlive(pid)) return;
  }
  throw new MullionError('timeout', `${name} (pid ${pid}) has not exited after ${EXIT_MS / 1000} s.`);
}

function isAlive(pid: number): boolean {
  // On Linux a process that has not been reaped still accepts signals.
  if (process.platform === 'linux') return processInfo(pid) !== undefined;
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
