import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { entriesOf, git } from './run';

/** The paths of a checkout's submodules that are not checked out. */
export async function emptySubmodulesOf(checkout: string): Promise<string[]> {
  if (!existsSync(join(checkout, '.gitmodules'))) return [];
  return entriesOf(await git(checkout, ['ls-files', '-z', '--stage']))
    .flatMap((entry) => /^160000 [^\t]+\t(.+)$/s.exec(entry)?.[1] ?? [])
    .filter((path) => !existsSync(join(checkout, path, '.git')));
}

/** The repositories of submodules at any depth that a git folder holds, whether or not they are checked out. */
export async function submoduleRepositoriesIn(
  gitFolder: string,
): Promise<{ name: string; gitFolder: string }[]> {
  const found: { name: string; gitFolder: string }[] = [];
  // A name may have slashes, and so be several folders deep.
  const search = async (folder: string, prefix: string): Promise<void> => {
    if (!existsSync(folder)) return;
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      if (!entry.isDirectory()) continue;
      const [path, name] = [join(folder, entry.name), prefix + entry.name];
      const isRepository = existsSync(join(path, 'HEAD'));
      if (isRepository) found.push({ name, gitFolder: path });
      await search(isRepository ? join(path, 'modules') : path, `${name}/`);
    }
  };
  await search(join(gitFolder, 'modules'), '');
  return found;
}
