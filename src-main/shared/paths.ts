import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { MullionError, messageOf } from './errors';
import { resolveUserPath } from './user-paths';

/** Where one instance keeps its files. Instances with different homes share nothing. */
export interface Paths {
  /** Files the operator edits. */
  config: string;
  /** Databases and saved terminal text. */
  data: string;
  logs: string;
  /** The address of a private Unix socket, or of a named pipe on Windows. */
  socket(name: 'app' | 'keeper' | 'http'): string;
}

// sun_path holds 108 bytes; the rest is room for the socket's name.
const MAX_SOCKET_FOLDER_BYTES = 84;

export function resolvePaths(env = process.env): Paths {
  const folders = env.MULLION_HOME ? under(absoluteHome(env.MULLION_HOME)) : platformFolders(env);
  // To Windows, `c:\work` and `C:\Work` are one folder, so they must be one instance.
  const spelling = process.platform === 'win32' ? folders.data.toLowerCase() : folders.data;
  const instance = createHash('sha256').update(spelling).digest('hex').slice(0, 16);
  const beside = join(folders.data, 'run');
  const run =
    Buffer.byteLength(beside) <= MAX_SOCKET_FOLDER_BYTES ? beside : join('/tmp', `mullion-${instance}`);
  return {
    ...folders,
    socket: (name) =>
      process.platform === 'win32' ? `\\\\.\\pipe\\mullion-${instance}-${name}` : join(run, `${name}.sock`),
  };
}

/** MULLION_HOME for a program that runs elsewhere. Expands a tilde, as no shell does for a value in a settings file. */
export function absoluteHome(home: string): string {
  return resolveUserPath(home, '.');
}

/** For what can be fetched or computed again. Outside MULLION_HOME: every clone and instance shares it. */
export function cacheRoot(env = process.env): string {
  if (process.platform === 'win32') return join(platformFolders(env).data, 'cache');
  return join(baseFolder(env.XDG_CACHE_HOME, '.cache'), 'mullion');
}

function under(home: string): Omit<Paths, 'socket'> {
  return { config: home, data: home, logs: home };
}

/** A relative path is ignored, as XDG asks: it would name another folder from each working directory. */
function baseFolder(chosen: string | undefined, ...inHome: string[]): string {
  return chosen && isAbsolute(chosen) ? chosen : join(homedir(), ...inHome);
}

function platformFolders(env: NodeJS.ProcessEnv): Omit<Paths, 'socket'> {
  if (process.platform === 'win32') {
    const local = join(baseFolder(env.LOCALAPPDATA, 'AppData', 'Local'), 'Mullion');
    return {
      config: join(baseFolder(env.APPDATA, 'AppData', 'Roaming'), 'Mullion'),
      data: local,
      logs: local,
    };
  }
  return {
    config: join(baseFolder(env.XDG_CONFIG_HOME, '.config'), 'mullion'),
    data: join(baseFolder(env.XDG_DATA_HOME, '.local', 'share'), 'mullion'),
    logs: join(baseFolder(env.XDG_STATE_HOME, '.local', 'state'), 'mullion'),
  };
}

/** Creates a folder that only this user can enter, and returns it. */
export function ensurePrivateFolder(folder: string): string {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (cause) {
    throw new MullionError('unwritable', `Cannot create ${folder}: ${messageOf(cause)}`, { cause });
  }
  return folder;
}

/** Makes a socket's folder, and refuses one that another user could have planted or can enter. */
export function ensureSocketFolder(address: string): void {
  if (process.platform === 'win32') return;
  const folder = ensurePrivateFolder(dirname(address));
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.() || (stats.mode & 0o077) !== 0) {
    throw new MullionError('unsafe-folder', `${folder} must be a folder of yours with mode 700.`);
  }
}
