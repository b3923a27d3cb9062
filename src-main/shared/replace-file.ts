import {
  chmodSync,
  existsSync,
  lstatSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { MullionError, messageOf } from './errors';

/**
 * Writes a file atomically. A symlink, as to a dotfiles repository, stays one. Without a `mode`, only the
 * owner can read it.
 */
export function replaceFile(file: string, content: string | Uint8Array, mode?: number): void {
  let temp: string | undefined;
  try {
    const existing = statSync(file, { throwIfNoEntry: false });
    // The rename would put a plain file in the place of a device such as /dev/null, or of a pipe.
    if (existing && !existing.isFile()) throw new Error('it is not a regular file');
    const target = existing ? realpathSync(file) : linkTarget(file);
    temp = `${target}.${process.pid}.new`;
    writeFileSync(temp, content, { mode: 0o600 });
    if (mode !== undefined) chmodSync(temp, mode);
    renameSync(temp, target);
  } catch (cause) {
    if (temp && existsSync(temp)) rmSync(temp);
    // Node's message ends with the temporary file's name, which would mean nothing to the reader.
    const reason = messageOf(cause).replace(/, (open|rename|l?stat) .*/s, '');
    throw new MullionError('unwritable', `Cannot write ${file}: ${reason}`, { cause });
  }
}

/** Resolves symlinks for a file that does not exist yet. */
function linkTarget(file: string): string {
  if (!lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  return linkTarget(resolve(realpathSync(dirname(file)), readlinkSync(file)));
}
