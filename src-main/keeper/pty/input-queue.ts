import { MullionError } from '../../shared/errors';

export interface Chunk {
  bytes: Buffer;
  /** How long to wait before writing it. */
  pauseMs: number;
}

interface Entry {
  chunks: Chunk[];
  written: number;
  /** Absent for the operator's typing and pasting, which is not awaited and never times out. */
  caller?: { resolve(): void; reject(error: Error): void };
}

const MAX_QUEUED_BYTES = 16 * 1024 * 1024;
const MAX_QUEUED_ENTRIES = 10_000;
/** Shorter than the client's timeout, so that a stuck program is not mistaken for a hung keeper. */
const STALL_MS = 3000;
const MAX_RETRY_MS = 250;

/** Feeds a pty in order, without ever blocking on a program that has stopped reading. */
export class InputQueue {
  private entries: Entry[] = [];
  private queuedBytes = 0;
  private timer: NodeJS.Timeout | undefined;
  private progressAt = 0;

  /** `write` returns how many bytes the pty took. */
  constructor(private readonly write: (bytes: Buffer) => number) {}

  type(bytes: Buffer): void {
    this.add({ chunks: [{ bytes, pauseMs: 0 }], written: 0 });
  }

  send(chunks: Chunk[]): Promise<void> {
    return new Promise((resolve, reject) => this.add({ chunks, written: 0, caller: { resolve, reject } }));
  }

  close(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.discard(this.entries, 'pane-ended', 'The pane ended');
  }

  private add(entry: Entry): void {
    if (this.queuedBytes + sizeOf(entry) > MAX_QUEUED_BYTES || this.entries.length >= MAX_QUEUED_ENTRIES) {
      entry.caller?.reject(
        new MullionError('pane-blocked', 'Too much input is already waiting for this pane.'),
      );
      return;
    }
    this.queuedBytes += sizeOf(entry);
    if (this.entries.push(entry) > 1) return;
    this.progressAt = performance.now();
    this.drain();
  }

  private drain(): void {
    for (let entry; (entry = this.entries[0]);) {
      const [chunk] = entry.chunks;
      if (!chunk) {
        this.entries.shift();
        entry.caller?.resolve();
      } else if (chunk.pauseMs > 0) {
        this.resumeIn(chunk.pauseMs);
        chunk.pauseMs = 0;
        return;
      } else if (chunk.bytes.length === 0) {
        entry.chunks.shift();
      } else {
        const count = this.write(chunk.bytes);
        if (count === 0) return this.waitForRoom();
        chunk.bytes = chunk.bytes.subarray(count);
        entry.written += count;
        this.queuedBytes -= count;
        this.progressAt = performance.now();
      }
    }
  }

  private waitForRoom(): void {
    const stalledMs = performance.now() - this.progressAt;
    if (stalledMs > STALL_MS) {
      const awaited = this.entries.filter((entry) => entry.caller);
      this.discard(awaited, 'pane-blocked', "The pane's program stopped reading");
    }
    if (this.entries.length > 0) this.resumeIn(Math.min(MAX_RETRY_MS, stalledMs / 2));
  }

  private resumeIn(delayMs: number): void {
    this.timer = setTimeout(() => this.drain(), delayMs);
  }

  private discard(entries: Entry[], code: string, cause: string): void {
    const discarded = new Set(entries);
    this.entries = this.entries.filter((entry) => !discarded.has(entry));
    for (const entry of discarded) {
      const { written } = entry;
      this.queuedBytes -= sizeOf(entry);
      entry.caller?.reject(
        new MullionError(code, `${cause} after ${written} of ${written + sizeOf(entry)} bytes.`),
      );
    }
  }
}

function sizeOf({ chunks }: Entry): number {
  return chunks.reduce((sum, chunk) => sum + chunk.bytes.length, 0);
}
