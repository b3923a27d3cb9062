// Installs the commit hooks so that they run in every worktree.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { COMMIT_REFUSED } from '../coordination/gates';
import { entriesOf, git } from '../git/run';
import type { Paths } from '../shared/paths';
import type { FileEdit } from './file-edits';
import { textOf } from './config-files';
import { gitHookEdits } from './git-files';
import { HOOK_PROGRAM, hookProgram, quotePath } from './program';

const OUR_HOOKS = ['pre-commit', 'post-commit'];
/** Every hook that husky supports. */
const FORWARDED_HOOKS = [
  ...OUR_HOOKS,
  ...['pre-merge-commit', 'prepare-commit-msg', 'commit-msg', 'pre-rebase', 'post-rewrite', 'post-checkout'],
  ...['post-merge', 'pre-push', 'pre-auto-gc', 'applypatch-msg', 'pre-applypatch', 'post-applypatch'],
];
const FORWARDING_FOLDER = 'mullion-hooks';
/** Always true. It gets a new section, at the end, whereas `include.path` may join one that `[core]` overrides. */
const INCLUDE_KEY = 'includeif.gitdir:**.path';

export async function gitPath(checkout: string, name: string): Promise<string> {
  return resolve(checkout, (await git(checkout, ['rev-parse', '--git-path', name])).trim());
}

export async function hasCommitGate(checkout: string): Promise<boolean> {
  const hook = join(await gitPath(checkout, 'hooks'), 'pre-commit');
  // As bytes, since a hook may be in any encoding.
  return existsSync(hook) && readFileSync(hook).includes(HOOK_PROGRAM);
}

/** If `wanted` is null, the edits remove the gate. */
export async function commitGateEdits(
  paths: Paths,
  checkouts: string[],
  wanted: { strict: boolean } | null,
): Promise<FileEdit[]> {
  const [first = ''] = checkouts;
  const common = resolve(first, (await git(first, ['rev-parse', '--git-common-dir'])).trim());
  const program = quotePath(hookProgram(paths));
  // Commits must keep working after Mullion is uninstalled, and for others who share the hooks' folder.
  const lineFor = (hook: string): string =>
    `if [ -x ${program} ]; then ${program} ${hook}${wanted?.strict ? ' --strict' : ''} || [ $? != ${COMMIT_REFUSED} ] || exit 1; fi`;

  const forwards = wanted !== null && checkouts.some((checkout) => existsSync(join(checkout, '.husky')));
  // Worktrees share one folder, unless `core.hooksPath` is relative.
  const folders = new Set(await Promise.all(checkouts.map((checkout) => ownHooksFolder(checkout, common))));
  const inPlace = [...folders].flatMap((folder) =>
    OUR_HOOKS.flatMap((hook) => gitHookEdits(join(folder, hook), wanted && !forwards ? lineFor(hook) : null)),
  );
  const include = await includeEdits(common, forwards);
  return [...inPlace, ...forwardingEdits(common, forwards ? lineFor : null), ...include];
}

/** The repository's hooks folder, ignoring our override. */
async function ownHooksFolder(checkout: string, common: string): Promise<string> {
  // Git fails when the key is not set.
  const values = await git(checkout, ['config', '--path', '--get-all', 'core.hooksPath']).catch(() => '');
  const own = values.split('\n').findLast((folder) => folder && !folder.endsWith(`/${FORWARDING_FOLDER}`));
  return resolve(checkout, own ?? join(common, 'hooks'));
}

/**
 * Husky's folder is missing from a new worktree, and each `npm install` rewrites it and sets `core.hooksPath`. So an
 * included file overrides that key with a folder of ours, whose hooks then run husky's.
 */
function forwardingEdits(common: string, lineFor: ((hook: string) => string) | null): FileEdit[] {
  const folder = join(common, FORWARDING_FOLDER);
  const script = (hook: string): string[] => [
    '#!/bin/sh',
    ...(lineFor && OUR_HOOKS.includes(hook) ? [lineFor(hook)] : []),
    `own=$(git config --path --get-all core.hooksPath | grep -v '/${FORWARDING_FOLDER}$' | tail -n 1)`,
    `hook=\${own:-$(git rev-parse --git-common-dir)/hooks}/${hook}`,
    '[ ! -x "$hook" ] || exec "$hook" "$@"',
  ];
  const files = {
    ...Object.fromEntries(FORWARDED_HOOKS.map((hook) => [hook, script(hook)])),
    config: ['[core]', `\thooksPath = ${JSON.stringify(folder.replaceAll('\\', '/'))}`],
  };
  return Object.entries(files).flatMap(([name, lines]): FileEdit[] => {
    const [file, content] = [join(folder, name), `${lines.join('\n')}\n`];
    if (!lineFor) return existsSync(file) ? [{ action: 'remove', file }] : [];
    return textOf(file) === content
      ? []
      : [{ action: 'create', file, content, executable: name !== 'config' }];
  });
}

/**
 * Includes the override by its absolute path. Git ignores a missing include, so if the repository is moved the
 * override lapses, and does not leave `core.hooksPath` naming a folder that is gone.
 */
async function includeEdits(common: string, isWanted: boolean): Promise<FileEdit[]> {
  const [file, ours] = [join(common, 'config'), `${FORWARDING_FOLDER}/config$`];
  // Git fails when nothing matches.
  const query = ['config', '--file', file, '-z', '--get-regexp', '^include.*\\.path$', ours];
  const found = entriesOf(await git(common, query).catch(() => ''));
  const path = join(common, FORWARDING_FOLDER, 'config').replaceAll('\\', '/');
  if (found.join() === (isWanted ? `${INCLUDE_KEY}\n${path}` : '')) return [];
  const keys = new Set(found.map((entry) => entry.slice(0, entry.indexOf('\n'))));
  const removals = [...keys].map((key) => ['--unset-all', key, ours]);
  return [
    { action: 'update', file, gitConfig: isWanted ? [...removals, ['--add', INCLUDE_KEY, path]] : removals },
  ];
}
