// Writes that follow a command's real work. Their failure must neither undo that work nor go unseen.
import type { Store } from '../model/store';
import { messageOf } from '../shared/errors';

const RETRY_MS = 2000;

export interface Bookkeeping {
  /** The subject of its problem. */
  subject: string;
  /** A later write with the same subject and key replaces this one. */
  key?: string;
  /** Starts the problem's message. */
  consequence: string;
  write(): void;
}

interface Backlog {
  writes: Map<string | undefined, Bookkeeping>;
  retry?: NodeJS.Timeout;
}

const backlogs = new WeakMap<Store, Map<string, Backlog>>();

/** Never throws. A write that fails is shown as a problem, and tried again until it works. */
export function writeOrReport(store: Store, entry: Bookkeeping): void {
  const subjects = backlogs.get(store) ?? new Map<string, Backlog>();
  const backlog: Backlog = subjects.get(entry.subject) ?? { writes: new Map() };
  backlogs.set(store, subjects.set(entry.subject, backlog));
  backlog.writes.set(entry.key, entry);
  flush(store, entry.subject, backlog);
}

function flush(store: Store, subject: string, backlog: Backlog): void {
  let message: string | null = null;
  for (const [key, entry] of backlog.writes) {
    try {
      entry.write();
      backlog.writes.delete(key);
    } catch (error) {
      message = `${entry.consequence} ${messageOf(error)}`;
    }
  }
  clearTimeout(backlog.retry);
  if (message !== null) backlog.retry = setTimeout(flush, RETRY_MS, store, subject, backlog).unref();
  if ((store.state.problems[subject] ?? null) !== message)
    store.dispatch({ kind: 'problemChanged', subject, message });
}
