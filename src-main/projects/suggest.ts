import { access, readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { pathFrom } from '../shared/typed-paths';

const MOST = 50;
/** A huge folder is not worth a look into each of its children. */
const LOOKED_INTO = 300;
const WHERE_CODE_LIVES = /^(code|dev|development|git|github|projects?|repos?|source|src|work|workspaces?)$/i;

export interface Suggestion {
  path: string;
  isRepository: boolean;
}

async function foldersIn(parent: string, prefix = ''): Promise<Suggestion[]> {
  const entries = await readdir(parent, { withFileTypes: true }).catch(() => []);
  const candidates = entries
    .filter((entry) => !entry.isFile() && entry.name.toLowerCase().startsWith(prefix.toLowerCase()))
    .filter(({ name }) => prefix !== '' || !name.startsWith('.'))
    .slice(0, LOOKED_INTO);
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
  const nests = folders.filter(
    ({ path, isRepository }) => depth > 0 && !isRepository && WHERE_CODE_LIVES.test(basename(path)),
  );
  const deeper = await Promise.all(nests.map(({ path }) => repositoriesUnder(path, depth - 1)));
  return [...folders.filter(({ isRepository }) => isRepository), ...deeper.flat()];
}

/** Completes a path. Before one is typed, it offers the repositories in the usual places under the home. */
export async function suggestFolders(typed: string, home = homedir()): Promise<Suggestion[]> {
  const text = typed.trim();
  if (!/^~|[\\/]/.test(text)) {
    const repositories = await repositoriesUnder(home, 2);
    return repositories
      .filter(({ path }) => basename(path).toLowerCase().includes(text.toLowerCase()))
      .slice(0, MOST);
  }
  const path = pathFrom(text, home, home);
  const isWhole = /^~$|[\\/]$/.test(text);
  return (await (isWhole ? foldersIn(path) : foldersIn(dirname(path), basename(path)))).slice(0, MOST);
}
