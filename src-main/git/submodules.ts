import { existsAt, joinAt } from '../remote/files';
import { entriesAt } from '../remote/shell';
import { entriesOf, git } from './run';

/** The paths of a checkout's submodules that are not checked out. */
export async function emptySubmodulesOf(checkout: string): Promise<string[]> {
  if (!(await existsAt(joinAt(checkout, '.gitmodules')))) return [];
  const paths = entriesOf(await git(checkout, ['ls-files', '-z', '--stage'])).flatMap(
    (entry) => /^160000 [^\t]+\t(.+)$/s.exec(entry)?.[1] ?? [],
  );
  const empty: string[] = [];
  for (const path of paths) if (!(await existsAt(joinAt(checkout, path, '.git')))) empty.push(path);
  return empty;
}

/** The repositories of submodules at any depth that a git folder holds, whether or not they are checked out. */
export async function submoduleRepositoriesIn(
  gitFolder: string,
): Promise<{ name: string; gitFolder: string }[]> {
  const found: { name: string; gitFolder: string }[] = [];
  // A name may have slashes, and so be several folders deep.
  const search = async (folder: string, prefix: string): Promise<void> => {
    for (const entry of await entriesAt(folder)) {
      if (!entry.isFolder) continue;
      const [path, name] = [joinAt(folder, entry.name), prefix + entry.name];
      const isRepository = await existsAt(joinAt(path, 'HEAD'));
      if (isRepository) found.push({ name, gitFolder: path });
      await search(isRepository ? joinAt(path, 'modules') : path, `${name}/`);
    }
  };
  await search(joinAt(gitFolder, 'modules'), '');
  return found;
}
