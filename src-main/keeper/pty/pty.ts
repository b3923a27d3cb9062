import { readSync, writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { StringDecoder } from 'node:string_decoder';
import { spawn, type IPty } from '@lydell/node-pty';
import { MullionError, messageOf } from '../../shared/errors';
import type { CellSize, Size } from '../protocol';
import { Throttle } from '../throttle';
import { InputQueue } from './input-queue';
import {
  closeDescriptorsOnExec,
  endSession,
  holdOpen,
  isAlive,
  linuxForeground,
  linuxJob,
  sessionMembers,
  sessionsBelow,
  setWindowSize,
} from './linux';
import type { Foreground, ResolvedProgram } from './program';
import { moveToOwnScope } from './scope';
import { windowsForeground } from './windows';
import { spawnWithCleanUp } from './windows-console';

interface PtyEvents {
  output(text: string): void;
  exit(exitCode: number): void;
  mustYield(): boolean;
}

interface UnixPty extends IPty {
  fd: number;
  _socket: Socket;
}

const IS_WINDOWS = process.platform === 'win32';
/** A flood arrives a few lines at a time, and costs far less in larger batches. The first batch is never delayed. */
const BATCH_MS = 2;
const BATCH_BYTES = 32 * 1024;
/** A flood and its reader take a core each. A pane that must yield is paused this long after each batch. */
const YIELD_MS = 4;
/** More than the kernel holds for one pty. The limit stops a background job that is still writing. */
const MAX_FINAL_READS = 64;
/** As long as Windows gives a program to tidy up when its console closes. */
const CONSOLE_CLOSE_MS = 5000;

/** One program on one pseudo-terminal. */
export class Pty {
  readonly input = new InputQueue((bytes) => this.write(bytes));
  private readonly pty: IPty;
  /** False once the descriptor is closed, after which its number may belong to another pane. */
  private isOpen = true;
  /** Processes that outlived the program. Undefined while it runs. */
  private survivors: ReturnType<typeof sessionMembers> | undefined;

  constructor(program: ResolvedProgram, size: Size, cell: CellSize, events: PtyEvents) {
    try {
      closeDescriptorsOnExec();
      const start = (): IPty =>
        spawn(program.file, program.args, { ...size, cwd: program.cwd, env: program.env });
      this.pty = IS_WINDOWS ? spawnWithCleanUp(start) : start();
    } catch (cause) {
      throw new MullionError('cannot-start', `Cannot start "${program.name}": ${messageOf(cause)}`, {
        cause,
      });
    }
    if (!IS_WINDOWS) this.resize(size, cell);
    if (!IS_WINDOWS) void moveToOwnScope(this.pid);
    if (IS_WINDOWS) this.pty.onData((text) => events.output(text));
    else this.readUnix(this.pty as UnixPty, events);

    this.pty.onExit(({ exitCode, signal }) => {
      this.isOpen = false;
      this.input.close();
      this.survivors = IS_WINDOWS ? Promise.resolve([]) : sessionMembers(this.pid);
      events.exit(signal ? 128 + signal : exitCode);
    });
  }

  get pid(): number {
    return this.pty.pid;
  }

  resize(size: Size, cell: CellSize): void {
    if (!this.isOpen) return;
    if (IS_WINDOWS) this.pty.resize(size.cols, size.rows);
    else setWindowSize((this.pty as UnixPty).fd, size, cell);
  }

  foreground(knownCwd: string): Foreground {
    return IS_WINDOWS ? windowsForeground(this.pid) : linuxForeground(this.pid, knownCwd);
  }

  /** The process group that a shell has put in the foreground. Null while the pane's own program is there. */
  job(): number | null {
    // Windows has no foreground, and an agent's children would be mistaken for jobs.
    return IS_WINDOWS ? null : linuxJob(this.pid);
  }

  /** Ends everything in this terminal's session. Agents run each command in a session of its own: see `withChildren`. */
  async end({ withChildren }: { withChildren: boolean }): Promise<void> {
    this.input.close();
    if (IS_WINDOWS) {
      // Closes the console, and ends each process attached to it.
      if (this.isOpen) this.pty.kill();
      // node-pty defers that until the console's first output, which may never come.
      setTimeout(() => this.isOpen && process.kill(this.pid), CONSOLE_CLOSE_MS).unref();
      return;
    }
    // Once a session is empty, its id can be reused by an unrelated process.
    const isOurs = this.survivors ? (await this.survivors).some(isAlive) : true;
    const children = isOurs && withChildren ? await sessionsBelow(this.pid) : [];
    if (!this.survivors) this.pty.kill('SIGHUP');
    if (isOurs)
      await Promise.all([endSession(this.pid, this.pid), ...children.map((child) => endSession(child))]);
  }

  /** node-pty's own write spins while the pty is full, which would stop every pane. */
  private write(bytes: Buffer): number {
    if (!this.isOpen) return 0;
    if (IS_WINDOWS) {
      this.pty.write(bytes.toString());
      return bytes.length;
    }
    try {
      return writeSync((this.pty as UnixPty).fd, bytes);
    } catch {
      // Full, or hung up. After a hang-up the exit follows, and rejects the queued input.
      return 0;
    }
  }

  private readUnix(pty: UnixPty, events: PtyEvents): void {
    const decoder = new StringDecoder();
    let batch = '';
    let batchLimit = BATCH_BYTES;
    const deliver = (): void => {
      const text = decoder.write(Buffer.from(batch, 'latin1'));
      batch = '';
      if (!text) return;
      const start = performance.now();
      events.output(text);
      // Output that is slow to parse goes in smaller batches, so that it does not starve other panes.
      batchLimit = Math.min(BATCH_BYTES, (text.length * BATCH_MS) / (performance.now() - start));
    };
    const deliveries = new Throttle(BATCH_MS, deliver);
    // Decoding is done here, so that a character cut in two by the end of the stream can still be completed.
    const socket = pty._socket.setEncoding('latin1');
    pty.onData((bytes) => {
      batch += bytes;
      if (batch.length < batchLimit) return deliveries.now();
      deliver();
      if (!events.mustYield() || socket.isPaused()) return;
      socket.pause();
      setTimeout(() => socket.resume(), YIELD_MS);
    });

    // Node treats a hang-up after a short read as EOF, and would lose the program's final output.
    const destroy = socket.destroy.bind(socket);
    socket.destroy = (error) => {
      if (this.isOpen) {
        this.isOpen = false;
        // A program may close its terminal just before it exits, and closing this end too would kill it with SIGHUP.
        pty.onExit(holdOpen(pty.fd));
        // Output that was buffered during a pause goes to the listener above.
        while (socket.readableLength > 0) socket.read();
        for (const bytes of remainingOutput(pty.fd)) batch += bytes.toString('latin1');
        deliveries.cancel();
        deliver();
      }
      return destroy(error);
    };
  }
}

function* remainingOutput(descriptor: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(64 * 1024);
  for (let reads = 0; reads < MAX_FINAL_READS; reads++) {
    let count: number;
    try {
      count = readSync(descriptor, buffer);
    } catch {
      // An empty pty reports EIO or EAGAIN.
      return;
    }
    if (count === 0) return;
    yield buffer.subarray(0, count);
  }
}
