import { removeAt } from '../../remote/files';
import { isRemote } from '../../shared/is-remote';
import { plainFs } from './plain-fs';

/**
 * Deletes links and junctions without following them, and paths of any length. Git for Windows has deleted
 * through junctions, and stops at 260 characters.
 */
export function deleteFolder(path: string): Promise<void> {
  return isRemote(path) ? removeAt(path) : plainFs.rm(path, { recursive: true, force: true, maxRetries: 3 });
}
