import { once } from 'node:events';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import type { App } from './app';
import { CHECKOUT } from './instance';

/** Runs code in main, which must have been started with `--inspect=0`. `require` is in scope. */
export async function evaluateInMain(app: App, code: string): Promise<void> {
  const endpoint = [...app.output().matchAll(/Debugger listening on (ws:\S+)/g)].at(-1)![1];
  const socket = new WebSocket(endpoint);
  await once(socket, 'open');
  const require = `process.getBuiltinModule('module').createRequire(${JSON.stringify(join(CHECKOUT, 'package.json'))})`;
  const expression = `((require) => { ${code} })(${require})`;
  socket.send(JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression } }));
  const { result } = JSON.parse(String((await once(socket, 'message'))[0]));
  socket.close();
  if (result.exceptionDetails) throw new Error(result.result.description);
}
