// A project's setup, run, check and teardown scripts.
import { MullionError } from '../../shared/errors';
import { parseJsonText } from '../../shared/json-file';
import type { Paths } from '../../shared/paths';
import { showInvisible } from '../../shared/show-invisible';
import { addressOfRoot } from '../worktrees/folders';
import { approvedScriptsOf, fingerprintOf } from './approvals';
import { IMPORTABLE, type Importable } from './import';
import { projectFiles } from './project-file';
import {
  SCRIPTS_FILE,
  SCRIPT_NAMES,
  scriptsOf,
  scriptsSchema,
  type ScriptName,
  type Scripts,
} from './schema';

export interface ProjectScripts {
  /** Null when the project has none. */
  file: string | null;
  scripts: Scripts;
  /** The scripts that are new or changed since the operator last agreed. These do not run. */
  unapproved: ScriptName[];
  fingerprint: string;
  /** Other tools' files, while the project has none of its own. */
  importable: Importable[];
}

export async function readScripts(paths: Paths, root: string): Promise<ProjectScripts> {
  const read = await projectFiles(addressOfRoot(paths, root));
  const file = await read(SCRIPTS_FILE);
  const importable: Importable[] = [];
  for (const name of file ? [] : IMPORTABLE) if (await read(name).catch(() => null)) importable.push(name);
  const scripts = file ? scriptsOf(parseJsonText(file.text, scriptsSchema, file.path)) : {};
  const approved = approvedScriptsOf(paths, root);
  const unapproved = SCRIPT_NAMES.filter(
    (name) => scripts[name] && JSON.stringify(scripts[name]) !== JSON.stringify(approved[name]),
  );
  return { file: file?.path ?? null, scripts, unapproved, fingerprint: fingerprintOf(scripts), importable };
}

export function describeScripts(scripts: Scripts): string {
  return SCRIPT_NAMES.flatMap((name) =>
    (scripts[name] ?? [])
      .flatMap((command) => showInvisible(command).split('\n'))
      .map((line, index) => `  ${(index === 0 ? name : '').padEnd(8)}  ${line}`),
  ).join('\n');
}

/** A script's commands, or null if the project has no such script. Throws unless the operator has agreed to them. */
export async function approvedCommands(
  paths: Paths,
  root: string,
  name: ScriptName,
): Promise<string[] | null> {
  const { file, scripts, unapproved } = await readScripts(paths, root);
  if (!unapproved.includes(name)) return scripts[name] ?? null;
  throw new MullionError(
    'unapproved-scripts',
    `The ${name} script of ${file} is new or has changed, so it was not run. The file has:\n` +
      `${describeScripts(scripts)}\nIf you trust these commands, run: mullion project approve`,
  );
}
