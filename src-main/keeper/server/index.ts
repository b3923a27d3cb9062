import { createServer } from 'node:net';
import { dirname } from 'node:path';
import { leaveAppScope } from '../../shared/scopes';
import { listenPrivately } from '../../shared/sockets';
import { Panes } from '../panes/panes';
import { SavedText } from '../panes/saved-text';
import { ClientConnection } from './client-connection';
import { lockDataFolder } from './data-lock';

/** How long a new keeper waits for the app that started it. */
const FIRST_CLIENT_MS = 20_000;
/** Time for closed panes' last replies, and for an app that is restarting to come back. */
const LINGER_MS = 200;

/** Serves panes on `address` until none is running and no app is connected. Text is saved in `folder`. */
export async function runKeeper(address: string, folder: string): Promise<void> {
  await lockDataFolder(dirname(folder), address);
  void leaveAppScope('keeper');
  const clients = new Set<ClientConnection>();
  const pendingProblems = new Set<string>();

  const problem = (message: string): void => {
    console.error(new Date().toISOString(), message);
    if (clients.size === 0) pendingProblems.add(message);
    for (const client of clients) client.post({ type: 'problem', message });
  };

  const panes = new Panes(new SavedText(folder, problem), {
    changed(report) {
      for (const client of clients) client.post({ type: 'changed', report });
    },
    copied(copy) {
      for (const client of clients) client.post({ type: 'copied', copy });
    },
    created(pane) {
      for (const client of clients) client.paneCreated(pane);
    },
    ended: () => exitWhenIdle(LINGER_MS),
  });

  const server = createServer((socket) => {
    const client = new ClientConnection(socket, panes);
    // Any Windows user may open a named pipe to read, so only a client that has written is sent anything.
    socket.prependOnceListener('data', () => {
      clients.add(client);
      for (const message of pendingProblems) client.post({ type: 'problem', message });
      pendingProblems.clear();
    });
    socket.once('close', () => {
      if (clients.delete(client)) exitWhenIdle(LINGER_MS);
    });
  });

  let idleTimer: NodeJS.Timeout | undefined;
  function exitWhenIdle(delayMs: number): void {
    clearTimeout(idleTimer);
    idleTimer = setTimeout(() => {
      if (clients.size === 0 && !panes.hasProcesses) exit();
    }, delayMs);
  }

  function exit(): void {
    // Save before closing the socket, so that the next keeper finds everything.
    panes.saveAll();
    server.close();
    process.exit(0);
  }

  await listenPrivately(server, address);
  panes.restoreEnded();
  exitWhenIdle(FIRST_CLIENT_MS);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, exit);
  // Dying would end every pane, which is worse than whatever went wrong in one of them.
  process.on('uncaughtException', (error) => {
    console.error(error);
    problem(`The keeper hit an error and carried on: ${error.message}`);
  });
  process.stderr.on('error', () => undefined);
}
