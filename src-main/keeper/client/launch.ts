import type { Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startDetached } from '../../shared/detached';
import { MullionError, messageOf } from '../../shared/errors';
import { ensureSocketFolder, type Paths } from '../../shared/paths';
import { dial } from '../../shared/sockets';
import { KEEPER_UNREACHABLE, listeningKeeper } from '../rivals';

const START_TIMEOUT_MS = 20_000;
const POLL_MS = 4;

/** Connects to the running keeper, starting one if there is none. */
export async function connectOrStart(paths: Paths): Promise<Socket> {
  const address = paths.socket('keeper');
  ensureSocketFolder(address);
  const running = await dial(address);
  if (running) return running;

  const log = join(paths.logs, 'keeper.log');
  let failure: string | undefined;
  const child = startDetached('keeper', [address, join(paths.data, 'terminals')], log)
    .once('error', (error) => (failure = messageOf(error)))
    .once('exit', (code, signal) => (failure = `it ended with ${signal ?? `code ${code}`}`));

  const deadline = performance.now() + START_TIMEOUT_MS;
  while (performance.now() < deadline) {
    await sleep(POLL_MS);
    // Our keeper also exits when another one won the race for the socket, so try once more after a failure.
    const hasFailed = failure !== undefined;
    const socket = await dial(address);
    if (socket) return socket;
    if (hasFailed) break;
  }
  if (child.exitCode === KEEPER_UNREACHABLE.exitCode) throw unreachable(paths, address);
  throw new MullionError(
    'keeper-failed',
    `The keeper did not start: ${failure ?? 'it took too long'}. See ${log}.`,
  );
}

function unreachable(paths: Paths, address: string): MullionError {
  const pid = listeningKeeper(address);
  return new MullionError(
    KEEPER_UNREACHABLE.code,
    `The process that runs the terminals of ${paths.data} (keeper.cjs${pid ? `, pid ${pid}` : ''}) is running, ` +
      `but cannot be reached at ${address}. No second one is started, since programs would then run twice. ` +
      'If you end it, its programs end too, and their panes come back with their saved text.',
  );
}
