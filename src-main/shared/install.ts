import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The built file of `src-main/entries/<name>.ts`. All bundles sit side by side in `dist`. */
export function entryFile(name: string): string {
  return join(__dirname, `${name}.cjs`);
}

/** A hash of an entry's bundle as it is on disk now. */
export function bundleHashOf(name: string): string {
  return createHash('sha256')
    .update(readFileSync(entryFile(name)))
    .digest('hex');
}

/** How to run one of our entries as a Node program, whether this process is Node or Electron. */
export function nodeInvocation(name: string): { file: string; args: string[]; env: Record<string, string> } {
  return {
    file: process.execPath,
    args: [entryFile(name)],
    env: process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {},
  };
}
