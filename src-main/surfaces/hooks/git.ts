import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { hasIdentity } from '../../coordination/identity/caller';
import { COMMIT_REFUSED, gateCommit, afterCommit } from '../../coordination/gates';
import { entriesOf, git } from '../../git/run';
import { describeConflict } from '../../coordination/reservations/conflicts';
import { messageOf } from '../../shared/errors';
import { withoutControls } from '../cli/print';
import { withStore, type HookResult, type HookRun } from './run';

const NAMES = ['--name-only', '-z', '--no-renames'];
const MAX_LISTED = 20;

export async function preCommit({ caller, strict }: HookRun): Promise<HookResult> {
  try {
    const files = await stagedFiles(caller.cwd);
    const conflicts = await withStore((store) => gateCommit(store, caller, files));
    if (conflicts.length === 0) return { code: 0 };
    const lines = [
      'mullion: This commit has files that another agent holds.',
      ...conflicts.slice(0, MAX_LISTED).map((conflict) => `  ${describeConflict(conflict)}`),
      ...(conflicts.length > MAX_LISTED ? [`  And ${conflicts.length - MAX_LISTED} more.`] : []),
      'Leave them out with git restore --staged, or ask for them with mullion coordination negotiate.',
    ];
    return { code: COMMIT_REFUSED, stderr: withoutControls(lines.join('\n')) };
  } catch (error) {
    const outcome = strict
      ? 'The hooks are strict, so the commit is refused.'
      : 'The commit goes ahead unchecked.';
    return {
      code: strict ? COMMIT_REFUSED : 0,
      stderr: `mullion: Cannot check reservations: ${messageOf(error)} ${outcome}`,
    };
  }
}

export async function postCommit({ caller }: HookRun): Promise<HookResult> {
  const { cwd } = caller;
  try {
    // A person has no reservations, and a rebase only repeats old work.
    if (!hasIdentity(caller.env) || (await gitHas(cwd, 'rebase-merge'))) return { code: 0 };
    const [heading, files, unfinished] = await Promise.all([
      git(cwd, ['log', '-1', '--no-show-signature', '--format=%H%x00%s']),
      git(cwd, ['diff-tree', '-r', '--root', '--no-commit-id', ...NAMES, 'HEAD']),
      git(cwd, ['diff', ...NAMES, 'HEAD', '--']),
    ]);
    const [hash = '', subject = ''] = entriesOf(heading.trim());
    const commit = { hash, subject, files: entriesOf(files), unfinished: entriesOf(unfinished) };
    await withStore((store) => afterCommit(store, caller, commit));
    return { code: 0 };
  } catch (error) {
    return { code: 0, stderr: `mullion: The committed files are still held: ${messageOf(error)}` };
  }
}

/** In a merge, what came unchanged from the other branch is not the committer's work. */
async function stagedFiles(cwd: string): Promise<string[]> {
  const staged = entriesOf(await git(cwd, ['diff', '--cached', ...NAMES]));
  if (!(await gitHas(cwd, 'MERGE_HEAD'))) return staged;
  const changed = new Set(entriesOf(await git(cwd, ['diff', '--cached', ...NAMES, 'MERGE_HEAD', '--'])));
  return staged.filter((file) => changed.has(file));
}

async function gitHas(cwd: string, name: string): Promise<boolean> {
  return existsSync(resolve(cwd, (await git(cwd, ['rev-parse', '--git-path', name])).trim()));
}
