import { existsSync, lstatSync } from 'node:fs';
import { gitFolderOf, worktreeRecordOf } from '../../git/project-identity';
import { onSameHost, pathOnHost } from '../../remote/files';
import { shellAt } from '../../remote/shell';
import { isRemote } from '../../shared/is-remote';

/** `record` is the folder in which the repository keeps the worktree's HEAD, index and submodules. */
export type Condition =
  | { kind: 'whole'; record: string }
  /** `broken`: its files are there but git cannot read it, as after a removal that stopped half way. */
  | { kind: 'broken' | 'missing'; record: string | undefined }
  /** A link, or another repository's checkout, has taken its place. */
  | { kind: 'foreign'; record?: undefined };

interface Facts {
  entry: 'folder' | 'other' | 'none';
  record: string | undefined;
  /** The git folder that its `.git` leads to. */
  own: string | undefined;
}

/** What git's own files say is at a worktree's path. */
export async function conditionOf(root: string, path: string): Promise<Condition> {
  const { entry, record, own } = isRemote(path) ? await factsOnHost(root, path) : localFacts(root, path);
  if (entry === 'other') return { kind: 'foreign' };
  if (entry === 'none') return { kind: 'missing', record };
  if (own === undefined) return { kind: 'broken', record };
  return own === record ? { kind: 'whole', record } : { kind: 'foreign' };
}

function localFacts(root: string, path: string): Facts {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  const own = gitFolderOf(path);
  return {
    entry: stats ? (stats.isDirectory() ? 'folder' : 'other') : 'none',
    record: worktreeRecordOf(root, path),
    own: own && existsSync(own) ? own : undefined,
  };
}

/** A record names its worktree by an absolute path, or by a relative one under `worktree.useRelativePaths`. */
const FACTS = String.raw`root=$1 path=$2 entry=none record= own=
if [ -L "$path" ]; then entry=other; elif [ -d "$path" ]; then entry=folder; elif [ -e "$path" ]; then entry=other; fi
tail=$(basename "$(dirname "$path")")/$(basename "$path")/.git
if cd "$root" && common=$(git rev-parse --git-common-dir) && cd "$common/worktrees"; then
  for each in *; do
    case $(cat "./$each/gitdir") in "$path/.git" | ../*/"$tail") record=$(pwd -P)/$each ;; esac
  done
fi
own=$(git rev-parse --resolve-git-dir "$path/.git")
printf '%s\0' "$entry" "$record" "$own"`;

async function factsOnHost(root: string, path: string): Promise<Facts> {
  const [entry, ...folders] = (await shellAt(path, FACTS, [root, path].map(pathOnHost))).split('\0');
  const [record, own] = folders.map((folder) => (folder ? onSameHost(path, folder) : undefined));
  return { entry: entry as Facts['entry'], record, own };
}
