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
 * Writes all of the content or none of it. A file that is a link, as to a dotfiles repository, stays one.
 * Without a `mode`, only its owner can read it.
 */
export function replaceFile(file: string, content: string | Uint8Array, mode?: number): void {
  let draft: string | undefined;
  try {
    const present = statSync(file, { throwIfNoEntry: false });
    // The rename would put a plain file in the place of a device such as /dev/null, or of a pipe.
    if (present && !present.isFile()) throw new Error('it is not a regular file');
    const target = present ? realpathSync(file) : endOfLinks(file);
    draft = `${target}.${process.pid}.new`;
    writeFileSync(draft, content, { mode: 0o600 });
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, target);
  } catch (cause) {
    if (draft && existsSync(draft)) rmSync(draft);
    // Node's message ends with the draft's name, which would mean nothing to the reader.
    const reason = messageOf(cause).replace(/, (open|rename|l?stat) .*/s, '');
    throw new MullionError('unwritable', `Cannot write ${file}: ${reason}`, { cause });
  }
}

/** Where a file that does not exist yet belongs. */
function endOfLinks(file: string): string {
  if (!lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  return endOfLinks(resolve(realpathSync(dirname(file)), readlinkSync(file)));
}
