import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import type { Keys } from '../../src-main/compat/intermute/keys';
import { startServer } from '../../src-main/surfaces/http/server';
import { clientOf, type Headers } from './http-client';
import type { World } from './support';

/** A server in this process, on its socket and on a free loopback port. */
export async function serve(world: World, keys?: Keys) {
  const server = await startServer(world.paths, { keys, tcp: { host: '127.0.0.1', port: 0 } });
  onTestFinished(server.close);
  const http = clientOf({ host: '127.0.0.1', port: new URL(server.url!).port });
  return {
    http,
    socket: clientOf({ socketPath: server.socket! }),
    register: async (id: string, more: object = {}) =>
      (await http('POST /api/agents', { id, name: id, project: 'shop', ...more })).body,
    /** Resolves to the list that frames are added to. */
    async subscribe(path: string, headers?: Headers) {
      const client = new WebSocket(server.url!.replace('http', 'ws') + path, { headers });
      const frames: any[] = [];
      client.on('message', (frame) => frames.push(JSON.parse(String(frame))));
      await once(client, 'open');
      client.send(JSON.stringify({ type: 'subscribe', event_types: [] }));
      return frames;
    },
  };
}
