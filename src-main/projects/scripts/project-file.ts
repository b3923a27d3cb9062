import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readTextFile } from '../../shared/text-file';

const MAX_BYTES = 256 * 1024;

export interface ProjectFile {
  /** For messages. */
  path: string;
  text: string;
}

/** A small file at the top of the project's own checkout. A task's copy never counts, since its agent can edit it. */
export async function readProjectFile(root: string, name: string): Promise<ProjectFile | null> {
  const path = join(root, name);
  return Promise.resolve(existsSync(path) ? { path, text: readTextFile(path, MAX_BYTES) } : null);
}
