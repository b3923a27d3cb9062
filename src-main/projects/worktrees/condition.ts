import { existsSync, lstatSync } from 'node:fs';
import { gitFolderOf, worktreeRecordOf } from '../../git/project-identity';

/** `record` is the folder in which the repository keeps the worktree's HEAD, index and submodules. */
export type Condition =
  | { kind: 'whole'; record: string }
  /** `broken`: its files are there but git cannot read it, as after a removal that stopped half way. */
  | { kind: 'broken' | 'missing'; record: string | undefined }
  /** A link, or another repository's checkout, has taken its place. */
  | { kind: 'foreign'; record?: undefined };

/** What git's own files say is at a worktree's path. */
export function conditionOf(root: string, path: string): Condition {
  const entry = lstatSync(path, { throwIfNoEntry: false });
  if (entry && !entry.isDirectory()) return { kind: 'foreign' };
  const record = worktreeRecordOf(root, path);
  if (!entry) return { kind: 'missing', record };
  const own = gitFolderOf(path);
  if (own === undefined || !existsSync(own)) return { kind: 'broken', record };
  return own === record ? { kind: 'whole', record } : { kind: 'foreign' };
}
