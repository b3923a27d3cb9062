import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { MullionError } from '../shared/errors';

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
  try {
    process.kill(pid, 0);
    // A process that nobody has reaped yet still takes signals.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
