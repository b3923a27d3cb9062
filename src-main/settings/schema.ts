import { z } from 'zod';
import { COLOUR_NAMES, COLOUR_SCHEMES, type ColourSchemeName } from '../shared/colour-schemes';
import { splitWords } from '../shared/shell-words';
import { SHORTCUT_NAMES, normaliseKey } from '../shared/shortcuts';

const commandLine = z.array(z.string(), 'must be a list of words, such as ["zsh", "-l"]').min(1);
const choice = <const Choices extends string[]>(...choices: Choices): z.ZodType<Choices[number]> =>
  z.preprocess((given) => (typeof given === 'string' ? given.trim().toLowerCase() : given), z.enum(choices));
const NO_KEY = 'is not a key, such as "Ctrl+Shift+T"';
const key = z.string().refine((text) => normaliseKey(text) !== null, NO_KEY);
const colour = z
  .string()
  .trim()
  .regex(/^#?([\dA-Fa-f]{3}){1,2}$/, 'must be a colour such as "#1e90ff"')
  .overwrite((text) =>
    text
      .toLowerCase()
      .replace(/^#?(\w)(\w)(\w)$/, '$1$1$2$2$3$3')
      .replace(/^#?/, '#'),
  );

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
  colourScheme: choice(...(Object.keys(COLOUR_SCHEMES) as ColourSchemeName[]))
    .default('mullion')
    .describe('The colours of terminals. Most schemes have a dark and a light form, which follow the theme.'),
  palette: z
    .partialRecord(z.enum(COLOUR_NAMES), colour)
    .default({})
    .describe(
      'Your own colours, over those of the scheme: background, foreground, red, brightRed and so on.',
    ),
  minimumContrast: z
    .number()
    .min(1)
    .max(21)
    .default(4.5)
    .describe(
      'Terminal text is lightened or darkened to this contrast with its background. 1 changes nothing.',
    ),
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
  programsMayCopy: z
    .boolean()
    .default(true)
    .describe('Let the program in the focused pane set the clipboard. None can ever read it.'),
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
  bindings: z
    .record(
      z.string(),
      z.union([z.string().trim().min(1), commandLine], 'must be a command, such as "arrange grid --keep"'),
    )
    .superRefine((bindings, context) => {
      for (const text of Object.keys(bindings).filter((each) => normaliseKey(each) === null))
        context.addIssue({ code: 'custom', path: [text], message: NO_KEY });
    })
    .default({})
    .describe(
      'Commands by key. Their arguments may hold {window}, {tab}, {pane}, {task}, {project} and {cwd}.',
    ),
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
