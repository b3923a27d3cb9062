// Which scripts the operator has agreed to. A repository's file is someone else's code until then.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { projectKey } from '../../git/project-identity';
import { ensurePrivateFolder, type Paths } from '../../shared/paths';
import { replaceFile } from '../../shared/replace-file';
import { SCRIPT_NAMES, scriptsOf, scriptsSchema, type Scripts } from './schema';

const fileOf = (paths: Paths, root: string): string =>
  join(paths.data, 'approved-scripts', `${projectKey(root)}.json`);

export function fingerprintOf(scripts: Scripts): string {
  const ordered = SCRIPT_NAMES.map((name) => scripts[name] ?? []);
  return createHash('sha256').update(JSON.stringify(ordered)).digest('hex');
}

/** The scripts as they were when they were last approved. Without a readable record, none were. */
export function approvedScriptsOf(paths: Paths, root: string): Scripts {
  try {
    return scriptsOf(scriptsSchema.parse(JSON.parse(readFileSync(fileOf(paths, root), 'utf8'))));
  } catch {
    return {};
  }
}

export function saveApproval(paths: Paths, root: string, scripts: Scripts): void {
  const file = fileOf(paths, root);
  ensurePrivateFolder(dirname(file));
  replaceFile(file, JSON.stringify(scripts));
}
