import { z } from 'zod';
import { splitWords } from '../shared/shell-words';
import { SHORTCUT_NAMES, normaliseKey } from '../shared/shortcuts';

const commandLine = z.array(z.string(), 'must be a list of words, such as ["zsh", "-l"]').min(1);
const choice = <const Choices extends string[]>(...choices: Choices): z.ZodType<Choices[number]> =>
  z.preprocess((given) => (typeof given === 'string' ? given.trim().toLowerCase() : given), z.enum(choices));
const key = z.string().refine((text) => normaliseKey(text) !== null, 'is not a key, such as "Ctrl+Shift+T"');

const preset = z.strictObject({
  // It is shown on one line.
  name: z
    .string()
    .overwrite((name) => name.replace(/\p{Cc}/gu, ' '))
    .trim()
    .min(1),
  command: commandLine.describe('The program and its arguments.'),
  resume: commandLine.optional().describe('Runs in place of the command after a reboot.'),
  prompt: commandLine.optional().describe('Arguments that hand over a first prompt, written as {prompt}.'),
});

export const settingsSchema = z.strictObject({
  $schema: z.string().optional(),
  theme: choice('system', 'dark', 'light')
    .default('system')
    .describe('The colours of windows and terminals.'),
  fontFamily: z.string().trim().min(1).default('JetBrains Mono').describe('The terminal font.'),
  fontSize: z.number().min(6).max(48).default(13).describe('The size of terminal text, in pixels.'),
  shell: commandLine
    .nullable()
    .default(null)
    .describe('The shell and its arguments. Null uses your login shell.'),
  editor: z
    .preprocess((given) => (typeof given === 'string' ? splitWords(given) : given), commandLine.nullable())
    .default(null)
    .describe('Opens files. Its arguments may hold {path}, {line} and {column}. Null uses VISUAL or EDITOR.'),
  scrollback: z.int().min(0).max(100_000).default(10_000).describe('Lines kept for each pane.'),
  screenReader: z
    .boolean()
    .default(false)
    .describe('Let a screen reader read terminal output. It is slower.'),
  renderer: choice('auto', 'webgl', 'dom')
    .default('auto')
    .describe(
      'How terminals are drawn. `auto` uses WebGL where there is a GPU; `webgl` uses it in software too.',
    ),
  shortcuts: z
    .partialRecord(z.enum(SHORTCUT_NAMES), key.nullable())
    .default({})
    .describe('Keys by action. Null removes one.'),
  presets: z
    .array(preset)
    .max(1000)
    .default([])
    .describe('Programs that the Launcher offers besides those it finds.'),
  poolSize: z.int().min(0).max(8).default(2).describe('Hidden windows kept ready for a tear-off.'),
  notifications: z.boolean().default(true).describe('Show a desktop notification when a pane needs you.'),
  welcome: z
    .boolean()
    .default(true)
    .describe('Show the Launcher when Mullion starts with no tabs to restore.'),
  wayland: choice('xwayland', 'native')
    .default('xwayland')
    .describe('How to run in a Wayland session. Takes a restart.'),
});

export type Settings = z.output<typeof settingsSchema>;
