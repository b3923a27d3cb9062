import { closeSync, fstatSync, openSync, read, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { LogEvent } from '../model/effects';
import { MullionError, messageOf, systemCode } from '../shared/errors';
import { generationsOf } from './log-writer';

/** Small enough that parsing one never blocks main for a frame. */
const CHUNK_BYTES = 128 * 1024;
const TAIL_BYTES = 16 * 1024;
const FOLLOW_POLL_MS = 100;

const readAt = promisify(read);

export interface LogLine extends LogEvent {
  at: string;
}

/** Null for a line that was torn by a crash or a full disk. */
export function parseLine(text: string): LogLine | null {
  try {
    const line = JSON.parse(text.trim()) as Partial<LogLine> | null;
    return typeof line?.type === 'string' && typeof line.at === 'string' ? (line as LogLine) : null;
  } catch {
    return null;
  }
}

/** One file of the log. It stays open, so that it can still be read after a rotation. */
class Generation {
  readonly identity: string;
  /** What follows the last complete line. */
  unfinished = '';
  private position = 0;
  private readonly decoder = new StringDecoder();

  constructor(private readonly descriptor: number) {
    const { dev, ino } = fstatSync(descriptor, { bigint: true });
    this.identity = `${dev}:${ino}`;
  }

  async *newLines(): AsyncGenerator<string[]> {
    const { size } = fstatSync(this.descriptor);
    if (size < this.position) [this.position, this.unfinished] = [0, ''];
    while (this.position < size) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const { bytesRead } = await readAt(this.descriptor, chunk, 0, CHUNK_BYTES, this.position);
      if (bytesRead === 0) return;
      this.position += bytesRead;
      const lines = (this.unfinished + this.decoder.write(chunk.subarray(0, bytesRead))).split('\n');
      // No line of ours is this long, and a file of some other kind must not fill memory.
      this.unfinished = (lines.pop() ?? '').slice(0, CHUNK_BYTES);
      yield lines.filter((line) => line.trim() !== '');
    }
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

/** The log's files as they are now, oldest first. Those in `open` are reused, and the others opened. */
function currentGenerations(file: string, open: Set<Generation>): Generation[] {
  const found = new Set<Generation>();
  for (const name of generationsOf(file)) {
    try {
      const opened = new Generation(openSync(name, 'r'));
      const known = [...open].find(({ identity }) => identity === opened.identity);
      if (known) opened.close();
      else open.add(opened);
      found.add(known ?? opened);
    } catch (error) {
      if (systemCode(error) !== 'ENOENT') throw error;
    }
  }
  return [...found].reverse();
}

/**
 * The log's lines in batches, oldest first, through every rotated file. With `follow` it then waits for more,
 * until that signal fires; an empty batch marks the end of what was there at the start.
 */
export async function* readLog(file: string, follow?: AbortSignal): AsyncGenerator<string[]> {
  const open = new Set<Generation>();
  try {
    for (let pass = 0; !follow?.aborted; pass++) {
      const current = currentGenerations(file, open);
      const gone = [...open].filter((generation) => !current.includes(generation));
      for (const generation of [...gone, ...current]) {
        for await (const lines of generation.newLines()) if (lines.length > 0) yield lines;
        const mayGrow = follow !== undefined && generation === current.at(-1);
        if (mayGrow || generation.unfinished === '') continue;
        yield [generation.unfinished];
        generation.unfinished = '';
      }
      for (const generation of gone) {
        open.delete(generation);
        generation.close();
      }
      if (!follow) return;
      if (pass === 0) yield [];
      await sleep(FOLLOW_POLL_MS);
    }
  } catch (cause) {
    throw new MullionError('unreadable', `Cannot read the log ${file}: ${messageOf(cause)}`, { cause });
  } finally {
    for (const generation of open) generation.close();
  }
}

/** How the last run left the log. Reads only its end, so start-up does not slow as the log grows. */
export function inspectTail(file: string): { cursor: number; isTorn: boolean } {
  const lines = (generationsOf(file).slice(0, 2).map(tailOf).find(Boolean) ?? '').split('\n');
  const cursors = lines.map((line) => parseLine(line)?.cursor).filter(Number.isSafeInteger) as number[];
  const last = lines.at(-1) ?? '';
  return { cursor: Math.max(0, ...cursors), isTorn: last.trim() !== '' && !parseLine(last) };
}

function tailOf(file: string): string {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    const { size } = fstatSync(descriptor);
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    readSync(descriptor, tail, 0, tail.length, size - tail.length);
    return tail.toString();
  } catch {
    return '';
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
