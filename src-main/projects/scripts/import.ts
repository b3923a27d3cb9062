// Turns another tool's file into `.mullion.json` and `.worktreeinclude`.
import { z } from 'zod';
import { parseJsonText } from '../../shared/json-file';
import type { ProjectFile } from './project-file';
import { SCRIPT_NAMES, script, scriptsOf, type Scripts } from './schema';

export const IMPORTABLE = ['conductor.json', '.emdash.json'] as const;
export type Importable = (typeof IMPORTABLE)[number];

/** Covers both: Conductor's name for teardown is `archive`, and only Emdash has the other two keys. */
const foreignSchema = z.object({
  scripts: z.object({ setup: script, run: script, archive: script, teardown: script }).default({}),
  shellSetup: z.string().optional(),
  preservePatterns: z.array(z.string()).default([]),
});

export interface Imported {
  scripts: Scripts;
  /** For `.worktreeinclude`. */
  patterns: string[];
}

export function parseForeignFile({ path, text }: ProjectFile): Imported {
  const { scripts: written, shellSetup, preservePatterns } = parseJsonText(text, foreignSchema, path);
  const scripts = scriptsOf({ ...written, teardown: written.teardown ?? written.archive });
  for (const name of SCRIPT_NAMES) if (shellSetup?.trim()) scripts[name]?.unshift(shellSetup.trim());
  return { scripts, patterns: preservePatterns.map((pattern) => pattern.trim()).filter(Boolean) };
}

export function scriptsFileText(scripts: Scripts): string {
  const entries = Object.entries(scripts).map(([name, lines]) => [name, lines.length > 1 ? lines : lines[0]]);
  return `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`;
}

/** What to append to an include file, so that it has these patterns. */
export function missingLines(text: string, patterns: string[]): string {
  const present = text.split('\n').map((line) => line.trim());
  const missing = patterns.filter((pattern) => !present.includes(pattern));
  if (missing.length === 0) return '';
  return `${text === '' || text.endsWith('\n') ? '' : '\n'}${missing.join('\n')}\n`;
}
