// The format of `.mullion.json`.
import { z } from 'zod';
import { systemText } from '../../shared/text-schemas';

export const SCRIPTS_FILE = '.mullion.json';
export const SCRIPT_NAMES = ['setup', 'run', 'check', 'teardown'] as const;
export type ScriptName = (typeof SCRIPT_NAMES)[number];

/** Each script is a list of command lines, and is never empty. */
export type Scripts = Partial<Record<ScriptName, string[]>>;

const MAX_COMMAND_LENGTH = 4000;
const MAX_COMMANDS = 50;

const commandLine = systemText.max(MAX_COMMAND_LENGTH);

export const script = z
  .union([commandLine, z.array(commandLine).max(MAX_COMMANDS), z.null()], {
    error: 'must be a command, or a list of commands',
  })
  .optional();

export const scriptsSchema = z.strictObject({
  $schema: z.string().optional(),
  setup: script.describe('Prepares a new worktree, before its agent starts.'),
  run: script.describe("Starts the task's dev server, which should listen on $PORT."),
  check: script.describe('Must pass before a task is merged.'),
  teardown: script.describe('Runs before a worktree is removed.'),
});

export function scriptsOf(written: Partial<Record<ScriptName, z.output<typeof script>>>): Scripts {
  const entries = SCRIPT_NAMES.map((name) => {
    const lines = [written[name] ?? []].flat().map((line) => line.replaceAll('\r\n', '\n').trim());
    return [name, lines.filter(Boolean)] as const;
  });
  return Object.fromEntries(entries.filter(([, lines]) => lines.length > 0));
}
