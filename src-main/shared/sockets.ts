import { chmodSync, rmSync } from 'node:fs';
import { connect, type Server, type Socket } from 'node:net';
import { MullionError, systemCode } from './errors';
import { ensureSocketFolder } from './paths';

/** Connects to a socket or pipe. Resolves to null when nothing listens there. */
export function dial(address: string): Promise<Socket | null> {
  return new Promise((resolve, reject) => {
    const socket = connect(address);
    const fail = (error: Error): void => {
      if (['ENOENT', 'ECONNREFUSED', 'ENOTDIR'].includes(systemCode(error) ?? '')) resolve(null);
      else reject(error);
    };
    socket.once('error', fail).once('connect', () => resolve(socket.off('error', fail)));
  });
}

/** Listens where only this user can connect, replacing a socket file that a dead process left. */
export async function listenPrivately(server: Server, address: string): Promise<void> {
  ensureSocketFolder(address);
  const listen = (): Promise<void> =>
    new Promise((resolve, reject) => {
      server.once('error', reject).listen(address, () => {
        server.off('error', reject);
        resolve();
      });
    });
  try {
    await listen();
  } catch (error) {
    if (systemCode(error) !== 'EADDRINUSE') throw error;
    const existing = await dial(address);
    existing?.destroy();
    if (existing) throw new MullionError('address-in-use', `Another process is listening on ${address}.`);
    rmSync(address, { force: true });
    await listen();
  }
  if (process.platform !== 'win32') chmodSync(address, 0o600);
}
