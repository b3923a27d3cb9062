import Module, { createRequire } from 'node:module';
import { join } from 'node:path';
import { entryFile } from '../shared/install';
import { cacheRoot } from '../shared/paths';

/** Runs an entry's bundle from Node's compile cache, so that it is not parsed again. Node 20 has no such cache. */
export function runEntry(name: string): void {
  Module.enableCompileCache?.(join(cacheRoot(), 'code'));
  createRequire(__filename)(entryFile(name));
  // Node would save it at exit, which Electron's main process does not reach.
  Module.flushCompileCache?.();
}
