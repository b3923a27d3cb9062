import { z } from 'zod';
import { anywhereCommand } from '../define';

const key = z.string().trim().min(1).describe('The setting, such as theme or shortcuts.newTab.');
const editing = (): Promise<typeof import('../../settings/editing')> => import('../../settings/editing');

/** So that `dark` needs no quotes on a command line, `14` is a number, and PowerShell's `False` is false. */
function valueOf(text: string): unknown {
  try {
    return JSON.parse(/^(true|false|null)$/i.test(text) ? text.toLowerCase() : text);
  } catch {
    return text;
  }
}

export const settingsPathCommand = anywhereCommand({
  name: 'settings.path',
  summary: 'Print the path of the settings file.',
  grant: 'read',
  mcp: false,
  input: z.strictObject({}),
  run: async (_, { paths }) => ({ file: (await editing()).prepareSettingsFile(paths) }),
  print: ({ file }) => file,
});

export const settingsCommands = [
  anywhereCommand({
    name: 'settings.list',
    summary: 'Show the settings, and where their file is.',
    grant: 'read',
    input: z.strictObject({}),
    async run(_, { paths }) {
      const { readSettingsFile } = await import('../../settings/file');
      const file = (await editing()).prepareSettingsFile(paths);
      const { $schema, ...settings } = readSettingsFile(file);
      return { file, settings };
    },
    print: ({ file, settings }) =>
      [
        ...Object.entries(settings).map(([name, value]) => `${name.padEnd(17)}${JSON.stringify(value)}`),
        `\nFrom ${file}`,
      ].join('\n'),
  }),

  settingsPathCommand,

  anywhereCommand({
    name: 'settings.set',
    summary: 'Change a setting. Comments in the file are kept.',
    grant: 'configure',
    mcp: false,
    input: z.strictObject({ key, value: z.string().describe('Its value: JSON, or plain text.') }),
    positional: ['key', 'value'],
    async run(input, { paths }) {
      (await editing()).editSetting(paths, input.key, valueOf(input.value));
      return {};
    },
  }),

  anywhereCommand({
    name: 'settings.reset',
    summary: 'Give a setting its default again.',
    grant: 'configure',
    mcp: false,
    input: z.strictObject({ key }),
    positional: ['key'],
    async run(input, { paths }) {
      (await editing()).editSetting(paths, input.key, undefined);
      return {};
    },
  }),
] as const;
