// Which TCP ports are listened on, and by which pane's programs.
import { readFile, readdir, readlink } from 'node:fs/promises';
import type { Pane, PaneId } from '../../model/state';
import { shellAt } from '../../remote/shell';
import { isRemote } from '../../shared/is-remote';
import { processInfo } from '../../shared/linux-processes';

export interface Listener {
  port: number;
  /** Null for a program outside every pane. */
  pane: PaneId | null;
}

type Running = Pick<Pane, 'id' | 'pid'>;

const TABLES = ['/proc/net/tcp', '/proc/net/tcp6'];
/** The local port and the inode of a row whose state is LISTEN. */
const LISTENING_ROW = /^ *\d+: \w+:(\w{4}) \S+ 0A(?: +\S+){5} +(\d+)/gm;

/** Every listener on the machine that `place` is on. */
export function listenersAt(place: string, panes: Running[]): Promise<Listener[]> {
  if (isRemote(place)) return listenersOnHost(place);
  return process.platform === 'win32' ? windowsListeners(panes) : linuxListeners(panes);
}

function listenersIn(tables: string, owners: Map<string, PaneId>): Listener[] {
  return [...tables.matchAll(LISTENING_ROW)].map(([, port = '', inode = '']) => ({
    port: parseInt(port, 16),
    pane: owners.get(inode) ?? null,
  }));
}

const inodesIn = (links: string): string[] =>
  [...links.matchAll(/socket:\[(\d+)]/g)].map(([, inode = '']) => inode);

/** The pane of a process is that of its nearest ancestor, or session leader, that a pane started. */
function paneFinder(
  panes: Running[],
  relativesOf: (pid: number) => { parent: number; session?: number } | undefined,
) {
  const started = new Map(panes.map(({ id, pid }) => [pid, id]));
  return (first: number): PaneId | null => {
    // On Windows a parent's pid may have been reused by a descendant.
    const seen = new Set<number>();
    // An app that was started from a pane is not part of that pane.
    for (let pid = first; pid !== process.pid && !seen.has(pid);) {
      seen.add(pid);
      const relatives = relativesOf(pid);
      const pane = started.get(pid) ?? started.get(relatives?.session ?? pid);
      if (pane !== undefined || !relatives) return pane ?? null;
      pid = relatives.parent;
    }
    return null;
  };
}

/** Reading every process costs far more than reading the tables, so it is done only when a listener comes or goes. */
let lastScan = { key: '', owners: new Map<string, PaneId>() };

async function linuxListeners(panes: Running[]): Promise<Listener[]> {
  // There is no second table without IPv6.
  const tables = (await Promise.all(TABLES.map((file) => readFile(file, 'utf8').catch(() => '')))).join('');
  const inodes = [...tables.matchAll(LISTENING_ROW)].map(([, , inode]) => inode);
  const key = JSON.stringify([inodes, panes.map(({ id, pid }) => [id, pid])]);
  if (panes.length > 0 && key !== lastScan.key) lastScan = { key, owners: await socketOwners(panes) };
  return listenersIn(tables, lastScan.owners);
}

async function socketOwners(panes: Running[]): Promise<Map<string, PaneId>> {
  const pids = (await readdir('/proc')).map(Number).filter(Number.isInteger);
  const processes = new Map(pids.map((pid) => [pid, processInfo(pid)]));
  const paneOf = paneFinder(panes, (pid) => processes.get(pid));
  const owners = new Map<string, PaneId>();
  for (const pid of pids) {
    const pane = paneOf(pid);
    if (pane === null) continue;
    // A process can end, or close a file, between any two reads.
    const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
    const links = await Promise.all(
      descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '')),
    );
    for (const inode of inodesIn(links.join())) owners.set(inode, pane);
  }
  return owners;
}

async function windowsListeners(panes: Running[]): Promise<Listener[]> {
  const [{ listProcesses }, { listeningSockets }] = await Promise.all([
    import('../../shared/windows-processes'),
    import('./windows-sockets'),
  ]);
  const processes = new Map(listProcesses().map((entry) => [entry.pid, entry]));
  const paneOf = paneFinder(panes, (pid) => processes.get(pid));
  return listeningSockets().map(({ port, pid }) => ({ port, pane: paneOf(pid) }));
}

/** There a pane's programs are known by their environment. A host without `/proc` reports none. */
const ON_HOST = String.raw`grep -h ' 0A ' ${TABLES.join(' ')}
for file in $(grep -l MULLION_PANE= /proc/[0-9]*/environ); do
  tr '\0' '\n' <"$file" | grep '^MULLION_PANE=' && ls -l "$(dirname "$file")/fd" | grep socket:
done
exit 0`;

async function listenersOnHost(place: string): Promise<Listener[]> {
  const [tables = '', ...processes] = (await shellAt(place, ON_HOST)).split(/^MULLION_PANE=/m);
  const owners = processes.flatMap((text) =>
    inodesIn(text).map((inode) => [inode, text.slice(0, text.indexOf('\n'))] as const),
  );
  return listenersIn(tables, new Map(owners));
}
