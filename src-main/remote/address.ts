import { MullionError } from '../shared/errors';

/** A folder on another machine. */
export interface RemoteFolder {
  /** `[user@]host[:port]`, as written in the address. */
  authority: string;
  user: string | null;
  host: string;
  port: number | null;
  /** Absolute, or `~` and what follows it. */
  folder: string;
}

const MAX_LENGTH = 4096;
// ssh passes these names to a ProxyCommand's shell, and would take a leading dash for an option.
const AUTHORITY = /^(?:(\w[\w.@+-]*)@)?(?:(\w[\w.-]*)|\[([\da-f:.]+)\])(?::(\d+))?$/i;

/** The folder is taken literally, so spaces, quotes, `?` and `#` need no escapes. */
export function parseRemoteFolder(address: string): RemoteFolder {
  const refuse = (reason: string): never => {
    throw new MullionError('bad-address', `${reason} Write it as ssh://[user@]host[:port]/folder.`);
  };
  if (address.length > MAX_LENGTH) refuse(`An address may have at most ${MAX_LENGTH} characters.`);
  if (/\p{Cc}/u.test(address)) refuse('An address cannot contain control characters.');
  const [, authority = '', path = ''] = /^ssh:\/\/([^/]*)(.*)$/is.exec(address) ?? [];
  if (/:.*@/.test(authority)) refuse('An address cannot contain a password.');
  const [, user = null, name, ipv6, digits] = AUTHORITY.exec(authority) ?? [];
  const host = name ?? ipv6 ?? refuse(`"${address}" does not name a host.`);
  const port = digits === undefined ? null : Number(digits);
  if (port !== null && (port < 1 || port > 65_535)) refuse(`${digits} is not a port.`);
  return { authority, user, host, port, folder: path.replace(/^\/(?=~(\/|$))/, '') || '~' };
}

export function addressOf({ authority }: RemoteFolder, absoluteFolder: string): string {
  return `ssh://${authority}${absoluteFolder}`;
}
