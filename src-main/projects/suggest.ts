import { access, readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { resolveUserPath } from '../shared/user-paths';

const MAX_SUGGESTIONS = 50;
/** Bounds the stat calls in a huge folder. */
const MAX_SCANNED = 300;
const CODE_FOLDER_NAME = /^(code|dev|development|git|github|projects?|repos?|source|src|work|workspaces?)$/i;

export interface Suggestion {
  path: string;
  isRepository: boolean;
}

async function foldersIn(parent: string, prefix = ''): Promise<Suggestion[]> {
  const entries = await readdir(parent, { withFileTypes: true }).catch(() => []);
  const candidates = entries
    .filter((entry) => !entry.isFile() && entry.name.toLowerCase().startsWith(prefix.toLowerCase()))
    .filter(({ name }) => prefix !== '' || !name.startsWith('.'))
    .slice(0, MAX_SCANNED);
  const found = await Promise.all(
    candidates.map(async ({ name }) => {
      const path = join(parent, name);
      if (!(await stat(path).catch(() => null))?.isDirectory()) return [];
      const isRepository = await access(join(path, '.git')).then(
        () => true,
        () => false,
      );
      return [{ path, isRepository }];
    }),
  );
  return found.flat();
}

async function repositoriesUnder(parent: string, depth: number): Promise<Suggestion[]> {
  const folders = await foldersIn(parent);
  const parents = folders.filter(
    ({ path, isRepository }) => depth > 0 && !isRepository && CODE_FOLDER_NAME.test(basename(path)),
  );
  const deeper = await Promise.all(parents.map(({ path }) => repositoriesUnder(path, depth - 1)));
  return [...folders.filter(({ isRepository }) => isRepository), ...deeper.flat()];
}

/** Completes a path. Before one is typed, it offers the repositories in the usual places under the home. */
export async function suggestFolders(typed: string, home = homedir()): Promise<Suggestion[]> {
  const text = typed.trim();
  if (!/^~|[\\/]/.test(text)) {
    const repositories = await repositoriesUnder(home, 2);
    return repositories
      .filter(({ path }) => basename(path).toLowerCase().includes(text.toLowerCase()))
      .slice(0, MAX_SUGGESTIONS);
  }
  const path = resolveUserPath(text, home, home);
  const listsChildren = /^~$|[\\/]$/.test(text);
  return (await (listsChildren ? foldersIn(path) : foldersIn(dirname(path), basename(path)))).slice(
    0,
    MAX_SUGGESTIONS,
  );
}
