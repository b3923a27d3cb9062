// What the renderer, which is sandboxed, asks Electron to do for it.
import { z } from 'zod';
import { MullionError } from '../../shared/errors';
import { appCommand, type MenuItem } from '../app-context';
import { idOf } from '../common';
import { internal } from '../define';
import { dialogPath } from '../projects/dialog-path';
import { openEditorCommand } from './editor';
import type { settingsPathCommand } from './settings';
import { terminalFileCommands } from './terminal-files';

const window = idOf('window');

const menuItem: z.ZodType<MenuItem, MenuItem> = z.strictObject({
  label: z.string().optional(),
  id: z.string().optional(),
  key: z.string().optional(),
  enabled: z.boolean().optional(),
  children: z.lazy(() => z.array(menuItem)).optional(),
});

export const uiCommands = [
  openEditorCommand,
  ...terminalFileCommands,

  appCommand({
    ...internal,
    name: 'ui.menu',
    summary: 'Show a menu, and say what was chosen.',
    input: z.strictObject({
      window,
      items: z.array(menuItem),
      at: z.object({ x: z.int(), y: z.int() }).optional(),
    }),
    run: async ({ window: id, items, at }, { electron: desktop }) => ({
      chosen: await desktop.showMenu(id, items, at),
    }),
  }),

  appCommand({
    ...internal,
    name: 'ui.choose-path',
    summary: "Show the system's file dialog.",
    input: z.strictObject({
      window,
      kind: z.enum(['folder', 'file', 'save']),
      suggested: z.string().optional(),
    }),
    run: async ({ window: id, kind, suggested }, context) => ({
      path: await context.electron.choosePath(id, kind, dialogPath(context, id, suggested)),
    }),
  }),

  appCommand({
    ...internal,
    name: 'ui.paste',
    summary: 'Paste the clipboard into what has focus in a window.',
    input: z.strictObject({ window }),
    run(input, { electron: desktop }) {
      desktop.paste(input.window);
      return {};
    },
  }),

  appCommand({
    ...internal,
    name: 'ui.write-clipboard',
    summary: 'Write the clipboard.',
    input: z.strictObject({ text: z.string() }),
    async run({ text }, { electron: desktop }) {
      await desktop.writeClipboard(text);
      return {};
    },
  }),

  appCommand({
    ...internal,
    name: 'ui.open-link',
    summary: 'Open a web address in the browser.',
    input: z.strictObject({ url: z.string() }),
    async run({ url }, { electron: desktop }) {
      const parsed = URL.parse(url);
      if (!parsed || !['http:', 'https:'].includes(parsed.protocol)) {
        throw new MullionError('unsafe-link', 'Only http and https links are opened.');
      }
      await desktop.openLink(parsed.href);
      return {};
    },
  }),

  appCommand({
    ...internal,
    name: 'ui.edit-settings',
    summary: "Open the settings file in the operator's editor.",
    input: z.strictObject({ window }),
    async run(input, context) {
      const { file } = await context.call<typeof settingsPathCommand>('settings.path', {});
      await context.call<typeof openEditorCommand>('editor.open', { ...input, path: file, focus: true });
      return {};
    },
  }),
] as const;
