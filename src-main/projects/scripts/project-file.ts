import { existsSync } from 'node:fs';
import { isRepositoryAt, ownCheckoutOf } from '../../git/checkouts';
import { runGit } from '../../git/run';
import { joinAt, readFileAt } from '../../remote/files';
import { isRemote } from '../../shared/is-remote';
import { readTextFile, textOfBytes } from '../../shared/text-file';

const MAX_BYTES = 256 * 1024;

export interface ProjectFile {
  /** For messages. */
  path: string;
  text: string;
}

export async function readSmallFile(path: string): Promise<ProjectFile | null> {
  if (!isRemote(path)) return existsSync(path) ? { path, text: readTextFile(path, MAX_BYTES) } : null;
  const bytes = await readFileAt(path);
  return bytes && { path, text: textOfBytes(bytes, path, MAX_BYTES) };
}

/** The folder that holds a project's own files. A bare repository may have none. */
export async function projectCheckoutOf(root: string): Promise<string | null> {
  return (await isRepositoryAt(root)) ? ownCheckoutOf(root) : root;
}

export type ProjectFileReader = (name: string) => Promise<ProjectFile | null>;

/**
 * Reads small files at the top of the project's own checkout, or else of a bare repository's default branch. A task's
 * copy never counts, since its agent can edit it.
 */
export async function projectFiles(root: string): Promise<ProjectFileReader> {
  const checkout = await projectCheckoutOf(root);
  if (checkout) return (name) => readSmallFile(joinAt(checkout, name));
  return async (name) => {
    const { code, stdout } = await runGit(root, ['cat-file', 'blob', `HEAD:${name}`]);
    const path = `HEAD:${name}`;
    return code === 0 ? { path, text: textOfBytes(stdout, path, MAX_BYTES) } : null;
  };
}
