import { realpathSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { identifyProject, type ProjectIdentity } from '../git/project-identity';
import { isRemote } from '../shared/is-remote';
import { MullionError } from '../shared/errors';
import { existingFolder } from '../shared/user-paths';

export interface LocatedProject extends ProjectIdentity {
  /** The exact folder that was named, which may be inside the project. */
  folder: string;
}

/** A path as file managers copy it: in quotes, or as a `file:` address. */
function unwrapPath(typed: string): string {
  const bare = typed.trim().replace(/^(["'])(.*)\1$/, '$2');
  if (/^file:\/\//i.test(bare)) return fileURLToPath(bare);
  if (/^[a-z][a-z\d+]+:\/\//i.test(bare) && !isRemote(bare)) {
    throw new MullionError('usage', `Cannot open ${bare}. Give a folder, or ssh://HOST/FOLDER.`);
  }
  return bare;
}

/** The project of a folder as people type it. Every spelling of one folder gives the same answer. */
export function locateProject(typed: string, from: string): LocatedProject {
  const path = unwrapPath(typed);
  // The root lower-cases the host, but ssh's config is case-sensitive, so keep what was typed.
  if (isRemote(path)) return { ...identifyProject(path), checkout: path, folder: path };
  const folder = realpathSync.native(existingFolder(path, from));
  return { ...identifyProject(folder), folder };
}
