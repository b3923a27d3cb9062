import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { getRequestListener } from '@hono/node-server';
import { callApp } from '../../commands/app-client';
import { localPaneOf } from '../../commands/local-caller';
import type { paneSendCommand } from '../../commands/windows/pane';
import { sweep } from '../../coordination/reservations/end';
import { sharedStore, type CoordinationStore } from '../../coordination/store';
import { MullionError, messageOf, systemCode } from '../../shared/errors';
import type { Paths } from '../../shared/paths';
import { listenPrivately } from '../../shared/sockets';
import { createApi, type ApiOptions } from '../../compat/intermute/api';
import { NO_KEYS, type Keys } from '../../compat/intermute/keys';
import { Subscribers } from '../../compat/intermute/websocket';

export interface TcpOptions {
  /** 0 takes any free one. */
  port: number;
  host: string;
  allowHosts?: readonly string[];
  mcp?: ApiOptions['mcp'];
}

export interface RunningServer {
  /** Null when another server already has the socket, and this one only adds a port. */
  socket: string | null;
  url: string | null;
  close: () => void;
}

const SWEEP_MS = 15_000;
const TYPING_TIMEOUT_MS = 3000;

export async function startServer(
  paths: Paths,
  { keys = NO_KEYS, tcp }: { keys?: Keys; tcp?: TcpOptions } = {},
): Promise<RunningServer> {
  const store = await sharedStore(paths);
  const subscribers = new Subscribers(store);
  const ownNames = [hostname(), ...(tcp ? [tcp.host, ...(tcp.allowHosts ?? [])] : [])];
  const type = (id: string, text: string): Promise<unknown> =>
    callApp<typeof paneSendCommand>(
      'pane.send',
      { id, text, enter: true },
      { paths, caller: { cwd: paths.data, env: {} }, signal: AbortSignal.timeout(TYPING_TIMEOUT_MS) },
    );

  const paneOf = async (pid: number): Promise<string | null> => (await localPaneOf(paths, { pid })).pane;

  const servers: Server[] = [];
  const serverFor = (overTcp: boolean): Server => {
    const api = createApi({
      store,
      keys,
      overTcp,
      ownNames,
      type,
      paneOf,
      mcp: overTcp ? tcp?.mcp : undefined,
    });
    const listener = getRequestListener(api.fetch, { overrideGlobalObjects: false });
    const server = createServer((request, response) => void listener(request, response));
    server.on('upgrade', (request, socket, head) => {
      socket.on('error', () => socket.destroy());
      subscribers.upgrade(api, request, socket, head).catch(() => socket.destroy());
    });
    servers.push(server);
    return server;
  };
  const sweeper = setInterval(() => sweepQuietly(store), SWEEP_MS);
  const close = (): void => {
    clearInterval(sweeper);
    subscribers.close();
    for (const server of servers) server.close().closeAllConnections();
  };

  try {
    const url = tcp ? await listenOnPort(serverFor(true), tcp) : null;
    const socket = await listenPrivately(serverFor(false), paths.socket('http')).then(
      () => paths.socket('http'),
      (error: unknown) => {
        if (systemCode(error) !== 'address-in-use') throw error;
        if (url) return null;
        throw new MullionError(
          'address-in-use',
          `The API is served on ${paths.socket('http')} already. To serve it on TCP too, give --port.`,
        );
      },
    );
    return { socket, url, close };
  } catch (error) {
    close();
    throw error;
  }
}

async function listenOnPort(server: Server, { port, host }: TcpOptions): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const code = systemCode(cause) === 'EADDRINUSE' ? 'address-in-use' : 'cannot-listen';
    throw new MullionError(code, `Cannot listen on ${host} port ${port}: ${messageOf(cause)}`, { cause });
  }
  const { address, port: given } = server.address() as AddressInfo;
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[address] ?? address;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${given}`;
}

/** An overdue reservation counts for nothing even unswept, so a sweep that fails can wait for the next. */
function sweepQuietly(store: CoordinationStore): void {
  try {
    store.writeUnlessBusy(() => sweep(store));
  } catch (error) {
    process.stderr.write(`mullion: The sweep failed: ${messageOf(error)}\n`);
  }
}
