/** What a starting keeper and its client both know about another keeper that has the same data. */
import { readdirSync, statSync } from 'node:fs';
import { readProc, unlessGone } from '../shared/linux-processes';
import { hasListener } from '../shared/sockets';

export const KEEPER_UNREACHABLE = { code: 'keeper-unreachable', exitCode: 3 };

/** The pid of this user's other keeper that listens on `address`, even if the socket has been removed. */
export function listeningKeeper(address: string): number | undefined {
  if (!hasListener(address)) return undefined;
  const isKeeper = (pid: number): boolean => {
    const [, script, argument] = readProc(pid, 'cmdline')?.split('\0') ?? [];
    if (!script?.endsWith('keeper.cjs') || argument !== address) return false;
    return unlessGone(() => statSync(`/proc/${pid}`).uid) === process.getuid?.();
  };
  return readdirSync('/proc')
    .map(Number)
    .find((pid) => pid > 0 && pid !== process.pid && isKeeper(pid));
}
