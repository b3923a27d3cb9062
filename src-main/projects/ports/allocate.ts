import { createHash } from 'node:crypto';
import { MullionError } from '../../shared/errors';

const PORTS_PER_TASK = 10;
/** Above the usual ports of dev servers, and below those that Linux and Windows give to outgoing connections. */
const FIRST_PORT = 20_000;
const BLOCKS = 1000;

/** The first of ten ports that are all free. The search starts by the path, so a kept worktree gets its ports back. */
export function freePorts(worktree: string, given: number[], inUse: number[]): number {
  const taken = new Set([...given, ...inUse].map((port) => Math.floor((port - FIRST_PORT) / PORTS_PER_TASK)));
  const start = createHash('sha256').update(worktree).digest().readUInt32BE();
  for (let step = 0; step < BLOCKS; step++) {
    const block = (start + step) % BLOCKS;
    if (!taken.has(block)) return FIRST_PORT + block * PORTS_PER_TASK;
  }
  throw new MullionError(
    'no-ports',
    `There are no ${PORTS_PER_TASK} free ports in a row from ${FIRST_PORT} up.`,
  );
}
