// Paths as people type them. No shell expands a `~` that comes from the palette, a file or an MCP call.
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { MullionError } from './errors';

export function resolveUserPath(typed: string, from: string, home = homedir()): string {
  return resolve(
    from,
    typed.replace(/^~(?=$|[\\/])/, () => home),
  );
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

export function existingFolder(typed: string, from: string): string {
  const folder = resolveUserPath(typed, from);
  if (!isFolder(folder)) throw new MullionError('no-such-folder', `${folder} is not a folder that exists.`);
  return folder;
}
