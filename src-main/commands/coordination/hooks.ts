import { z } from 'zod';
import { installShim } from '../../workspace/environment';
import { applyChange } from '../../workspace/hooks/changes';
import { planHooks, type HookSetup } from '../../workspace/hooks/plan';
import { writeHookProgram } from '../../workspace/hooks/program';
import { existingFolder } from '../../shared/typed-paths';
import { anywhereCommand, type Context } from '../define';

const Where = z.strictObject({
  folder: z.string().default('.').describe('A folder of the project.'),
  user: z
    .boolean()
    .default(false)
    .describe('Use your own Claude Code settings, which hold for every project.'),
  dryRun: z.boolean().default(false).describe('List the files that would change, and change none.'),
});

interface Report {
  dry_run: boolean;
  changes: { action: string; file: string; to?: string }[];
}

async function setUp(
  { folder, user, dryRun }: z.output<typeof Where>,
  wanted: HookSetup['wanted'],
  { paths, caller: { cwd, env } }: Context,
): Promise<Report> {
  const changes = await planHooks({ paths, env, folder: existingFolder(folder, cwd), user, wanted });
  if (!dryRun) {
    if (wanted) {
      installShim(paths);
      writeHookProgram(paths, env.MULLION_HOME && paths.data);
    }
    changes.forEach(applyChange);
  }
  return {
    dry_run: dryRun,
    changes: changes.map((change) =>
      change.action === 'move' ? change : { action: change.action, file: change.file },
    ),
  };
}

function print({ dry_run, changes }: Report): string {
  if (changes.length === 0) return 'Nothing to change.';
  const lines = changes.map(({ action, file, to }) => `${action.padEnd(6)}  ${file}${to ? ` -> ${to}` : ''}`);
  return [...lines, ...(dry_run ? ['This was a dry run: nothing was changed.'] : [])].join('\n');
}

const install = anywhereCommand({
  name: 'hooks.install',
  summary: 'Make Claude Code and git respect reservations in a project, keeping the hooks that are there.',
  grant: 'operator',
  openToPanes: () => true,
  input: Where.extend({
    strict: z.boolean().default(false).describe('Refuse edits and commits while the store cannot answer.'),
  }),
  positional: ['folder'],
  run: ({ strict, ...where }, context) => setUp(where, { strict }, context),
  print,
});

const uninstall = anywhereCommand({
  name: 'hooks.uninstall',
  summary: "Take Mullion's hooks and MCP entry out of a project again.",
  grant: 'operator',
  openToPanes: () => true,
  input: Where,
  positional: ['folder'],
  run: (where, context) => setUp(where, null, context),
  print,
});

export const hookCommands = [install, uninstall] as const;
