import type { PortName, ToMain, ToRenderer } from '../../src-main/desktop/bridge';

type Message<Type> = ToRenderer & { type: Type };

const listeners = new Map<string, ((message: never) => void)[]>();
let control: MessagePort | undefined;
let held: ToRenderer[] | undefined;

function onPort(name: PortName, receive: (port: MessagePort) => void): void {
  window.addEventListener('message', ({ source, data, ports: [port] }) => {
    if (source === window && data === name && port) receive(port);
  });
}

onPort('control', (port) => {
  control = port;
  port.onmessage = ({ data }: MessageEvent<ToRenderer>) => deliver(data);
});

function deliver(message: ToRenderer): void {
  if (held) held.push(message);
  else for (const listener of listeners.get(message.type) ?? []) listener(message as never);
}

/** Delays main's messages, in order. Terminal output goes on. */
export function holdMessages(ms: number): void {
  const messages: ToRenderer[] = (held = []);
  setTimeout(() => {
    held = undefined;
    messages.forEach(deliver);
  }, ms);
}

export function onTerminalsPort(receive: (port: MessagePort) => void): void {
  onPort('terminals', receive);
}

export function onMessage<Type extends ToRenderer['type']>(
  type: Type,
  listener: (message: Message<Type>) => void,
): void {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

export function sendToMain(message: ToMain): void {
  control?.postMessage(message);
}
