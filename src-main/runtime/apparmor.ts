// From 24.04 on, Ubuntu gives user namespaces only to programs that an AppArmor profile names.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { quotePosix } from '../shared/shell-words';

const RESTRICTION = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';

export function restrictsUserNamespaces(): boolean {
  return existsSync(RESTRICTION) && readFileSync(RESTRICTION, 'utf8').trim() === '1';
}

/** The shell command that installs a profile for this executable, and for later versions beside it. */
export function installProfileCommand(executable: string): string {
  const pattern = everyVersionOf(realpathSync(executable));
  // Each user and each kind of install has a profile of its own.
  const name = `mullion-${createHash('sha256').update(pattern).digest('hex').slice(0, 8)}`;
  const profile = `abi <abi/4.0>, profile ${name} "${pattern}" flags=(unconfined) { userns, }`;
  const file = `/etc/apparmor.d/${name}`;
  return `printf '%s\\n' ${quotePosix(profile)} | sudo tee ${file} && sudo apparmor_parser --replace ${file}`;
}

/** The cache, the tarball and the AppImage each put the version in the name of the executable's folder. */
function everyVersionOf(executable: string): string {
  const literal = (path: string): string => path.replace(/["\\*?[\]{}^@]/g, '\\$&');
  const folder = dirname(executable);
  const anyVersion = literal(basename(folder)).replace(/^(electron|mullion|app)-.+/, '$1-*');
  return `${literal(dirname(folder))}/${anyVersion}/${literal(basename(executable))}`;
}
