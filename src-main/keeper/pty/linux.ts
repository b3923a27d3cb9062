import { closeSync, readdirSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import koffi from 'koffi';
import { openDescriptors } from '../../shared/descriptors';
import {
  processInfo,
  readProc,
  unlessGone,
  workingFolderOf,
  type ProcessInfo,
} from '../../shared/linux-processes';
import type { CellSize, Size } from '../protocol';
import type { Foreground } from './program';

const HANG_UP_GRACE_MS = 1000;
const KILL_GRACE_MS = 1000;
const SCAN_MS = 15;
const F_SETFD = 2;
const F_DUPFD_CLOEXEC = 1030;
const FD_CLOEXEC = 1;
const TIOCSWINSZ = 0x5414;

let ioctl: ((descriptor: number, request: number, size: Uint16Array) => unknown) | undefined;
let loadedFcntl: ((descriptor: number, command: number, argument: number) => number) | undefined;

function fcntl(descriptor: number, command: number, argument: number): number {
  loadedFcntl ??= koffi.load(null).func('int fcntl(int, int, int)');
  return loadedFcntl(descriptor, command, argument);
}

/** Keeps a descriptor's file open until the result is called. */
export function holdOpen(descriptor: number): () => void {
  const copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  return () => void (copy >= 0 && closeSync(copy));
}

/** node-pty leaves each pty open across exec, which would let a pane read and type into the others. */
export function closeDescriptorsOnExec(): void {
  for (const descriptor of openDescriptors()) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

/** node-pty's own resize leaves the size in pixels at zero. */
export function setWindowSize(descriptor: number, { cols, rows }: Size, cell: CellSize): void {
  ioctl ??= koffi.load(null).func('int ioctl(int, ulong, void *)');
  const size = [rows, cols, cols * cell.width, rows * cell.height];
  ioctl(
    descriptor,
    TIOCSWINSZ,
    Uint16Array.from(size, (value) => Math.min(value, 0xffff)),
  );
}

export function linuxJob(pid: number): number | null {
  const group = processInfo(pid)?.foregroundGroup ?? 0;
  return group > 0 && group !== pid ? group : null;
}

/** What runs in the foreground of the session led by `pid`. `knownCwd` is kept if it names the same folder. */
export function linuxForeground(pid: number, knownCwd: string): Foreground {
  const leader = processInfo(pid);
  const isStillOurFork = readProc(pid, 'cmdline') === readProc('self', 'cmdline');
  if (!leader || isStillOurFork) return {};
  const busy = leader.foregroundGroup > 0 && leader.foregroundGroup !== pid;
  const front = (busy && processInfo(leader.foregroundGroup)) || leader;
  const cwd = workingFolderOf(front.pid) ?? workingFolderOf(pid);
  const hasMoved = cwd !== undefined && cwd !== unlessGone(() => realpathSync.native(knownCwd));
  return { busy, program: programName(front), cwd: hasMoved ? cwd : knownCwd };
}

function programName({ pid, name }: ProcessInfo): string {
  // Node renames its main thread, and that name is what the kernel reports.
  if (!name.endsWith('MainThread')) return name;
  return basename(readProc(pid, 'cmdline')?.split('\0')[0] ?? name);
}

let nextScan: Promise<ProcessInfo[]> | undefined;

/** Callers share one pass over /proc, so that closing many panes does not cost a pass for each. */
function allProcesses(): Promise<ProcessInfo[]> {
  nextScan ??= sleep(SCAN_MS).then(() => {
    nextScan = undefined;
    return readdirSync('/proc').flatMap((entry) => (/^\d+$/.test(entry) && processInfo(Number(entry))) || []);
  });
  return nextScan;
}

export async function sessionMembers(session: number): Promise<ProcessInfo[]> {
  return (await allProcesses()).filter((info) => info.session === session);
}

/** The other sessions that descend from this one. A daemon, whose parent has exited, is in none of them. */
export async function sessionsBelow(session: number): Promise<number[]> {
  const processes = await allProcesses();
  const sessionOf = new Map(processes.map((info) => [info.pid, info.session]));
  const found = new Set([session]);
  for (const known of found) {
    for (const info of processes) if (sessionOf.get(info.parent) === known) found.add(info.session);
  }
  return [...found].slice(1);
}

export function isAlive({ pid, startTime }: ProcessInfo): boolean {
  return processInfo(pid)?.startTime === startTime;
}

/** Sends SIGHUP to every process in a session, then kills those that remain. */
export async function endSession(session: number, hungUpAlready?: number): Promise<void> {
  const signal = (pid: number, name: NodeJS.Signals): unknown => unlessGone(() => process.kill(pid, name));
  const start = performance.now();
  // A second SIGHUP would make bash exit without saving its history.
  const warned = new Set([hungUpAlready]);
  for (let members; (members = await sessionMembers(session)).length > 0;) {
    const waitedMs = performance.now() - start;
    for (const { pid } of members) {
      if (waitedMs > HANG_UP_GRACE_MS) {
        signal(pid, 'SIGKILL');
      } else if (!warned.has(pid)) {
        warned.add(pid);
        signal(pid, 'SIGHUP');
        signal(pid, 'SIGCONT');
      }
    }
    // What is left belongs to another user, as under sudo, or is stuck in the kernel.
    if (waitedMs > HANG_UP_GRACE_MS + KILL_GRACE_MS) return;
  }
}
