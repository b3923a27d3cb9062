import { type ChildProcess, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { until } from './wait';

/** False for a zombie too: in a container nobody may ever reap it. */
export function isAlive(pid: number): boolean {
  if (process.platform === 'linux') return !['Z', 'X', undefined].includes(statFields(pid)[0]);
  return orElse(() => process.kill(pid, 0), false);
}

/** The fields of /proc/PID/stat from the third on; none when the process has gone. */
export function statFields(pid: number): string[] {
  const stat = orElse(() => readFileSync(`/proc/${pid}/stat`, 'utf8'), '');
  return stat ? stat.slice(stat.lastIndexOf(')') + 2).split(' ') : [];
}

/** These processes and all that descend from them. */
export function processTree(...roots: number[]): number[] {
  const pairs = parentPairs();
  const tree = new Set(roots);
  for (const pid of tree) for (const [child, parent] of pairs) if (parent === pid) tree.add(child);
  return [...tree].filter(isAlive);
}

/**
 * Processes of the instance with this MULLION_HOME, however they were detached. Chromium overwrites its
 * environment, so an open file in the home counts as well. Windows exposes neither, so the list is empty there.
 */
export function processesUsing(home: string): number[] {
  if (process.platform !== 'linux') return [];
  const inherits = (pid: number) =>
    readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(`MULLION_HOME=${home}`);
  const holdsFile = (pid: number) =>
    readdirSync(`/proc/${pid}/fd`).some((fd) =>
      orElse(() => readlinkSync(`/proc/${pid}/fd/${fd}`), '').startsWith(`${home}/`),
    );
  return allPids().filter(
    (pid) => pid !== process.pid && orElse(() => inherits(pid) || holdsFile(pid), false),
  );
}

/** The size of the terminal that this process reads from, as the kernel has it. */
export function terminalSize(pid: number): { cols: number; rows: number } {
  const size = execFileSync('stty', ['-F', `/proc/${pid}/fd/0`, 'size'], { encoding: 'utf8' });
  const [rows, cols] = size.split(' ').map(Number);
  return { cols: cols!, rows: rows! };
}

/** SIGKILL, returning once they are gone. */
export async function killAll(pids: number[]): Promise<void> {
  for (const pid of pids) orElse(() => process.kill(pid, 'SIGKILL'), false);
  await until(`processes ${pids.join(', ')} to end`, () => !pids.some(isAlive), { intervalMs: 2 });
}

export async function endChild(child: ChildProcess): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill();
  await once(child, 'exit');
}

function allPids(): number[] {
  return readdirSync('/proc').map(Number).filter(Number.isInteger);
}

function parentPairs(): [pid: number, parent: number][] {
  if (process.platform === 'linux') return allPids().map((pid) => [pid, Number(statFields(pid)[1])]);
  // Windows keeps a dead parent's id, and reuses it: a true parent is older than its child.
  const script = `$all = Get-CimInstance Win32_Process; $born = @{}
    $all | ForEach-Object { $born[$_.ProcessId] = $_.CreationDate }
    $all | Where-Object { $born[$_.ParentProcessId] -le $_.CreationDate } |
      ForEach-Object { '{0} {1}' -f $_.ProcessId, $_.ParentProcessId }`;
  const listing = execFileSync('powershell.exe', ['-NoProfile', '-Command', script], { encoding: 'utf8' });
  return [...listing.matchAll(/(\d+) (\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]);
}

/** For reads about a process that may end at any moment. */
export function orElse<Value>(read: () => Value, fallback: Value): Value {
  try {
    return read();
  } catch {
    return fallback;
  }
}
