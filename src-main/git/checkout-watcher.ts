import { watch } from 'node:fs';
import { gitFolderOf } from './project-identity';

/** One git command writes several files. */
const DEBOUNCE_MS = 80;
/** After a read it waits this many times as long, so a huge repository never keeps a core busy. */
const COOLDOWN_FACTOR = 10;

/**
 * Caches a value read from a working tree, and refreshes it on changes, without polling. It watches only the
 * top folder and the git folder, as a recursive watch would cost one for each folder in `node_modules`.
 * Callers report deeper changes themselves.
 */
export class CheckoutWatcher<Value> {
  /** Null until the first read, and while git fails. */
  value: Value | null = null;
  private readonly closed = new AbortController();
  private timer: NodeJS.Timeout | undefined;
  private busy = true;
  private stale = false;
  private cooldownEndsAt = 0;

  constructor(
    private readonly checkout: string,
    private readonly read: (checkout: string, signal: AbortSignal) => Promise<Value>,
    private readonly onRefresh: () => void,
  ) {
    for (const folder of [checkout, gitFolderOf(checkout)]) if (folder) this.watch(folder);
    void this.refresh();
  }

  markDirty(): void {
    this.stale = true;
    if (this.busy || this.closed.signal.aborted) return;
    this.busy = true;
    this.timer = setTimeout(
      () => void this.refresh(),
      Math.max(DEBOUNCE_MS, this.cooldownEndsAt - performance.now()),
    );
  }

  close(): void {
    clearTimeout(this.timer);
    this.closed.abort();
  }

  private watch(folder: string): void {
    try {
      watch(folder, { signal: this.closed.signal }, () => this.markDirty()).on('error', () =>
        this.markDirty(),
      );
    } catch {
      // The folder has gone, or the system has run out of watches. Callers can still report changes.
    }
  }

  private async refresh(): Promise<void> {
    this.stale = false;
    const startedAt = performance.now();
    this.value = await this.read(this.checkout, this.closed.signal).catch(() => null);
    this.cooldownEndsAt = performance.now() + COOLDOWN_FACTOR * (performance.now() - startedAt);
    this.busy = false;
    this.onRefresh();
    if (this.stale) this.markDirty();
  }
}
