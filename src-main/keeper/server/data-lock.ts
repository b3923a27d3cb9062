import { closeSync, openSync } from 'node:fs';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { MullionError } from '../../shared/errors';
import { LOCK_EX, LOCK_NB, flock } from '../../shared/flock';
import { unlessGone } from '../../shared/linux-processes';
import { ensurePrivateFolder } from '../../shared/paths';
import { answers } from '../../shared/sockets';
import { KEEPER_UNREACHABLE, listeningKeeper } from '../rivals';

const WAIT_MS = 5000;
const POLL_MS = 20;

/**
 * Returns once this is the only keeper of `dataFolder`, which it then is until it exits. Meanwhile another keeper may
 * exit, or make its removed socket again. On Windows the pipe is the lock, as nothing can remove it.
 */
export async function lockDataFolder(dataFolder: string, address: string): Promise<void> {
  if (process.platform !== 'linux') return;
  ensurePrivateFolder(dataFolder);
  for (const deadline = performance.now() + WAIT_MS; performance.now() < deadline; await sleep(POLL_MS)) {
    if (await answers(address))
      throw new MullionError('address-in-use', `Another keeper is listening on ${address}.`);
    // A keeper of release 0.1.0 takes no lock.
    if (listeningKeeper(address) === undefined && tryLock(dataFolder)) return;
  }
  throw new MullionError(KEEPER_UNREACHABLE.code, `Another keeper has ${dataFolder}, and does not answer.`);
}

/** The folder itself is locked, since a lock file could be removed along with the socket. */
function tryLock(folder: string): boolean {
  const descriptor = unlessGone(() => openSync(folder, 'r'));
  if (descriptor === undefined) return true;
  const error = flock(descriptor, LOCK_EX | LOCK_NB);
  if (error === 0) return true;
  closeSync(descriptor);
  // NFS cannot lock a folder, and terminals must work there too.
  return error !== constants.errno.EWOULDBLOCK;
}
