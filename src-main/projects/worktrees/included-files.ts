// Copies the ignored files that `.worktreeinclude` names, such as `.env`, into a new worktree.
import { constants } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { entriesOf, git, gitFailure, runGit } from '../../git/run';
import { joinAt, pathOnHost } from '../../remote/files';
import { shellAt } from '../../remote/shell';
import { isRemote } from '../../shared/is-remote';
import { quotePosix } from '../../shared/shell-words';
import { readSmallFile } from '../scripts/project-file';
import { plainFs } from './plain-fs';

export const INCLUDE_FILE = '.worktreeinclude';
const NAMES_SHOWN = 5;
const COPIES_AT_ONCE = 32;

/** A relative link that leaves the checkout is made absolute. */
const COPY_EACH = `to=$1; shift
for file; do
  [ ! -e "$to/$file" ] || continue
  mkdir -p "$to/$(dirname "./$file")" && cp -Pp "./$file" "$to/$file" || exit 255
  [ -L "$file" ] && target=$(readlink -f "./$file") || continue
  case $target in "$(pwd -P)"/*) ;; *) ln -sfn "$target" "$to/$file" ;; esac
done`;
const COPY_ON_HOST = `cd "$1" && xargs -0 sh -c ${quotePosix(COPY_EACH)} sh "$2"`;

/** Returns notes on what it left out. */
export async function copyIncludedFiles(
  source: string,
  worktree: string,
  signal: AbortSignal,
): Promise<string[]> {
  const file = await readSmallFile(joinAt(source, INCLUDE_FILE));
  // As arguments, since git reads no UTF-16. There it would take comments and trailing spaces for patterns.
  const patterns = (file?.text ?? '')
    .split('\n')
    .map((line) => line.replace(/(?<!\\)\s+$/, ''))
    .filter((line) => line !== '' && !line.startsWith('#'));
  if (patterns.length === 0) return [];
  const args = ['ls-files', '-z', '--others', '--ignored', ...patterns.map((line) => `--exclude=${line}`)];
  // A path that ends in a slash is another repository.
  const named = entriesOf(await git(source, args, signal)).filter((path) => !path.endsWith('/'));
  const wanted = await ignoredAmong(source, named, signal);
  // Git also refuses here a path that would lead through a link in the worktree.
  const files = await ignoredAmong(worktree, wanted, signal);
  if (isRemote(source)) {
    const options = { input: files.join('\0'), signal };
    if (files.length > 0) await shellAt(source, COPY_ON_HOST, [source, worktree].map(pathOnHost), options);
  } else {
    for (let at = 0; at < files.length && !signal.aborted; at += COPIES_AT_ONCE)
      await Promise.all(files.slice(at, at + COPIES_AT_ONCE).map((path) => copy(source, worktree, path)));
  }
  const copied = new Set(files);
  const left = wanted.filter((path) => !copied.has(path));
  if (left.length === 0) return [];
  const names = left.slice(0, NAMES_SHOWN).join(', ') + (left.length > NAMES_SHOWN ? ' and more' : '');
  return [`Not copied, because its branch does not ignore them and they could be committed: ${names}.`];
}

async function ignoredAmong(checkout: string, paths: string[], signal: AbortSignal): Promise<string[]> {
  if (paths.length === 0) return [];
  const args = ['check-ignore', '-z', '--stdin'];
  // Git would take a leading colon for pathspec magic.
  const result = await runGit(checkout, args, { input: paths.map((path) => `./${path}\0`).join(''), signal });
  if (result.code > 1) throw gitFailure(checkout, args, result);
  return entriesOf(result.stdout.toString()).map((path) => path.slice('./'.length));
}

/** A file that a hook has made stays as it is. */
async function copy(source: string, worktree: string, path: string): Promise<void> {
  const from = join(source, path);
  const target = await plainFs.readlink(from).catch(() => '');
  // A relative link that leaves the checkout must become absolute, or it would lead nowhere.
  const verbatimSymlinks = !relative(source, resolve(dirname(from), target)).startsWith('..');
  await plainFs.cp(from, join(worktree, path), {
    force: false,
    mode: constants.COPYFILE_FICLONE,
    preserveTimestamps: true,
    verbatimSymlinks,
  });
}
