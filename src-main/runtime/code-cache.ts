import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { cacheRoot } from '../shared/paths';

const DIGEST_BYTES = 20;

/**
 * Runs a CommonJS bundle from V8's cached bytecode, so that what a command does not use is not even parsed.
 * Node 20 has no compile cache of its own. A cache that is stale, damaged or unwritable costs only time.
 */
export function runBundle(file: string): void {
  const source = readFileSync(file);
  const cacheFile = join(cacheRoot(), 'code', digest(file, process.versions.v8).toString('hex'));
  const cachedData = readCache(cacheFile, source);
  const script = new Script(
    `(function (module, exports, require, __filename, __dirname) {${String(source)}\n})`,
    {
      filename: file,
      cachedData,
    },
  );
  // On exit the cache also holds every function that was compiled lazily.
  if (!cachedData || script.cachedDataRejected)
    process.once('exit', () => writeCache(cacheFile, source, script));

  const module = { exports: {} };
  const run = script.runInThisContext() as (...scope: unknown[]) => void;
  run(module, module.exports, createRequire(file), file, dirname(file));
}

/** V8 checks neither the source's text nor the bytecode, so a digest of both comes first in the file. */
function readCache(cacheFile: string, source: Buffer): Buffer | undefined {
  try {
    // Under `sudo -E`, root must not run code that an ordinary user left in their cache.
    if (process.getuid && statSync(cacheFile).uid !== process.getuid()) return undefined;
    const stored = readFileSync(cacheFile);
    const bytecode = stored.subarray(DIGEST_BYTES);
    return digest(source, bytecode).equals(stored.subarray(0, DIGEST_BYTES)) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(cacheFile: string, source: Buffer, script: Script): void {
  try {
    mkdirSync(dirname(cacheFile), { recursive: true, mode: 0o700 });
    const bytecode = script.createCachedData();
    // Two writers may collide; the digest then fails and the next run writes it again.
    writeFileSync(cacheFile, Buffer.concat([digest(source, bytecode), bytecode]));
  } catch {
    // The next run compiles from source again.
  }
}

function digest(...parts: (string | Buffer)[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha1')).digest();
}
