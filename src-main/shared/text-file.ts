import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { MullionError, messageOf, systemCode } from './errors';
import { sleepSync } from './sleep-sync';

const CHUNK_BYTES = 64 * 1024;
const PIPE_POLL_MS = 5;
const UNDECODABLE = 'it is not valid UTF-8, or UTF-16 with a byte order mark. Save it as UTF-8';

interface ReadOptions {
  /** For a path that was typed into the command line, which may be a pipe that is not being written yet. */
  awaitsWriter?: boolean;
}

/** UTF-8, or UTF-16 with a byte order mark. Throws on invalid bytes, which an edit would otherwise write back mangled. */
function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
}

/** Reads a file that a person may have edited, with line ends as `\n`. */
export function readTextFile(file: string, maxBytes: number, options?: ReadOptions): string {
  return readTextKeepingLineEnds(file, maxBytes, options).replace(/\r\n?/g, '\n');
}

/** The same for bytes that came from another host, or from git. `file` names them in errors. */
export function textOfBytes(bytes: Uint8Array, file: string, maxBytes: number): string {
  if (bytes.length > maxBytes) throw tooLarge(file, maxBytes);
  try {
    return decodeText(bytes).replace(/\r\n?/g, '\n');
  } catch (cause) {
    throw new MullionError('unreadable', `Cannot read ${file}: ${UNDECODABLE}`, { cause });
  }
}

const tooLarge = (file: string, maxBytes: number): MullionError =>
  new MullionError('too-large', `${file} is larger than the limit of ${maxBytes} bytes.`);

/** Keeps the line ends, for a file that is to be written back. */
export function readTextKeepingLineEnds(file: string, maxBytes: number, options: ReadOptions = {}): string {
  try {
    return decodeText(readAtMost(file, maxBytes, options));
  } catch (cause) {
    if (cause instanceof MullionError) throw cause;
    if (systemCode(cause) === 'ENOENT') throw new MullionError('no-such-file', `${file} does not exist.`);
    const reason = systemCode(cause) === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? UNDECODABLE : messageOf(cause);
    throw new MullionError('unreadable', `Cannot read ${file}: ${reason}`, { cause });
  }
}

/** A name in a cloned repository may be a link to a device or a pipe, which has no size and may never end. */
function readAtMost(file: string, maxBytes: number, { awaitsWriter }: ReadOptions): Buffer {
  // Opening a pipe would otherwise wait for a writer. Windows lacks this flag, and does not wait.
  const descriptor = openSync(file, constants.O_RDONLY | (awaitsWriter ? 0 : constants.O_NONBLOCK));
  try {
    const chunks: Buffer[] = [];
    let size = 0;
    for (let chunk; (chunk = nextChunk(descriptor)).length > 0; chunks.push(chunk)) {
      size += chunk.length;
      if (size > maxBytes) throw tooLarge(file, maxBytes);
    }
    return Buffer.concat(chunks);
  } finally {
    closeSync(descriptor);
  }
}

/** Waits for a pipe's writer, as in `mullion replay <(ssh host cat bug.json)`, but never for a device. */
function nextChunk(descriptor: number): Buffer {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  for (;;) {
    try {
      return chunk.subarray(0, readSync(descriptor, chunk));
    } catch (error) {
      if (systemCode(error) !== 'EAGAIN' || !fstatSync(descriptor).isFIFO()) throw error;
      sleepSync(PIPE_POLL_MS);
    }
  }
}
