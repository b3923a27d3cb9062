import type { ChangedFile } from '../../src-main/review/diff';

/** A folder's path ends with a slash. */
export interface TreeRow {
  path: string;
  name: string;
  depth: number;
  file?: ChangedFile;
}

/** `files` are in tree order. A folder that holds only another folder shares its row. */
export function treeOf(files: ChangedFile[], closed: Set<string>, parent = '', depth = 0): TreeRow[] {
  const groups = Map.groupBy(files, ({ path }) => /^[^/]*\/?/.exec(path.slice(parent.length))?.[0] ?? '');
  return [...groups].flatMap(([name, inside]): TreeRow[] => {
    if (!name.endsWith('/')) return [{ path: parent + name, name, depth, file: inside[0] }];
    const path = commonFolderOf(inside);
    const row = { path, name: path.slice(parent.length, -1), depth };
    return closed.has(path) ? [row] : [row, ...treeOf(inside, closed, path, depth + 1)];
  });
}

function commonFolderOf(files: ChangedFile[]): string {
  let folder = files[0]?.path.replace(/[^/]*$/, '') ?? '';
  for (const { path } of files) while (!path.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, '');
  return folder;
}
