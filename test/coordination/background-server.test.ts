import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { listenPrivately } from '../../src-main/shared/sockets';
import { clientOf } from './http-client';
import { World, until } from './support';

const SERVER = 'dist/server.cjs';

test('the server outlasts a restart of its app, and makes way after an upgrade', async () => {
  const world = new World();
  let build = createHash('sha256').update(readFileSync(SERVER)).digest('hex');
  let asked = 0;
  const connections: Socket[] = [];
  const app = createServer((socket) => {
    connections.push(socket.on('error', () => {}));
    socket.once('data', () => {
      asked++;
      socket.end(`${JSON.stringify({ v: 1, result: build })}\n`);
    });
  });
  const restartApp = () => connections.splice(0).forEach((socket) => socket.end());
  await listenPrivately(app, world.paths.socket('app'));
  const server = spawn(process.execPath, [SERVER], { env: world.env, stdio: 'ignore' });
  onTestFinished(() => {
    server.kill();
    app.close();
  });
  const health = () => clientOf({ socketPath: world.paths.socket('http') })('GET /health');

  await until(() => expect(asked).toBe(1));
  restartApp();
  await until(() => expect(asked).toBe(2));
  expect((await health()).status).toBe(200);

  build = 'newer';
  restartApp();
  await until(() => expect(server.exitCode).toBe(0));
  expect(asked).toBe(3);
});
