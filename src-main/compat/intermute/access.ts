import type { IncomingMessage } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { MullionError } from '../../shared/errors';
import { bearerOf, sameSecret, type Keys } from './keys';

/** What a request has proved about itself. */
export interface Access {
  /** It comes from this machine, and may leave out the headers and tokens that intermute's clients never send. */
  local: boolean;
  /** The one project that its bearer key opens. Without a key it may name any. */
  onlyProject?: string;
  /** Any user of the machine can reach a loopback port, so that alone is not enough to type into a pane. */
  mayType: boolean;
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** Clients of a Unix socket put these, among others, in their URLs. */
const LOCAL_NAMES = ['localhost', 'unix'];

function isLoopback(address: string): boolean {
  const version = isIP(address);
  return version !== 0 && LOOPBACK.check(address, version === 6 ? 'ipv6' : 'ipv4');
}

/** A web page can aim requests at loopback, directly or through a name of its own that resolves there. */
export function refuseBrowsers({ headers, socket }: IncomingMessage, ownNames: readonly string[]): void {
  if (headers.origin !== undefined || (headers['sec-fetch-site'] ?? 'none') !== 'none') {
    throw new MullionError('forbidden', 'Requests from web pages are refused.');
  }
  const host = (headers.host ?? '')
    .replace(/:\d*$/, '')
    .replace(/^\[(.*)\]$/, '$1')
    .toLowerCase();
  const reachedAt = socket.localAddress?.replace(/^::ffff:/, '');
  const known = [...LOCAL_NAMES, ...ownNames, reachedAt].some((name) => name?.toLowerCase() === host);
  if (!known && !isLoopback(host)) {
    throw new MullionError(
      'forbidden',
      `This server does not answer for the host "${host}". See --allow-host.`,
    );
  }
}

export function authenticate({ headers, socket }: IncomingMessage, keys: Keys, overTcp: boolean): Access {
  const forwardedFor = String(headers['x-forwarded-for'] ?? '')
    .split(',')[0]
    ?.trim();
  const fromHere = !overTcp || isLoopback(socket.remoteAddress ?? '');
  const local = fromHere && (!forwardedFor || isLoopback(forwardedFor));

  const bearer = bearerOf(headers.authorization);
  const entry = keys.entries.find(({ key }) => sameSecret(key, bearer));
  if (entry) return { local, onlyProject: entry.project, mayType: true };
  if (!local || (overTcp && keys.loopbackNeedsKey)) throw new MullionError('unauthorized', 'unauthorized');
  return { local, mayType: !overTcp };
}
