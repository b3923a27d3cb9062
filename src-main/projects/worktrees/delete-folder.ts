import fs from 'node:fs';

/** Electron's `fs` takes an `.asar` file for a folder, and so cannot delete one, as `node_modules` may hold. */
const { promises } = process.versions.electron ? (process.getBuiltinModule('original-fs') as typeof fs) : fs;

/**
 * Deletes links and junctions without following them, and paths of any length. Git for Windows has deleted
 * through junctions, and stops at 260 characters.
 */
export function deleteFolder(path: string): Promise<void> {
  return promises.rm(path, { recursive: true, force: true, maxRetries: 3 });
}
