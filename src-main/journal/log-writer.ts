import {
  appendFileSync,
  closeSync,
  existsSync,
  fdatasync,
  fstatSync,
  openSync,
  readSync,
  renameSync,
  writeSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../shared/errors';
import { ensurePrivateFolder, type Paths } from '../shared/paths';

const ROTATE_AT_BYTES = 8 * 1024 * 1024;
const ROTATED_FILES = 3;
/** While the log cannot be written, this many of the latest lines are buffered. */
const MAX_WAITING_LINES = 2000;
const NEWLINE = 0x0a;

export function logFile(paths: Paths): string {
  return join(paths.logs, 'launcher-events.log');
}

/** The log and the files that it is rotated to, newest first. */
export function generationsOf(file: string): string[] {
  return [file, ...Array.from({ length: ROTATED_FILES }, (_, index) => `${file}.${index + 1}`)];
}

/** Appends lines to the log. It never throws: a failure is reported, and the lines wait for the next flush. */
export class LogWriter {
  private waiting: string[] = [];
  private dropped = 0;
  private problem: string | null = null;

  constructor(
    private readonly file: string,
    private readonly onProblem: (message: string | null) => void,
    private readonly rotateAtBytes = ROTATE_AT_BYTES,
  ) {}

  add(line: object): void {
    this.waiting.push(`${JSON.stringify(line)}\n`);
  }

  /** Returns false when lines remain unwritten. */
  flush(): boolean {
    if (this.waiting.length === 0) return true;
    try {
      this.append(this.lossNotice() + this.waiting.join(''));
      this.waiting = [];
      this.dropped = 0;
      this.report(null);
      return true;
    } catch (error) {
      this.dropped += this.waiting.splice(0, Math.max(0, this.waiting.length - MAX_WAITING_LINES)).length;
      this.report(`Cannot write the log ${this.file}: ${messageOf(error)}`);
      return false;
    }
  }

  private lossNotice(): string {
    if (this.dropped === 0) return '';
    const notice = {
      at: new Date().toISOString(),
      type: 'log.dropped',
      severity: 'warn',
      count: this.dropped,
    };
    return `${JSON.stringify(notice)}\n`;
  }

  /** Opens the file afresh each time, so a log that was moved or deleted from outside simply starts again. */
  private append(text: string): void {
    ensurePrivateFolder(dirname(this.file));
    const descriptor = openSync(this.file, 'a+', 0o600);
    let size: number;
    try {
      size = fstatSync(descriptor).size;
      if (endsMidLine(descriptor, size)) size += writeSync(descriptor, '\n');
      try {
        appendFileSync(descriptor, text);
      } catch (error) {
        this.dropWritten(fstatSync(descriptor).size - size);
        throw error;
      }
    } finally {
      // Waiting for the disk is left to the thread pool: main must not stall on it.
      fdatasync(descriptor, () => closeQuietly(descriptor));
    }
    if (size + Buffer.byteLength(text) >= this.rotateAtBytes) this.rotate();
  }

  /** A full disk can accept part of a write. A line that lacks only its newline gets it from the next write. */
  private dropWritten(bytes: number): void {
    const isWhole = (line: string): boolean => (bytes -= Buffer.byteLength(line)) >= -1;
    if (isWhole(this.lossNotice())) this.dropped = 0;
    this.waiting = this.waiting.filter((line) => !isWhole(line));
  }

  private rotate(): void {
    const files = generationsOf(this.file);
    try {
      for (let index = files.length - 1; index > 0; index--) {
        const [from, to] = [files[index - 1] as string, files[index] as string];
        // Only as far as the first free name, so that a rotation that keeps failing deletes no history.
        if (files.slice(0, index).every((file) => existsSync(file))) renameSync(from, to);
      }
    } catch {
      // On Windows a viewer that holds the log open blocks the rename. The next write tries again.
    }
  }

  private report(problem: string | null): void {
    if (problem === this.problem) return;
    this.problem = problem;
    this.onProblem(problem);
  }
}

function endsMidLine(descriptor: number, size: number): boolean {
  const last = Buffer.alloc(1);
  return size > 0 && readSync(descriptor, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE;
}

function closeQuietly(descriptor: number): void {
  try {
    closeSync(descriptor);
  } catch {
    // A network disk may report a failed write only here, and the next write will fail too.
  }
}
