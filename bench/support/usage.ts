import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { orElse, statFields } from '../../e2e/support/processes';
import { until } from '../../e2e/support/wait';

// USER_HZ is 100 on every Linux that Electron runs on.
const TICK_MS = 10;
/** A smaller fall in memory is not a collection. */
const COLLECTION_MB = 1;
const SETTLED_AFTER_MS = 25_000;

/** Proportional set size in MB (10^6 bytes): a shared page is split between those who share it. */
export function pssMb(pids: number[]): number {
  return rollupMb(pids, /^Pss:\s+(\d+)/gm);
}

/** The same without mapped files, whose share changes whenever another Electron starts or ends. */
export function allocatedMb(pids: number[]): number {
  return rollupMb(pids, /^Pss_(?:Anon|Shmem):\s+(\d+)/gm);
}

/** Processor time so far, that of finished children included. */
function cpuMs(pids: number[]): number {
  return sum(pids.flatMap((pid) => statFields(pid).slice(11, 15).map(Number))) * TICK_MS;
}

/** Percent of one core that these processes use over the next `durationMs`. */
export async function cpuPercent(pids: number[], durationMs: number): Promise<number> {
  const [before, started] = [cpuMs(pids), performance.now()];
  await sleep(durationMs);
  return ((cpuMs(pids) - before) / (performance.now() - started)) * 100;
}

/** Waits until these processes have finished what they were doing. */
export async function settle(pids: number[]): Promise<void> {
  await until('the processes to go quiet', async () => (await cpuPercent(pids, 400)) < 6, {
    timeoutMs: 60_000,
  });
}

/**
 * Waits until V8 has given back what it will. It collects an idle heap in a few steps, the first some 20 s after the
 * last work, so this waits until memory has not fallen for longer than that.
 */
export async function settleHeaps(pids: number[]): Promise<void> {
  await settle(pids);
  let [previous, fellAt] = [allocatedMb(pids), performance.now()];
  const hasSettled = () => {
    const megabytes = allocatedMb(pids);
    if (megabytes < previous - COLLECTION_MB) fellAt = performance.now();
    previous = megabytes;
    return performance.now() - fellAt > SETTLED_AFTER_MS;
  };
  await until('the heaps to settle', hasSettled, { intervalMs: 1000, timeoutMs: 180_000 });
}

function rollupMb(pids: number[], fields: RegExp): number {
  const rollups = pids.map((pid) => orElse(() => readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'), ''));
  return (sum([...rollups.join('').matchAll(fields)].map(([, kib]) => Number(kib))) * 1024) / 1e6;
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
