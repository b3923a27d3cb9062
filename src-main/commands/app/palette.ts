// What the command palette and the quick launcher need of main.
import { z } from 'zod';
import { find } from '../../model/queries';
import { MullionError, messageOf } from '../../shared/errors';
import { isRemote } from '../../shared/is-remote';
import { splitWords } from '../../shared/shell-words';
import { appCommand, type App } from '../app-context';
import { internal, isStream, type Command } from '../define';
import { fieldsOf, type Field } from '../fields';

const LINES_SHOWN = 500;

export interface PaletteCommand {
  name: string;
  summary: string;
  fields: Field[];
  /** The keys that the CLI takes as arguments. */
  positional: readonly string[];
  /** The key that holds a command line. */
  trailing?: string;
}

/** The effect of these commands shows on screen, so the palette does not print their output. */
const SILENT_GRANTS: Command['grant'][] = ['arrange', 'start', 'type', 'close', 'quit'];

function textOf(command: Command, item: unknown): string {
  if (command.print) return command.print(item);
  const json = JSON.stringify(item, null, 2);
  return json === '{}' ? '' : json;
}

async function printed(command: Command, output: unknown): Promise<string> {
  if (!isStream(output)) {
    const hasNotes = Boolean((output as { notes?: string[] } | undefined)?.notes?.length);
    const isQuiet = SILENT_GRANTS.includes(command.grant) && !command.isNo?.(output) && !hasNotes;
    return isQuiet ? '' : textOf(command, output);
  }
  const lines: string[] = [];
  for await (const item of output) {
    if (lines.push(command.print?.(item) ?? JSON.stringify(item)) > LINES_SHOWN) lines.shift();
  }
  return lines.join('\n') || 'Nothing yet.';
}

const PLACEHOLDER = /\{(window|tab|pane|task|project|cwd)\}/g;

/** The line is split first, so a folder with spaces stays one argument. */
function wordsOf(line: string | string[], here: Record<string, string | undefined>): string[] {
  const words = typeof line === 'string' ? splitWords(line) : line;
  const fill = (placeholder: string, name: string): string => {
    const value = here[name];
    if (value === undefined)
      throw new MullionError('usage', `This key needs ${placeholder}, and there is none here.`);
    return value;
  };
  return words.slice(words[0] === 'mullion' ? 1 : 0).map((word) => word.replace(PLACEHOLDER, fill));
}

// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- the registry reads each command's inferred type
export const paletteCommands = (all: () => readonly Command[]) => {
  const offered = (): Command[] => all().filter(({ hidden, place }) => !hidden && place !== 'cli');
  return [
    appCommand({
      ...internal,
      name: 'palette.commands',
      summary: 'Describe the commands that the palette offers.',
      input: z.strictObject({}),
      run: (): PaletteCommand[] =>
        offered().map((command) => ({
          name: command.name,
          summary: command.summary,
          fields: fieldsOf(command),
          positional: command.positional ?? [],
          trailing: command.trailing,
        })),
    }),

    appCommand({
      ...internal,
      name: 'palette.run',
      summary: 'Run a command from a folder, and give what the CLI would print.',
      input: z.strictObject({ command: z.string(), input: z.unknown(), cwd: z.string().optional() }),
      async run({ command: name, input, cwd }, context): Promise<{ text: string }> {
        const command = offered().find((each) => each.name === name);
        if (!command)
          throw new MullionError('unknown-command', `The palette has no command named "${name}".`);
        context.caller.cwd = cwd ?? context.caller.cwd;
        return { text: await printed(command, await context.call<Command>(name, input as never)) };
      },
    }),

    appCommand({
      ...internal,
      name: 'palette.run-line',
      summary: 'Run the command line that a key is bound to, and give what the CLI would print.',
      input: z.strictObject({
        line: z.union([z.string(), z.array(z.string())]),
        here: z.record(z.string(), z.string().optional()),
      }),
      async run({ line, here }, context): Promise<{ text: string }> {
        const { parseCommandLine } = await import('../parse-line');
        const words = wordsOf(line, here);
        let invocation;
        try {
          invocation = parseCommandLine(offered(), words, '');
        } catch (error) {
          const cause = messageOf(error).replace(/^error: /, '');
          throw new MullionError('usage', `This key runs "${words.join(' ')}": ${cause}`);
        }
        const { command, input } = invocation;
        if (here.cwd && !isRemote(here.cwd)) context.caller.cwd = here.cwd;
        return { text: await printed(command, await context.call<Command>(command.name, input)) };
      },
    }),

    appCommand({
      name: 'quick-launcher.toggle',
      summary: 'Show and focus the quick launcher, or hide it.',
      grant: 'operator',
      mcp: false,
      input: z.strictObject({}),
      run(_, context) {
        toggleQuickLauncher(context);
        return {};
      },
    }),
  ] as const;
};

export function toggleQuickLauncher({ store, electron: desktop }: App): void {
  const { windows, focus } = store.state;
  if (find(windows, focus.window)?.overlay) store.dispatch({ kind: 'closeOverlay' });
  else store.dispatch({ kind: 'openOverlay', near: desktop.pointer() });
}
