import { z } from 'zod';
import { WIRED_AGENTS } from '../../agents';
import { installShim } from '../../launch/environment';
import { applyFileEdit } from '../../hook-setup/file-edits';
import { planHooks, type HookSetup } from '../../hook-setup/plan';
import { writeHookProgram } from '../../hook-setup/program';
import { existingFolder } from '../../shared/user-paths';
import { anywhereCommand, type Context } from '../define';

const Where = z.strictObject({
  folder: z.string().meta({ argument: 'folder' }).default('.').describe('A folder of the project.'),
  agent: z
    .array(
      z
        .string()
        .trim()
        .toLowerCase()
        .pipe(z.enum(WIRED_AGENTS.map(({ id }) => id))),
    )
    .optional()
    .describe('Only this agent, such as codex. Repeat it for several.'),
  user: z
    .boolean()
    .default(false)
    .describe('Use your own settings of each agent, which apply to every project.'),
  dryRun: z.boolean().default(false).describe('List the files that would change, and change none.'),
});

interface Report {
  dry_run: boolean;
  changes: { action: string; file: string; to?: string }[];
  skipped: string[];
  advice: string[];
}

async function setUp(
  { folder, agent, user, dryRun }: z.output<typeof Where>,
  wanted: HookSetup['wanted'],
  { paths, caller: { cwd, env } }: Context,
): Promise<Report> {
  const agents = WIRED_AGENTS.filter(({ id }) => agent?.includes(id) ?? true);
  const { changes, skipped } = await planHooks({
    paths,
    env,
    folder: existingFolder(folder, cwd),
    agents,
    user,
    wanted,
  });
  if (!dryRun) {
    if (wanted) {
      installShim(paths);
      writeHookProgram(paths, env.MULLION_HOME && paths.data);
    }
    changes.forEach(applyFileEdit);
  }
  return {
    dry_run: dryRun,
    changes: changes.map((change) =>
      change.action === 'move' ? change : { action: change.action, file: change.file },
    ),
    skipped,
    advice: wanted ? agents.flatMap(({ integration }) => integration.manualStartAdvice ?? []) : [],
  };
}

function print({ dry_run, changes, skipped, advice }: Report): string {
  const notes = skipped.map((file) => `Git tracks ${file}, so it is left alone. Use --user for that agent.`);
  if (changes.length === 0) return ['Nothing to change.', ...notes].join('\n');
  const lines = changes.map(({ action, file, to }) => `${action.padEnd(6)}  ${file}${to ? ` -> ${to}` : ''}`);
  return [
    ...lines,
    ...notes,
    ...advice,
    ...(dry_run ? ['This was a dry run: nothing was changed.'] : []),
  ].join('\n');
}

const install = anywhereCommand({
  name: 'hooks.install',
  summary:
    'Make git, and agents that you start by hand, respect reservations in a project, keeping the hooks that are there.',
  grant: 'configure',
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
  grant: 'configure',
  input: Where,
  positional: ['folder'],
  run: (where, context) => setUp(where, null, context),
  print,
});

export const hookCommands = [install, uninstall] as const;
