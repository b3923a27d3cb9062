// Small POSIX scripts on the host of an `ssh://` address.
import { appendFile, readdir } from 'node:fs/promises';
import { MullionError, systemCode } from '../shared/errors';
import { isRemote } from '../shared/is-remote';
import { execute, type ExecuteOptions } from './execute';
import { onSameHost, pathOnHost } from './files';

/** Runs a script with `args` as `$1` and so on, and returns its stdout. */
export async function shellAt(
  place: string,
  script: string,
  args: string[] = [],
  options?: ExecuteOptions,
): Promise<string> {
  const command = ['sh', '-c', script, 'sh', ...args];
  const { code, stdout, stderr } = await execute(onSameHost(place, '/'), command, options);
  if (code !== 0) throw new MullionError('remote-failed', `${place}: ${stderr.trim() || `exit ${code}`}`);
  return stdout.toString();
}

export async function appendAt(file: string, text: string): Promise<void> {
  await (isRemote(file)
    ? shellAt(file, 'cat >>"$1"', [pathOnHost(file)], { input: text })
    : appendFile(file, text));
}

export interface FolderEntry {
  name: string;
  /** False for a link to a folder. */
  isFolder: boolean;
}

const LIST = String.raw`[ -d "$1" ] || exit 0
cd "$1" || exit
for name in * .[!.]* ..?*; do
  if [ -L "$name" ]; then printf 'f%s\0' "$name"
  elif [ -d "$name" ]; then printf 'd%s\0' "$name"
  elif [ -e "$name" ]; then printf 'f%s\0' "$name"
  fi
done`;

/** What a folder on either kind of machine holds. A missing folder holds nothing. */
export async function entriesAt(folder: string): Promise<FolderEntry[]> {
  if (isRemote(folder)) {
    const entries = (await shellAt(folder, LIST, [pathOnHost(folder)])).split('\0').filter(Boolean);
    return entries.map((entry) => ({ name: entry.slice(1), isFolder: entry.startsWith('d') }));
  }
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    if (systemCode(error) === 'ENOENT') return [];
    throw error;
  });
  return entries.map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }));
}
