// Files on this machine, or at an `ssh://` address.
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { MullionError, systemCode } from '../shared/errors';
import { isRemote } from '../shared/is-remote';
import { execute } from './execute';

const NOT_FOUND = 44;

const hostOf = (place: string): string => /^ssh:\/\/[^/]*/i.exec(place)?.[0] ?? '';

/** The path as its own machine spells it, for use in a command's arguments. */
export function pathOnHost(place: string): string {
  return place.slice(hostOf(place).length);
}

/** The address of an absolute path on the same machine as `place`. */
export function onSameHost(place: string, path: string): string {
  return isRemote(place) ? hostOf(place) + path : join(path);
}

export function joinAt(place: string, ...parts: string[]): string {
  return isRemote(place) ? hostOf(place) + posix.join(pathOnHost(place), ...parts) : join(place, ...parts);
}

/** Runs a script on the host with the places' paths as `$1` and so on. Null if it exits with `NOT_FOUND`. */
async function onHost(script: string, place: string, ...others: string[]): Promise<Buffer | null> {
  const paths = [place, ...others].map(pathOnHost);
  const { code, stdout, stderr } = await execute(`${hostOf(place)}/`, ['sh', '-c', script, 'sh', ...paths]);
  if (code === NOT_FOUND) return null;
  if (code !== 0) throw new MullionError('remote-failed', `${place}: ${stderr.trim() || `exit ${code}`}`);
  return stdout;
}

export async function existsAt(place: string): Promise<boolean> {
  return isRemote(place)
    ? (await onHost(`[ -e "$1" ] || exit ${NOT_FOUND}`, place)) !== null
    : existsSync(place);
}

/** Null if there is no such file. */
export function readFileAt(place: string): Promise<Buffer | null> {
  if (isRemote(place)) return onHost(`[ -e "$1" ] || exit ${NOT_FOUND}; cat "$1"`, place);
  return readFile(place).catch((error: unknown) => {
    if (systemCode(error) === 'ENOENT') return null;
    throw error;
  });
}

export async function makeFolderAt(place: string): Promise<void> {
  await (isRemote(place) ? onHost('mkdir -p "$1"', place) : mkdir(place, { recursive: true }));
}

/** Both places are on one machine. */
export async function renameAt(from: string, to: string): Promise<void> {
  await (isRemote(from) ? onHost('mv "$1" "$2"', from, to) : rename(from, to));
}

/** A file, or a folder with all that it holds. */
export async function removeAt(place: string): Promise<void> {
  await (isRemote(place) ? onHost('rm -rf "$1"', place) : rm(place, { recursive: true, force: true }));
}
