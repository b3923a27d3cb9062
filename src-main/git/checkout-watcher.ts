import { watch } from 'node:fs';
import { gitFolderOf } from './project-identity';

/** One git command writes several files. */
const SETTLE_MS = 80;
/** After a reading it rests this many times as long, so a huge repository never keeps a core busy. */
const REST_FACTOR = 10;

/**
 * Keeps one reading of a working tree fresh, and runs nothing while nothing happens. It watches only the top
 * folder and git's own, as a watch on every folder would cost one for each in `node_modules`. Whoever knows
 * of deeper changes calls `poke`.
 */
export class CheckoutWatcher<Reading> {
  /** Null until the first reading, and while git cannot give one. */
  reading: Reading | null = null;
  private readonly closed = new AbortController();
  private timer: NodeJS.Timeout | undefined;
  private busy = true;
  private stale = false;
  private restedAt = 0;

  constructor(
    private readonly checkout: string,
    private readonly read: (checkout: string, signal: AbortSignal) => Promise<Reading>,
    private readonly onReading: () => void,
  ) {
    for (const folder of [checkout, gitFolderOf(checkout)]) if (folder) this.watch(folder);
    void this.refresh();
  }

  poke(): void {
    this.stale = true;
    if (this.busy || this.closed.signal.aborted) return;
    this.busy = true;
    this.timer = setTimeout(
      () => void this.refresh(),
      Math.max(SETTLE_MS, this.restedAt - performance.now()),
    );
  }

  close(): void {
    clearTimeout(this.timer);
    this.closed.abort();
  }

  private watch(folder: string): void {
    try {
      watch(folder, { signal: this.closed.signal }, () => this.poke()).on('error', () => this.poke());
    } catch {
      // The folder has gone, or the system has run out of watches. Pokes still work.
    }
  }

  private async refresh(): Promise<void> {
    this.stale = false;
    const startedAt = performance.now();
    this.reading = await this.read(this.checkout, this.closed.signal).catch(() => null);
    this.restedAt = performance.now() + REST_FACTOR * (performance.now() - startedAt);
    this.busy = false;
    this.onReading();
    if (this.stale) this.poke();
  }
}
