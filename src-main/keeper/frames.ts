import type { Socket } from 'node:net';
import { MullionError } from '../shared/errors';

export const MAX_REQUEST_BYTES = 8 * 1024 * 1024;
export const MAX_REPLY_BYTES = 128 * 1024 * 1024;
const HEADER_BYTES = 4;

/** A frame is a big-endian length, then that many bytes of JSON. */
export function encodeFrame(message: unknown, maxBytes: number): Buffer {
  const json = JSON.stringify(message);
  const length = checkedLength(Buffer.byteLength(json), maxBytes);
  const frame = Buffer.allocUnsafe(HEADER_BYTES + length);
  frame.writeUInt32BE(length);
  frame.write(json, HEADER_BYTES);
  return frame;
}

/** The frames of one callback share a system call, and so wake the other process once. */
export function writeSoon(socket: Socket, frame: Buffer): void {
  if (!socket.writableCorked) {
    socket.cork();
    process.nextTick(() => socket.uncork());
  }
  socket.write(frame);
}

function checkedLength(length: number, maxBytes: number): number {
  if (length <= maxBytes) return length;
  throw new MullionError(
    'too-large',
    `A message of ${length} bytes is over the keeper's limit of ${maxBytes}.`,
  );
}

export class FrameDecoder {
  private chunks: Buffer[] = [];
  private buffered = 0;
  private bodyBytes: number | null = null;

  constructor(private readonly maxBytes: number) {}

  /** Yields each message that `chunk` completes. After a throw the stream cannot be read further. */
  *push(chunk: Buffer): Generator<unknown> {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    while (this.buffered >= (this.bodyBytes ?? HEADER_BYTES)) {
      if (this.bodyBytes === null) {
        this.bodyBytes = checkedLength(this.take(HEADER_BYTES).readUInt32BE(), this.maxBytes);
      } else {
        const body = this.take(this.bodyBytes);
        this.bodyBytes = null;
        yield parseJson(body.toString());
      }
    }
  }

  private take(count: number): Buffer {
    const all = this.chunks.length === 1 && this.chunks[0] ? this.chunks[0] : Buffer.concat(this.chunks);
    this.buffered -= count;
    this.chunks = this.buffered > 0 ? [all.subarray(count)] : [];
    return all.subarray(0, count);
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new MullionError('bad-message', "A message on the keeper's socket is not JSON.", { cause });
  }
}
