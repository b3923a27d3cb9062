import { readFileSync, readlinkSync } from 'node:fs';

export interface ProcessInfo {
  pid: number;
  name: string;
  parent: number;
  session: number;
  foregroundGroup: number;
  /** Pids are reused, but the pair of a pid and its start time is not. */
  startTime: string;
}

/** A process can end between any two reads. */
export function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const readProc = (pid: number | 'self', file: string): string | undefined =>
  unlessGone(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'));

export function workingFolderOf(pid: number | undefined): string | undefined {
  const cwd = pid === undefined ? undefined : unlessGone(() => readlinkSync(`/proc/${pid}/cwd`));
  return cwd?.endsWith(' (deleted)') ? undefined : cwd;
}

/** Undefined for a process that has ended, reaped or not. */
export function processInfo(pid: number): ProcessInfo | undefined {
  const stat = readProc(pid, 'stat');
  if (!stat) return undefined;
  const nameEnd = stat.lastIndexOf(')');
  const fields = stat.slice(nameEnd + 2).split(' ');
  if (fields[0] === 'Z') return undefined;
  return {
    pid,
    name: stat.slice(stat.indexOf('(') + 1, nameEnd),
    parent: Number(fields[1]),
    session: Number(fields[3]),
    foregroundGroup: Number(fields[5]),
    startTime: fields[19] ?? '',
  };
}
