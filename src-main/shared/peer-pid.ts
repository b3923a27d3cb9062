import type { Socket } from 'node:net';

const SOL_SOCKET = 1;
const SO_PEERCRED = 17;

type GetOption = (fd: number, level: number, name: number, value: Int32Array, size: Int32Array) => number;
let getsockopt: GetOption | undefined;

/** The process at the other end of a Unix socket, as the kernel reports it. Linux only. */
export async function peerPid(socket: Socket): Promise<number | undefined> {
  if (process.platform !== 'linux') return undefined;
  getsockopt ??= (await import('koffi')).default
    .load(null)
    .func('int getsockopt(int, int, int, void*, void*)');
  // Node has no public way to a socket's descriptor.
  const fd = (socket as Socket & { _handle?: { fd: number } })._handle?.fd ?? -1;
  const ucred = new Int32Array(3);
  getsockopt?.(fd, SOL_SOCKET, SO_PEERCRED, ucred, Int32Array.of(ucred.byteLength));
  return ucred[0] || undefined;
}
