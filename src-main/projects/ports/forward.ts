// Brings a port of another host to this machine, since a dev server there usually listens only on its loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo, type Server } from 'node:net';
import { pipeline } from 'node:stream';
import { parseRemoteFolder } from '../../remote/address';
import { connect } from '../../remote/execute';
import type { Environment } from '../../shared/environment';

const forwards = new Map<string, Promise<Server>>();

/** The port on this machine's loopback that leads to `port` on the host, until the app quits. */
export async function forwardPort(place: string, port: number, environment: Environment): Promise<number> {
  const target = parseRemoteFolder(place);
  const ssh = await connect(target, environment);
  const key = `${target.authority} ${port}`;
  const server = forwards.get(key) ?? listen(ssh.streamCommand(port), port, environment);
  forwards.set(key, server);
  return ((await server).address() as AddressInfo).port;
}

async function listen([file = '', ...args]: string[], port: number, env: Environment): Promise<Server> {
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const child = spawn(file, args, { env, stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true });
    // The browser reports a connection that fails.
    child.on('error', () => socket.destroy());
    socket.on('close', () => child.kill());
    pipeline(socket, child.stdin, () => undefined);
    pipeline(child.stdout, socket, () => socket.destroy());
  }).unref();
  const bind = (local: number): Promise<unknown> => once(server.listen(local, '127.0.0.1'), 'listening');
  // The same number if it is free here, since a page may name its own port.
  await bind(port).catch(() => bind(0));
  return server;
}
