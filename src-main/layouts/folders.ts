// Parses and formats the folders in a layout file, so that it is portable to another checkout, home or system.
import { homedir } from 'node:os';
import { isAbsolute, relative, sep } from 'node:path';
import { identifyProject } from '../git/project-identity';
import { isRemote } from '../shared/is-remote';
import { isFolder, resolveUserPath } from '../shared/user-paths';

/** A folder on another machine, which must not be accessed before the layout is trusted. */
export function isOnAnotherMachine(folder: string): boolean {
  return isRemote(folder) || folder.startsWith('\\\\');
}

/** `written` may start with `~`, be relative to `base`, and use either kind of slash. */
export function resolveFolder(written: string, base: string): string {
  if (isRemote(written)) return written;
  const literal = resolveUserPath(written, base);
  // Off Windows a backslash can be part of a name, but nearly always it is a separator.
  return sep === '\\' || isFolder(literal) ? literal : resolveUserPath(written.replaceAll('\\', '/'), base);
}

function within(top: string, folder: string): string | null {
  const path = relative(top, folder);
  return path.split(sep)[0] === '..' || isAbsolute(path) ? null : path.replaceAll(sep, '/');
}

/** Formats folders for a file in `base`: relative to it within its checkout, and from `~` within the home. */
export function folderFormatterFor(base: string | null): (folder: string) => string {
  const checkout = base === null ? null : identifyProject(base).checkout;
  return (folder) => {
    if (isOnAnotherMachine(folder)) return folder;
    if (base !== null && checkout !== null && within(checkout, folder) !== null) {
      const path = relative(base, folder).replaceAll(sep, '/') || '.';
      return path.startsWith('~') ? `./${path}` : path;
    }
    const atHome = within(homedir(), folder);
    return atHome === null ? folder : `~/${atHome}`.replace(/\/$/, '');
  };
}
