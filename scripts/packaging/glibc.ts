import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const ELF = Buffer.from('\x7fELF');
/** How a binary's table of symbol versions names one. */
const VERSION_PREFIX = '\0GLIBC_2.';

/** The oldest glibc that has every symbol that the binaries in a folder ask for, such as `2.34`. */
export function glibcNeededBy(folder: string): string {
  const minors = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .flatMap((entry) => [...minorVersionsIn(readFileSync(join(entry.parentPath, entry.name)))]);
  return `2.${Math.max(0, ...minors)}`;
}

function* minorVersionsIn(file: Buffer): Generator<number> {
  if (!file.subarray(0, ELF.length).equals(ELF)) return;
  for (let at = 0; (at = file.indexOf(VERSION_PREFIX, at)) >= 0;) {
    at += VERSION_PREFIX.length;
    yield parseInt(file.toString('latin1', at, at + 3));
  }
}
