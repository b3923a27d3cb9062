import { stripVTControlCharacters } from 'node:util';
import { MullionError } from '../shared/errors';
import type { RemoteFolder } from './address';
import type { ScriptOutput } from './scripts';

/** The exit code of ssh's own failures. Any other is the remote command's. */
export const SSH_FAILED = 255;

/** Error codes that the user can resolve by answering ssh's prompts. */
export const INTERACTIVE_ERROR_CODES = ['unknown-host-key', 'login-refused'];

/** Turns ssh's stderr into an error that says what to do. */
export function sshFailure({ authority }: RemoteFolder, code: number, stderr: string): MullionError {
  const lines = stripVTControlCharacters(stderr).split(/\p{Cc}+/u);
  const lastLine = (lines.findLast((line) => line.trim()) ?? `ssh ended with code ${code}`).slice(0, 300);
  const reason = lastLine.replace(/^ssh: |\.?\s*$/g, '');
  const inPane = `in a pane: mullion tab new --cwd ssh://${authority}`;

  if (code !== SSH_FAILED) {
    return new MullionError('unsupported-host', `${authority} cannot run a POSIX sh: ${reason}.`);
  }
  if (/HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY/.test(stderr)) {
    return new MullionError(
      'changed-host-key',
      `The host key of ${authority} has changed, so someone may be posing as it. Run ssh to it to see the details.`,
    );
  }
  if (/Host key verification failed/.test(stderr)) {
    return new MullionError(
      'unknown-host-key',
      `The host key of ${authority} is not known yet. Check and accept it with ssh, or ${inPane}`,
    );
  }
  if (/Permission denied \(|Too many authentication failures/.test(stderr)) {
    return new MullionError(
      'login-refused',
      `${authority} refused the login (${reason}). Add your key with ssh-add, or log in ${inPane}`,
    );
  }
  return new MullionError(
    'host-unreachable',
    `Cannot reach ${authority}: ${reason}. Check its name, the network and your ssh config.`,
  );
}

/** Throws the failure that one of our scripts reported, if any. */
export function checkScriptOutput(
  { authority, folder }: RemoteFolder,
  { failure, base }: ScriptOutput,
): void {
  if (failure === 'folder') {
    throw new MullionError(
      'no-such-folder',
      `${folder} is not a folder that you can enter on ${authority}. Create it, or name another.`,
    );
  }
  if (failure) {
    throw new MullionError(
      'unsafe-folder',
      `${base} on ${authority} must be a folder of yours that can be written to. Remove it, or free some space.`,
    );
  }
}
