import type { Repository } from '../git/repository';
import { gitFailure } from '../git/run';

/** A path that differs from HEAD. */
export interface DirtyPath {
  path: string;
  /** As the file system spells it, which need not be UTF-8. */
  bytes: Buffer;
  isNew: boolean;
  /** Its mode and hash, where the index has it as it is on disk. Mode 0 is a deletion. */
  staged: string | null;
}

export interface WorkStatus {
  /** Null before the first commit. */
  head: string | null;
  /** Null while HEAD is detached. */
  branch: string | null;
  dirty: DirtyPath[];
  hasConflicts: boolean;
  /** Folders have no slash at their end. */
  ignored: Set<string>;
}

const FLAGS = ['--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'];
const SHOWN = ['--untracked-files=all', '--ignored=matching', '--ignore-submodules=dirty'];
/** How many fields come before the path, for each kind of entry. */
const FIELDS: Partial<Record<string, number>> = { '1': 8, u: 10, '?': 1, '!': 1, '#': 2 };

export async function readStatus(repository: Repository): Promise<WorkStatus> {
  const args = ['status', ...FLAGS, ...SHOWN];
  const result = await repository.run(args);
  if (result.code !== 0) throw gitFailure(repository.folder, args, result);
  const status: WorkStatus = { head: null, branch: null, dirty: [], hasConflicts: false, ignored: new Set() };
  for (const entry of result.stdout.toString('latin1').split('\0').slice(0, -1)) {
    const fields = entry.split(' ');
    const [kind = '', code = '', , , mode, , , hash = ''] = fields;
    const bytes = Buffer.from(fields.slice(FIELDS[kind]).join(' '), 'latin1');
    const path = bytes.toString();
    if (kind === '!') status.ignored.add(path.replace(/\/$/, ''));
    else if (kind !== '#') {
      const onDisk = kind === '1' ? code[1] : '';
      const staged = onDisk === '.' ? `${mode} ${hash}` : onDisk === 'D' ? `0 ${hash}` : null;
      status.dirty.push({ path, bytes, isNew: kind === '?' || code.includes('A'), staged });
      status.hasConflicts ||= kind === 'u';
    } else if (code === 'branch.oid' && path !== '(initial)') status.head = path;
    else if (code === 'branch.head' && path !== '(detached)') status.branch = path;
  }
  return status;
}
