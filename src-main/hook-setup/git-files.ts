import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { MullionError } from '../shared/errors';
import type { FileEdit } from './file-edits';
import { BLOCK, linesInBlock, markedBlock, withoutBlock } from './marked-block';

const SHELL_SHEBANG = /^#!.*\b(?:ba|da|k|z)?sh\b[^\r\n]*\n/;
const OUR_SHEBANG = '#!/bin/sh\n';
const MOVED = '.before-mullion';

/**
 * Makes a hook run `line` first, or undoes that if `line` is null. A shell script gets it after its shebang and
 * keeps its name, which hook managers rely on. Any other hook is renamed, and called afterwards.
 */
export function gitHookEdits(file: string, line: string | null): FileEdit[] {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  const text = stats?.isFile() ? bytesOf(file) : '';
  const moved = file + MOVED;
  const hasMoved = lstatSync(moved, { throwIfNoEntry: false }) !== undefined;

  if (line === null) {
    if (!BLOCK.test(text)) return [];
    const rest = withoutBlock(text);
    if (rest !== OUR_SHEBANG) return [update(file, rest)];
    return [hasMoved ? { action: 'move', file: moved, to: file } : { action: 'remove', file }];
  }

  const callMoved = `if [ -x "$0${MOVED}" ]; then "$0${MOVED}" "$@" || exit; fi`;
  const ours = (chained: boolean): string => markedBlock(chained ? [line, callMoved] : [line]);
  if (BLOCK.test(text)) {
    const refreshed = text.replace(BLOCK, () => asBytes(ours(hasMoved)));
    return refreshed === text ? [] : [update(file, refreshed)];
  }
  // Git skips a hook that is not executable, and so must we.
  const isEnabled = process.platform === 'win32' || ((stats?.mode ?? 0) & 0o100) !== 0;
  if (isEnabled && SHELL_SHEBANG.test(text)) {
    return [
      update(
        file,
        text.replace(SHELL_SHEBANG, (shebang) => shebang + asBytes(ours(false))),
      ),
    ];
  }
  if (stats && hasMoved) {
    throw new MullionError('in-the-way', `Both ${file} and ${moved} exist. Remove the one you do not need.`);
  }
  const content = OUR_SHEBANG + ours(stats !== undefined || hasMoved);
  const rename: FileEdit[] = stats ? [{ action: 'move', file, to: moved }] : [];
  return [...rename, { action: 'create', file, content, executable: true }];
}

/** Edits the lines of our block, at the top of a file such as `info/exclude`. An empty block is removed. */
export function blockEdits(file: string, edit: (lines: string[]) => string[]): FileEdit[] {
  const text = existsSync(file) ? bytesOf(file) : '';
  const before = linesInBlock(text).map((line) => Buffer.from(line, 'latin1').toString());
  const lines = edit(before);
  if (lines.join('\n') === before.join('\n')) return [];
  const wanted = (lines.length > 0 ? asBytes(markedBlock(lines)) : '') + withoutBlock(text);
  return [{ ...update(file, wanted), action: existsSync(file) ? 'update' : 'create' }];
}

// The user's file is read as latin1, one character for each byte, so that any encoding round-trips.

function bytesOf(file: string): string {
  return readFileSync(file, 'latin1');
}

function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

function update(file: string, bytes: string): Extract<FileEdit, { content: unknown }> {
  return { action: 'update', file, content: Buffer.from(bytes, 'latin1') };
}
