import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readTextFile } from '../../src-main/shared/text-file';
import { scratch } from '../support/scratch';

function namedPipe() {
  const pipe = join(scratch(), 'Makefile');
  execFileSync('mkfifo', [pipe]);
  return pipe;
}

test('a file is read up to its limit, and refused past it', () => {
  const file = join(scratch(), 'notes');
  const text = 'aé'.repeat(50_000);
  writeFileSync(file, text);
  expect(readTextFile(file, 150_000)).toBe(text);
  expect(() => readTextFile(file, 149_999)).toThrow('larger than the limit of 149999 bytes');
});

const TEXT = 'é 漢 😀 \ufffd';
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a BOM', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16LE with a BOM', utf16(TEXT)],
  ['UTF-16BE with a BOM', utf16(TEXT).swap16()],
])('%s is decoded', (_, bytes) => {
  const file = join(scratch(), 'notes');
  writeFileSync(file, bytes);
  expect(readTextFile(file, 100)).toBe(TEXT);
});

test.each([
  ['Windows-1252', Buffer.from('café au lait', 'latin1')],
  ['truncated UTF-8', Buffer.from('é').subarray(0, -1)],
  ['truncated UTF-16', utf16('ab').subarray(0, -1)],
  ['a lone surrogate', utf16('a\ud83db')],
])('%s is refused, with the name of the file', (_, bytes) => {
  const file = join(scratch(), 'notes');
  writeFileSync(file, bytes);
  expect(() => readTextFile(file, 100)).toThrow(`Cannot read ${file}: it is not valid UTF-8`);
});

describe.runIf(process.platform === 'linux')('a file that does not know its size', () => {
  test('is held to the limit, even if it never ends', () => {
    expect(() => readTextFile('/proc/self/status', 10)).toThrow('larger than the limit');
    const link = join(scratch(), 'Makefile');
    symlinkSync('/dev/zero', link);
    expect(() => readTextFile(link, 1000)).toThrow('larger than the limit');
  });

  test('is empty if it is a pipe that nobody writes to', () => {
    expect(readTextFile(namedPipe(), 1000)).toBe('');
  });

  test('is waited for, on request, if it is a pipe whose writer is yet to come', () => {
    const pipe = namedPipe();
    spawn('sh', ['-c', 'sleep 0.2; echo late > "$0"', pipe]);
    expect(readTextFile(pipe, 1000, { awaitsWriter: true })).toBe('late\n');
  });

  test('is read to the end if it is a pipe with a slow writer', async () => {
    const pipe = namedPipe();
    const script = 'exec 3<> "$0"; echo open; echo one >&3; sleep 0.2; echo two >&3';
    // The writer stays until both lines have been taken, however late the reader is.
    const writer = spawn('bash', ['-c', `${script}; while read -t 0 -u 3; do sleep 0.05; done`, pipe]);
    await once(writer.stdout, 'data');
    expect(readTextFile(pipe, 1000)).toBe('one\ntwo\n');
  });
});
