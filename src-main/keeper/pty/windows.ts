import { listProcesses, type ProcessEntry } from '../../shared/windows-processes';
import type { Foreground } from './program';

/** Listing every process is slow, and all panes ask at about the same time. */
const CACHE_MS = 200;

let cached = { at: -Infinity, processes: [] as ProcessEntry[] };

/** A console has no foreground process, so a child of the pane's program stands in for one. */
export function windowsForeground(pid: number): Foreground {
  if (performance.now() - cached.at >= CACHE_MS)
    cached = { processes: listProcesses(), at: performance.now() };
  const { processes } = cached;
  const child = processes.findLast(({ parent, name }) => parent === pid && name.toLowerCase() !== 'conhost');
  const front = child ?? processes.find((entry) => entry.pid === pid);
  return front ? { program: front.name, busy: front === child } : {};
}
