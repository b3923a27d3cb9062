import { hostname } from 'node:os';
import { systemCode } from '../../shared/errors';

const MAX_PID = 2 ** 31 - 1;

export function thisProcess(): string {
  return `${process.pid}:${hostname()}`;
}

/** Only an owner spelled `PID:host`, and only on that host, can be found running or dead. */
export function probeOwner(owner: string): 'running' | 'dead' | 'unknown' {
  const [, pid, host] = /^([1-9]\d*):(.+)$/.exec(owner) ?? [];
  if (host === undefined || host.toLowerCase() !== hostname().toLowerCase()) return 'unknown';
  if (Number(pid) > MAX_PID) return 'dead';
  try {
    process.kill(Number(pid), 0);
    return 'running';
  } catch (error) {
    // EPERM means that it runs as another user.
    return systemCode(error) === 'ESRCH' ? 'dead' : 'running';
  }
}
