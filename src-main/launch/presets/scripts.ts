// A project's own scripts. Files are only read: asking make for its targets would run the makefile's shell calls.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readTextFile } from '../../shared/text-file';
import { readJsonFile } from '../../shared/json-file';
import type { Preset } from './preset';

const MAX_BYTES = 2 * 1024 * 1024;
const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };
/** In the order that make tries them. */
const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
/** Lines that may contain a colon but are not rules. */
const DIRECTIVE = /^(ifn?(eq|def)|else|[-s]?include|vpath|(un)?export|override)\s+[^\s:]/;
const LIFECYCLE = /^((pre|post)?install|prepare|prepublish(Only)?|(pre|post)pack)$/;

const manifest = z.object({
  scripts: z.record(z.string(), z.unknown()).default({}),
  packageManager: z.string().optional(),
});

function script(command: string[], detail: string | undefined): Preset {
  return { id: `${command[0]}:${command.at(-1)}`, name: command.join(' '), kind: 'script', command, detail };
}

export function packageScripts(folder: string): Preset[] {
  const file = join(folder, 'package.json');
  if (!existsSync(file)) return [];
  const { scripts, packageManager = '' } = readJsonFile(file, manifest, MAX_BYTES);
  const manager =
    /^(npm|pnpm|yarn|bun)@/.exec(packageManager)?.[1] ??
    Object.entries(LOCK_FILES).find(([lock]) => existsSync(join(folder, lock)))?.[1] ??
    'npm';
  const isLifecycleScript = (name: string): boolean =>
    LIFECYCLE.test(name) || Object.hasOwn(scripts, /^(?:pre|post)(.+)/.exec(name)?.[1] ?? '');
  return Object.entries(scripts).flatMap(([name, body]) =>
    typeof body === 'string' && /^[^-/]/.test(name) && !isLifecycleScript(name)
      ? [script([manager, 'run', name], body)]
      : [],
  );
}

export function makeTargets(folder: string): Preset[] {
  const file = MAKEFILES.map((name) => join(folder, name)).find((path) => existsSync(path));
  if (!file) return [];
  const lines = readTextFile(file, MAX_BYTES).replaceAll('\\\n', ' ').split('\n');
  const phony = new Set(lines.flatMap((line) => /^\.PHONY\s*:([^#]*)/.exec(line)?.[1]?.split(/\s+/) ?? []));
  // Leaves out files, patterns and special targets, such as `main.o`, `%.c` and `.PHONY`.
  const isOffered = (name: string): boolean =>
    /^[\p{L}\d][\p{L}\d_./-]*$/u.test(name) && (phony.has(name) || !/[./]/.test(name));
  const targets = new Map<string, string | undefined>();
  let inDefinition = false;
  for (const line of lines) {
    if (/^ *((override|export) +)*define\s/.test(line)) inDefinition = true;
    else if (/^ *endef\b/.test(line)) inDefinition = false;
    if (inDefinition || DIRECTIVE.test(line)) continue;
    const [, names = ''] = /^([^\s:=#$][^:=#$]*)::?(?![:=])/.exec(line) ?? [];
    for (const name of names.split(/\s+/).filter(isOffered)) {
      targets.set(name, targets.get(name) ?? /##(.*)/.exec(line)?.[1]?.trim());
    }
  }
  return [...targets].map(([name, detail]) => script(['make', name], detail));
}
