import { randomUUID } from 'node:crypto';
import type { Output, Position } from '../protocol';

/** In characters. A viewer further behind than this gets a snapshot. */
const CAPACITY = 256 * 1024;
/** Small chunks are joined up to this length, which keeps the list short. */
const CHUNK_LENGTH = 4096;

const lengthOf = (part: Output): number => (typeof part === 'string' ? part.length : 1);

/** A pane's most recent output, from which each viewer reads at its own pace. */
export class OutputLog {
  private readonly stream = randomUUID();
  private readonly listeners = new Set<() => void>();
  private parts: Output[] = [];
  private start = 0;
  private end = 0;

  get position(): Position {
    return { stream: this.stream, offset: this.end };
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  append(part: Output): void {
    const last = this.parts.at(-1);
    if (typeof part === 'string' && typeof last === 'string' && last.length + part.length <= CHUNK_LENGTH) {
      this.parts[this.parts.length - 1] = last + part;
    } else {
      this.parts.push(part);
    }
    this.end += lengthOf(part);
    while (this.end - this.start > CAPACITY) this.start += lengthOf(this.parts.shift() ?? '');
    for (const listener of this.listeners) listener();
  }

  /** Forces viewers to take a snapshot, after a screen change that is not in the log. */
  invalidate(): void {
    this.parts = [];
    this.start = ++this.end;
    for (const listener of this.listeners) listener();
  }

  /** Everything after `from`, or null when some of it has been evicted. */
  since(from: Position): Output[] | null {
    if (from.stream !== this.stream || from.offset < this.start || from.offset > this.end) return null;
    const parts: Output[] = [];
    let missing = this.end - from.offset;
    for (let index = this.parts.length - 1; missing > 0; index--) {
      const part = this.parts[index] ?? '';
      if (typeof part !== 'string') parts.unshift(part);
      else if (typeof parts[0] === 'string') parts[0] = part.slice(-missing) + parts[0];
      else parts.unshift(part.slice(-missing));
      missing -= lengthOf(part);
    }
    return parts;
  }
}
