import type { Socket } from 'node:net';
import { MullionError } from '../../shared/errors';
import { FrameDecoder, MAX_REPLY_BYTES, MAX_REQUEST_BYTES, encodeFrame, writeSoon } from '../frames';
import type { KeeperMessage, Method, Params, Result } from '../protocol';

/** Measured from the keeper's last message, so that a long queue of calls is not taken for a hang. */
const SILENCE_LIMIT_MS = 5000;
const WATCHDOG_TICK_MS = 500;

interface ConnectionEvents {
  message(message: Exclude<KeeperMessage, { id: number }>): void;
  hung(isHung: boolean): void;
  lost(): void;
}

interface PendingCall {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

const lostError = (): MullionError =>
  new MullionError('keeper-lost', 'The connection to the keeper has ended.');

/** The app's end of the socket: pairs calls with replies, and notices a keeper that stops answering. */
export class Connection {
  private readonly pending = new Map<number, PendingCall>();
  private nextId = 0;
  private watchdog: NodeJS.Timeout | undefined;
  private silentMs = 0;
  private isHung = false;
  private isClosed = false;

  constructor(
    private readonly socket: Socket,
    private readonly events: ConnectionEvents,
  ) {
    const decoder = new FrameDecoder(MAX_REPLY_BYTES);
    socket.on('data', (chunk: Buffer) => {
      this.silentMs = 0;
      this.setHung(false);
      for (const message of this.decode(decoder, chunk)) this.receive(message);
    });
    socket.on('error', () => socket.destroy());
    socket.once('close', () => {
      this.rejectAll(lostError());
      if (!this.isClosed) events.lost();
    });
  }

  async call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    if (!this.socket.writable) throw lostError();
    if (this.isHung)
      throw new MullionError('keeper-hung', 'The keeper is not answering. Nothing was sent to it.');
    const id = this.nextId++;
    this.socket.write(encodeFrame({ id, method, params }, MAX_REQUEST_BYTES));
    // Count ticks instead of reading a clock, so that a stall of this process is not blamed on the keeper.
    this.watchdog ??= setInterval(() => this.countSilence(), WATCHDOG_TICK_MS);
    return new Promise((resolve, reject) => this.pending.set(id, { resolve, reject }));
  }

  /** Sends a request that has no reply. */
  post<M extends Method>(method: M, params: Params<M>): void {
    if (this.socket.writable) writeSoon(this.socket, encodeFrame({ method, params }, MAX_REQUEST_BYTES));
  }

  /** Pings unless a call is pending, so that a hang is detected. The result arrives as a `hung` event. */
  checkAlive(): void {
    if (!this.watchdog) this.call('ping', {}).catch(() => undefined);
  }

  close(): void {
    this.isClosed = true;
    this.rejectAll(lostError());
    this.socket.end().unref();
  }

  private decode(decoder: FrameDecoder, chunk: Buffer): KeeperMessage[] {
    try {
      return [...decoder.push(chunk)] as KeeperMessage[];
    } catch {
      this.socket.destroy();
      return [];
    }
  }

  private receive(message: KeeperMessage): void {
    if (this.isClosed) return;
    if (message.type !== 'result' && message.type !== 'error') return this.events.message(message);
    const call = this.pending.get(message.id);
    this.pending.delete(message.id);
    if (message.type === 'result') call?.resolve(message.result);
    else call?.reject(new MullionError(message.error.code, message.error.message));
  }

  private countSilence(): void {
    if (this.pending.size === 0) return this.stopWatchdog();
    this.silentMs += WATCHDOG_TICK_MS;
    if (this.silentMs < SILENCE_LIMIT_MS) return;
    const message = `The keeper has not answered for ${SILENCE_LIMIT_MS / 1000} s. It may still act on this request if it recovers.`;
    this.rejectAll(new MullionError('keeper-hung', message));
    this.setHung(true);
  }

  private rejectAll(error: Error): void {
    this.stopWatchdog();
    for (const call of this.pending.values()) call.reject(error);
    this.pending.clear();
  }

  private stopWatchdog(): void {
    clearInterval(this.watchdog);
    this.watchdog = undefined;
    this.silentMs = 0;
  }

  private setHung(isHung: boolean): void {
    if (this.isHung === isHung || this.isClosed) return;
    this.isHung = isHung;
    this.events.hung(isHung);
  }
}
