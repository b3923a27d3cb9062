import { once } from 'node:events';
import type { Browser, ConnectOverCDPTransport } from '@playwright/test';
import { WebSocket } from 'ws';

/**
 * Attaches Playwright to the pages that are there now, and to no later one. Left to itself it has the renderer
 * paused at each new window, and Chromium drops real keys and clicks while it is paused.
 */
export async function attach(endpoint: string): Promise<Browser> {
  const socket = new WebSocket(endpoint, { perMessageDeflate: false });
  await once(socket, 'open');
  const ownCalls = new Map<number, (result: any) => void>();
  const call = (method: string, params = {}) =>
    new Promise<any>((resolve) => {
      const id = 2 ** 30 + ownCalls.size;
      ownCalls.set(id, resolve);
      socket.send(JSON.stringify({ id, method, params }));
    });

  async function attachToEach(): Promise<void> {
    for (const { type, title, targetId } of (await call('Target.getTargets')).targetInfos) {
      // A window that is still being made has no title of ours yet. The host page is each window's `opener`.
      if (type === 'page' && title.endsWith('Mullion'))
        await call('Target.attachToTarget', { targetId, flatten: true });
    }
  }

  const transport: ConnectOverCDPTransport = {
    send(message: any) {
      const { id, method, sessionId } = message;
      const acknowledge = () => transport.onmessage?.({ id, sessionId, result: {} });
      if (method === 'Target.setAutoAttach' && !sessionId)
        void attachToEach().then(() => setImmediate(acknowledge));
      // Skip focus emulation, so that pages report real focus.
      else if (method === 'Emulation.setFocusEmulationEnabled') setImmediate(acknowledge);
      else socket.send(JSON.stringify(message));
    },
    close: () => socket.terminate(),
  };
  socket.on('message', (data) => {
    const message = JSON.parse(String(data));
    if (ownCalls.has(message.id)) ownCalls.get(message.id)!(message.result);
    // Playwright misses events unless each message comes in a task of its own.
    else setImmediate(() => transport.onmessage?.(message));
  });
  socket.on('error', () => socket.terminate()).on('close', () => transport.onclose?.());
  return (await import('@playwright/test')).chromium.connectOverCDP(transport, { noDefaults: true });
}
