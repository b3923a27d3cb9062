import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../../commands/respond';
import { startDetached } from '../../shared/detached';
import { messageOf } from '../../shared/errors';
import { dial } from '../../shared/sockets';
import { refreshHookProgram } from '../../hook-setup/program';
import { syncPaneIdentities } from './pane-identities';
import { setProblem } from '../store';

const FIRST_PAINT_MS = 1500;
const POLL_MS = 250;
const RETRY_MS = 10_000;

export function coordinateAgents(host: Host): void {
  // Starting a worker, a server and a login shell now would delay the first window.
  void host.app.store
    .until(({ frames }) => Object.values(frames).some((frame) => frame.painted), FIRST_PAINT_MS)
    .then(() => {
      void keepServerRunning(host);
      syncPaneIdentities(host);
      void host.app.loginEnvironment();
      refreshHookProgram(host.paths, host.app.environment.MULLION_HOME);
    });
}

/** The server is a separate process, which outlives the app. An idle connection to it closes when it exits. */
async function keepServerRunning({ app: { store, environment }, paths }: Host): Promise<void> {
  const log = join(paths.logs, 'server.log');
  let isRunning = false;
  let failure: string | undefined;
  for (; ; await sleep(POLL_MS)) {
    const server = await dial(paths.socket('http')).catch(() => null);
    if (server) {
      setProblem(store, 'server', null);
      await new Promise((closed) => server.on('error', closed).on('close', closed).resume());
    } else if (failure) {
      setProblem(store, 'server', `The HTTP API for agents is not running: ${failure}. See ${log}.`);
      failure = undefined;
      await sleep(RETRY_MS);
    } else if (!isRunning && store.state.phase !== 'quitting') {
      isRunning = true;
      startDetached('server', [], log, environment)
        .once('error', (error) => (failure = messageOf(error)))
        .once('close', (code) => {
          isRunning = false;
          if (code) failure ??= `it ended with code ${code}`;
        });
    }
  }
}
