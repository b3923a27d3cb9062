// Checks on paths that come from terminal output.
import { hostname } from 'node:os';
import { fileURLToPath } from 'node:url';

/** Even looking at one would hand the operator's Windows credentials to its host. `\??\UNC\` is another spelling. */
export function isNetworkPath(path: string): boolean {
  return /^[\\/]([\\/]|\?\?[\\/])/.test(path);
}

/** The path in a `file:` address, unless it is on another host. */
export function localPathOf(address: string): string | undefined {
  try {
    const url = new URL(address);
    const isHere = ['', 'localhost', hostname().toLowerCase()].includes(url.hostname.toLowerCase());
    return isHere && url.protocol === 'file:' ? fileURLToPath(`file://${url.pathname}`) : undefined;
  } catch {
    return undefined;
  }
}
