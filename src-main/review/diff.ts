// The files that differ between two commits, and their patches. Only plumbing is used, which ignores diff settings.
import type { Repository } from '../git/repository';
import { entriesOf } from '../git/run';
import type { DirtyPath } from './work-status';

export interface ChangedFile {
  path: string;
  status: 'added' | 'deleted' | 'modified' | 'renamed';
  added: number;
  removed: number;
  /** Where a renamed file was. */
  oldPath?: string;
  /** Why it has no lines to show. */
  omitted?: 'binary' | 'too-large' | 'repository' | 'submodule';
  /** The old and the new mode, if they differ. */
  modes?: [string, string];
  /** Its old and new blobs, as `OLD..NEW`. They name its patch. */
  blobs: string;
}

const STATUSES: Partial<Record<string, ChangedFile['status']>> = { A: 'added', D: 'deleted', R: 'renamed' };
const SUBMODULE_MODE = '160000';
const MAX_PATCH_LENGTH = 4 * 1024 * 1024;
const WHOLE_FILE = 1_000_000;

export async function changedFiles(repository: Repository, from: string, to: string): Promise<ChangedFile[]> {
  const args = ['diff-tree', '-r', '-z', '--raw', '--numstat', '--find-renames', from, to];
  const entries = entriesOf(await repository.output(args)).reverse();
  const next = (): string => entries.pop() ?? '';
  const files: ChangedFile[] = [];
  while (entries.at(-1)?.startsWith(':')) {
    const [oldMode = '', mode = '', oldBlob, blob, letter = ''] = next().slice(1).split(' ');
    const status = STATUSES[letter.charAt(0)] ?? 'modified';
    const oldPath = status === 'renamed' ? next() : undefined;
    const file: ChangedFile = {
      path: next(),
      status,
      added: 0,
      removed: 0,
      oldPath,
      blobs: `${oldBlob}..${blob}`,
    };
    if ([oldMode, mode].includes(SUBMODULE_MODE)) file.omitted = 'submodule';
    if (oldMode !== mode && status !== 'added' && status !== 'deleted') file.modes = [oldMode, mode];
    files.push(file);
  }
  // The counts follow in the same order.
  for (const file of files) {
    const [added, removed] = next().split('\t');
    if (file.oldPath !== undefined) entries.length -= 2;
    if (added === '-') file.omitted = 'binary';
    else Object.assign(file, { added: Number(added), removed: Number(removed) });
  }
  return files;
}

/** Adds the files that a snapshot left out. */
export function withUnread(files: ChangedFile[], unread: DirtyPath[]): ChangedFile[] {
  const all = new Map(files.map((file) => [file.path, file]));
  for (const { path: listed, isNew } of unread) {
    const path = listed.replace(/\/$/, '');
    const status = isNew ? 'added' : (all.get(path)?.status ?? 'modified');
    const omitted = path === listed ? 'too-large' : 'repository';
    all.set(path, { path, status, added: 0, removed: 0, omitted, blobs: '' });
  }
  return [...all.values()];
}

export const pathsOf = ({ path, oldPath }: ChangedFile): string[] => (oldPath ? [oldPath, path] : [path]);

/** Each file's hunks, by its `blobs`. Null for a patch that is too large to show. */
export async function patchesOf(
  repository: Repository,
  [from, to]: [string, string],
  files: ChangedFile[],
  wholeFiles: boolean,
): Promise<Record<string, string | null>> {
  const flags = ['--patch', '--full-index', `--unified=${wholeFiles ? WHOLE_FILE : 3}`];
  const before = ['--literal-pathspecs', '-c', 'diff.suppressBlankEmpty=false'];
  const args = ['diff-tree', '-r', '--find-renames', ...flags, from, to, '--', ...files.flatMap(pathsOf)];
  // Not a multiline pattern, for which a carriage return in a file would start a line.
  const sections = (await repository.output(args, { before })).split('\ndiff --git ');
  const found = new Map(sections.map((section) => [/\nindex (\w+\.\.\w+)/.exec(section)?.[1], section]));
  const patches: Record<string, string | null> = {};
  for (const { blobs } of files) {
    // Git lists a file that became a link as two, and a name that is not UTF-8 cannot be asked for.
    const section = found.get(blobs) ?? (await patchOfBlobs(repository, blobs, flags));
    const start = section.indexOf('\n@@ ');
    const hunks = start < 0 ? '' : section.slice(start + 1).replace(/\n$/, '');
    patches[blobs] = hunks.length > MAX_PATCH_LENGTH ? null : hunks;
  }
  return patches;
}

async function patchOfBlobs(repository: Repository, blobs: string, flags: string[]): Promise<string> {
  const empty = await repository.line(['hash-object', '-w', '--stdin']);
  const sides = blobs.split('..').map((blob) => (/^0+$/.test(blob) ? empty : blob));
  return repository.output(['diff', '--no-color', '--no-ext-diff', '--no-textconv', ...flags, ...sides]);
}
