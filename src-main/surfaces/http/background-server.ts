import { setTimeout as sleep } from 'node:timers/promises';
import { callApp } from '../../commands/app-client';
import type { serverBuildCommand } from '../../commands/app/lifecycle';
import { sharedStore } from '../../coordination/store';
import { refreshPaneWindows } from '../../coordination/identity/windows';
import { systemCode } from '../../shared/errors';
import type { Paths } from '../../shared/paths';
import { answers, dial, hasListener } from '../../shared/sockets';
import { startServer } from './server';

/** Even the first is longer than an empty keeper lingers after a client, or this polling would keep it alive. */
const POLL_MS = { first: 400, longest: 5000 };
const REFRESH_MS = 60_000;
const ASK_MS = 30_000;

/**
 * Serves the private socket for as long as the app or any pane is running, unless it is served already.
 * It exits for an app of another build, which then starts its own server.
 */
export async function serveWhileNeeded(paths: Paths, build: string): Promise<void> {
  const server = await startServer(paths).catch((error: unknown) => {
    if (systemCode(error) !== 'address-in-use') throw error;
  });
  if (!server) return;
  const store = await sharedStore(paths);
  const refresher = setInterval(() => store.writeUnlessBusy(() => refreshPaneWindows(store)), REFRESH_MS);
  try {
    await untilUnwanted(paths, build);
  } finally {
    clearInterval(refresher);
    server.close();
  }
}

async function untilUnwanted(paths: Paths, build: string): Promise<void> {
  for (let pause = POLL_MS.first; ; pause = Math.min(pause * 1.5, POLL_MS.longest)) {
    await sleep(pause);
    const app = await dial(paths.socket('app')).catch(() => null);
    if (app) {
      const appEnded = new Promise((closed) => app.on('error', closed).on('close', closed).resume());
      if (await isSuperseded(paths, build)) return void app.destroy();
      await appEnded;
      pause = POLL_MS.first;
    } else if (!(await isListening(paths.socket('keeper')))) return;
  }
}

async function isSuperseded(paths: Paths, build: string): Promise<boolean> {
  const context = { paths, caller: { cwd: paths.data, env: {} }, signal: AbortSignal.timeout(ASK_MS) };
  return (
    (await callApp<typeof serverBuildCommand>('app.server-build', {}, context).catch(() => build)) !== build
  );
}

async function isListening(address: string): Promise<boolean> {
  try {
    // Its socket may be missing for a moment.
    return (await answers(address)) || hasListener(address);
  } catch (error) {
    // A full backlog means that it is there, but slow.
    return systemCode(error) === 'EAGAIN';
  }
}
