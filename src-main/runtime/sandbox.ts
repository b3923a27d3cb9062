import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MullionError } from '../shared/errors';
import { quotePosix } from '../shared/shell-words';
import { installProfileCommand, restrictsUserNamespaces } from './apparmor';
import { isRoot, outputOrEmpty } from './programs';

const SETUID = 0o4000;
const UNSHARE = ['--user', '--map-root-user', 'true'];

/** Chromium refuses to sandbox root. Everyone else runs sandboxed, or is told why they cannot. */
export function sandboxFlags(executable: string): string[] {
  if (process.platform !== 'linux') return [];
  if (isRoot()) return ['--no-sandbox'];
  const helper = join(dirname(executable), 'chrome-sandbox');
  if (isSetuidRoot(helper) || allowsUserNamespaces()) return [];
  const isAppArmor = restrictsUserNamespaces();
  if (isAppArmor && profileAllowsUserNamespaces(executable)) return [];
  const remedy = isAppArmor
    ? `allow them for Mullion, once for this and later versions:\n  ${installProfileCommand(executable)}`
    : 'let the sandbox helper run as root:\n' +
      `  sudo chown root: ${quotePosix(helper)} && sudo chmod 4755 ${quotePosix(helper)}`;
  throw new MullionError(
    'no-sandbox',
    "Chromium's sandbox cannot start: this system gives ordinary users no user namespaces.\n" +
      `Install the .deb, or ${remedy}`,
  );
}

/**
 * Another program's sandbox may have left its own entries on %LOCALAPPDATA%. Chromium's children then crash at start,
 * unless ALL RESTRICTED APPLICATION PACKAGES may read the runtime (electron/electron#51761).
 */
export function letSandboxRead(folder: string): void {
  // A file system without permissions refuses, and needs none.
  if (process.platform === 'win32') outputOrEmpty('icacls', [folder, '/grant', '*S-1-15-2-2:(OI)(CI)(RX)']);
}

function isSetuidRoot(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.uid === 0 && (stats.mode & SETUID) !== 0;
}

/** Sysctls, AppArmor and seccomp can each forbid them, so the only sure way to know is to try. */
function allowsUserNamespaces(): boolean {
  const { error, status } = spawnSync('unshare', UNSHARE, { stdio: 'ignore' });
  return error !== undefined || status === 0;
}

/** A profile covers its program and what that starts, so the same trial is made from inside Electron. */
function profileAllowsUserNamespaces(executable: string): boolean {
  const trial = `require('child_process').execFileSync('unshare', ${JSON.stringify(UNSHARE)})`;
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  return spawnSync(executable, ['-e', trial], { env, stdio: 'ignore' }).status === 0;
}
