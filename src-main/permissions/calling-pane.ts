import { processInfo } from '../shared/linux-processes';
import type { PaneTokens } from './pane-tokens';

export interface Credentials {
  pid: number | undefined;
  token?: string;
}

type Lookup = (pid: number) => { parent: number; session?: number } | undefined;

/**
 * The pane that a caller belongs to: the one that its process descends from, or else the one that its token names.
 * The search stops at `stopAt`, since an app that was started from a pane is not part of that pane.
 */
export async function callingPane(
  { pid, token }: Credentials,
  panes: readonly { id: string; pid: number | null }[],
  tokens: () => PaneTokens,
  stopAt?: number,
): Promise<string | null> {
  const lineage =
    pid === undefined || panes.length === 0 ? [] : lineageOf(pid, await processLookup(), stopAt);
  const [ancestor] = lineage.flatMap((each) => panes.filter((pane) => pane.pid === each));
  if (ancestor) return ancestor.id;
  if (!token) return null;
  // A token whose secret was lost still names its pane. Another instance's token names none of ours.
  return panes.find(({ id }) => token.startsWith(`${id}.`))?.id ?? tokens().paneOf(token);
}

/** A process, its session's leader and its ancestors, nearest first. An orphan keeps its session. */
function lineageOf(start: number, lookUp: Lookup, stopAt: number | undefined): number[] {
  const lineage: number[] = [];
  // Windows reuses the pids of parents that have ended, which can make a loop.
  const visited = new Set([stopAt]);
  for (let pid = start, info; !visited.has(pid) && (info = lookUp(pid)); pid = info.parent) {
    visited.add(pid);
    lineage.push(pid, info.session ?? pid);
  }
  return lineage;
}

async function processLookup(): Promise<Lookup> {
  if (process.platform !== 'win32') return processInfo;
  const processes = (await import('../shared/windows-processes')).listProcesses();
  return (pid) => processes.find((entry) => entry.pid === pid);
}
