import { chmodSync, existsSync, lstatSync, readFileSync, rmSync, watch, type FSWatcher } from 'node:fs';
import { connect, Server, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { MullionError, systemCode } from './errors';
import { unlessGone } from './linux-processes';
import { ensureSocketFolder } from './paths';

/** Lets a recursive removal finish, which would fail if its folder filled again. */
export const RESTORE_DELAY_MS = 100;
const RETRY_MS = 1000;
/** A listening socket's row in /proc/net/unix, up to its path. */
const LISTENER_ROW = /^\S+ \S+ \S+ 00010000 \S+ \S+ +\d+ /;
/** A reset means that the listener closed before it accepted the connection. */
const NO_LISTENER_CODES = ['ENOENT', 'ENOTDIR', 'ECONNREFUSED', 'ECONNRESET'];

/** Connects to a socket or pipe. Resolves to null when nothing listens there. */
export function dial(address: string): Promise<Socket | null> {
  return new Promise((resolve, reject) => {
    const socket = connect(address);
    const fail = (error: Error): void => {
      if (NO_LISTENER_CODES.includes(systemCode(error) ?? '')) resolve(null);
      else reject(error);
    };
    socket.once('error', fail).once('connect', () => resolve(socket.off('error', fail)));
  });
}

/** Whether a process listens on a socket that it made at `address`, even if the file has been removed. Linux only. */
export function hasListener(address: string): boolean {
  const rows = unlessGone(() => readFileSync('/proc/net/unix', 'utf8').split('\n')) ?? [];
  return rows.some((row) => row.replace(LISTENER_ROW, '') === address);
}

/** Listens where only this user can connect. Until the server is closed, a removed socket is made again. */
export async function listenPrivately(server: Server, address: string): Promise<void> {
  await bind(server, address);
  if (process.platform !== 'win32') restoreWhenRemoved(server, address);
}

/** Replaces a socket file that a dead process left. */
async function bind(server: Server, address: string): Promise<void> {
  ensureSocketFolder(address);
  const listen = (): Promise<void> =>
    new Promise((resolve, reject) => {
      const succeed = (): void => resolve(void server.off('error', fail));
      const fail = (error: Error): void => {
        server.off('listening', succeed);
        reject(error);
      };
      server.once('error', fail).once('listening', succeed).listen(address);
    });
  try {
    await listen();
  } catch (error) {
    if (systemCode(error) !== 'EADDRINUSE') throw error;
    if (await answers(address))
      throw new MullionError('address-in-use', `Another process is listening on ${address}.`);
    rmSync(address, { force: true });
    await listen();
  }
  // Its folder is private already, and the file may have been removed again.
  if (process.platform !== 'win32') unlessGone(() => chmodSync(address, 0o600));
}

export async function answers(address: string): Promise<boolean> {
  return (await dial(address))?.destroy() !== undefined;
}

function restoreWhenRemoved(server: Server, address: string): void {
  const folder = dirname(address);
  // The open socket pins its inode, so no other file can get that number.
  const inode = (): bigint | undefined => unlessGone(() => lstatSync(address, { bigint: true }).ino);
  let ours = inode();
  let watcher: FSWatcher | undefined;
  let timer: NodeJS.Timeout | undefined;
  /** True while the server has stopped listening only in order to listen again. */
  let isRebinding = false;

  const isClosed = (): boolean => !server.listening && !isRebinding;
  const isIntact = (): boolean => ours !== undefined && inode() === ours;
  const checkIn = (delayMs: number): void => {
    timer ??= setTimeout(() => void check(), delayMs).unref();
  };

  async function check(): Promise<void> {
    watcher?.close();
    if (!isIntact()) await restore().catch(() => undefined);
    timer = undefined;
    if (!isClosed()) watchFolder();
  }

  async function restore(): Promise<void> {
    // A data folder that was deleted stays deleted, and a socket that another server took stays with it.
    if (!existsSync(dirname(folder)) || (await answers(address)) || isClosed()) return;
    ensureSocketFolder(address);
    isRebinding = true;
    ours = undefined;
    // An HTTP server's own `close` would drop its idle connections too.
    if (server.listening) Server.prototype.close.call(server);
    await bind(server, address);
    ours = inode();
    isRebinding = false;
  }

  function watchFolder(): void {
    const onChange = (): void => {
      if (!isIntact()) checkIn(RESTORE_DELAY_MS);
    };
    watcher = unlessGone(() => watch(folder, { persistent: false }, onChange));
    watcher?.on('error', () => checkIn(RETRY_MS));
    // The user's inotify instances may be used up.
    if (!watcher || !isIntact()) checkIn(RETRY_MS);
  }

  watchFolder();
}
