import { existsSync } from 'node:fs';
import { z } from 'zod';
import {
  describeMissing,
  namedLayoutOf,
  mapSlots,
  slotsOf,
  type NamedLayout,
} from '../../model/named-layout';
import { isShell } from '../../model/queries';
import { matchPanes, slotAssignmentsOf } from '../../model/slot-assignments';
import { isRemote } from '../../shared/is-remote';
import { counted } from '../../shared/counted';
import { MullionError, messageOf } from '../../shared/errors';
import { replaceFile } from '../../shared/replace-file';
import { describeCommands, fingerprintOf, layoutCommandsOf, type LayoutCommand } from '../../layouts/consent';
import { layoutText } from '../../layouts/format';
import {
  LayoutLibrary,
  fileSource,
  layoutName,
  readLayoutFile,
  type LayoutNotes,
  type LayoutSource,
} from '../../layouts/library';
import { isFolder } from '../../shared/user-paths';
import { appCommand, type AppContext } from '../app-context';
import { writeOrReport } from '../bookkeeping';
import { whenPlaced } from './arrange';
import { failedStarts, fillSlots } from './layout-slots';
import { focusFlag, focusRequestOf } from '../common';
import { anywhereCommand } from '../define';
import { nameArgument, pathArgument } from '../fields';

export interface LayoutSummary {
  name: string;
  file: string;
  windows: number;
  panes: number;
  /** What it runs besides the operator's shell. */
  commands: LayoutCommand[];
  /** False until the operator has agreed to its commands. */
  trusted: boolean;
  fingerprint: string;
}

export type ListedLayout = LayoutSummary | { name: string; file: string; error: string };

function summarise(
  library: LayoutLibrary,
  source: LayoutSource,
  namedLayout = readLayoutFile(source),
): LayoutSummary {
  const commands = layoutCommandsOf(namedLayout);
  const fingerprint = fingerprintOf(commands);
  return {
    name: source.name,
    file: source.file,
    windows: namedLayout.windows.length,
    panes: slotsOf(namedLayout).length,
    commands,
    trusted: commands.length === 0 || library.readNotes(source).trusted === fingerprint,
    fingerprint,
  };
}

function headline({ name, windows, panes, trusted }: LayoutSummary): string {
  return `${name}: ${counted(windows, 'window')}, ${counted(panes, 'pane')}${trusted ? '' : ', not trusted yet'}`;
}

function describe(summary: LayoutSummary): string {
  return [headline(summary), describeCommands(summary.commands)].filter(Boolean).join('\n');
}

/** Asks the keeper for each shell's folder, since the model may not have the latest `cd` yet. */
async function currentLayout(context: AppContext): Promise<ReturnType<typeof namedLayoutOf>> {
  const local = Object.values(context.store.state.panes).filter(
    (pane) => pane.status === 'running' && isShell(pane) && !isRemote(pane.cwd),
  );
  const reports = await Promise.allSettled(local.map(async ({ id }) => context.keeper()?.inspect(id)));
  const folders = new Map(
    reports.map((report, index) => [
      local[index]?.id,
      report.status === 'fulfilled' ? report.value?.cwd : '',
    ]),
  );
  return mapSlots(namedLayoutOf(context.store.state), (slot) => {
    const folder = folders.get(slot.pane);
    return { ...slot, cwd: folder && isFolder(folder) ? folder : slot.cwd };
  });
}

function requireConsent(
  { name, commands, trusted, fingerprint }: LayoutSummary,
  given: { trust: boolean; fingerprint?: string },
): void {
  if (trusted || (given.trust && (given.fingerprint ?? fingerprint) === fingerprint)) return;
  throw new MullionError(
    'untrusted-layout',
    `Layout "${name}" comes from elsewhere or has changed, and would run:\n${describeCommands(commands)}\n` +
      'Nothing was started. If you trust these commands, apply it with --trust.',
  );
}

function saveNotes({ store, paths }: AppContext, source: LayoutSource, notes: LayoutNotes): void {
  writeOrReport(store, {
    subject: 'layouts',
    key: source.file,
    consequence: `Your consent to the layout "${source.name}", and which panes fill it, are not being saved.`,
    write: () => new LayoutLibrary(paths).writeNotes(source, notes),
  });
}

/** An export replaces an earlier one, but never a file of another kind. */
function refuseToReplace(target: LayoutSource): void {
  try {
    if (existsSync(target.file)) readLayoutFile(target);
  } catch {
    throw new MullionError(
      'file-exists',
      `${target.file} exists and is not a layout. Choose another file, or use --force.`,
    );
  }
}

const savedName = nameArgument('layout').describe("The layout's name.");
const newName = layoutName.meta({ argument: 'new-layout' });
const nameOrFile = savedName.describe("A layout's name, or the path of a layout file.");

export const layoutCommands = [
  appCommand({
    name: 'layout.save',
    summary: 'Save the windows, splits, tasks, folders and start commands under a name.',
    grant: 'arrange',
    targets: 'all',
    input: z.strictObject({ name: newName.describe('Its name. A layout that has it is replaced.') }),
    positional: ['name'],
    async run({ name }, context) {
      const library = new LayoutLibrary(context.paths);
      const current = await currentLayout(context);
      const source = library.store(name, current);
      const saved: NamedLayout = readLayoutFile(source);
      const panes = slotsOf(current).map(({ slot }) => slot.pane);
      saveNotes(context, source, {
        trusted: fingerprintOf(layoutCommandsOf(saved)),
        occupants: slotAssignmentsOf(saved, panes),
      });
      return summarise(library, source, saved);
    },
    print: (summary) => `Saved ${headline(summary)}`,
  }),

  appCommand({
    name: 'layout.apply',
    summary: 'Build a layout from the panes that are running, and start the others. It ends nothing.',
    grant: 'arrange',
    targets: 'all',
    input: z.strictObject({
      name: nameOrFile,
      trust: z.boolean().default(false).describe('Agree to run the commands of a layout from elsewhere.'),
      fingerprint: z
        .string()
        .optional()
        .describe('With --trust, agree only to the commands that "layout show" gave this for.'),
      focus: focusFlag,
    }),
    positional: ['name'],
    async run({ name, focus, ...consent }, context) {
      const { store, paths, caller } = context;
      const environment = await context.loginEnvironment();
      const library = new LayoutLibrary(paths);
      const source = library.locate(name, caller.cwd);
      const planned = readLayoutFile(source);
      const summary = summarise(library, source, planned);
      requireConsent(summary, consent);

      const matches = matchPanes(store.state, planned, library.readNotes(source).occupants);
      const { placeable, namedLayout, missing } = fillSlots(planned, matches, source, environment);
      const { windows, panes, started } = store.dispatch({
        kind: 'applyLayout',
        namedLayout,
        focusRequest: focusRequestOf(context, focus),
      });
      saveNotes(context, source, {
        trusted: summary.fingerprint,
        occupants: slotAssignmentsOf(placeable, panes),
      });
      const [placed, failed] = await Promise.all([
        whenPlaced(context, windows),
        failedStarts(context, started),
      ]);
      return {
        name: source.name,
        ...placed,
        started: started.filter((pane) => !failed.has(pane)),
        reused: panes.filter((pane) => !started.includes(pane)),
        missing: [...missing, ...failed.values()],
      };
    },
    print: ({ name, windows, started, reused, missing }) =>
      [
        `Applied ${name}: ${counted(windows.length, 'window')}, ${counted(started.length, 'pane')} started, ${reused.length} reused`,
        ...describeMissing(missing),
      ].join('\n'),
    isNo: ({ missing }) => missing.length > 0,
  }),

  anywhereCommand({
    name: 'layout.list',
    summary: 'List the saved layouts.',
    grant: 'read',
    input: z.strictObject({}),
    run(_, { paths }) {
      const library = new LayoutLibrary(paths);
      return library.all().map((source): ListedLayout => {
        try {
          return summarise(library, source);
        } catch (error) {
          return { name: source.name, file: source.file, error: messageOf(error) };
        }
      });
    },
    print: (layouts) =>
      layouts
        .map((each) => ('error' in each ? `${each.name}: broken. ${each.error}` : headline(each)))
        .join('\n') || 'No layouts. Make one with: mullion layout save NAME',
  }),

  anywhereCommand({
    name: 'layout.show',
    summary: 'Check a layout, and show what it would run.',
    grant: 'read',
    input: z.strictObject({ name: nameOrFile }),
    positional: ['name'],
    run({ name }, { paths, caller }) {
      const library = new LayoutLibrary(paths);
      return summarise(library, library.locate(name, caller.cwd));
    },
    print: describe,
  }),

  anywhereCommand({
    name: 'layout.delete',
    summary: 'Delete a saved layout. Its windows stay open.',
    grant: 'arrange',
    targets: 'all',
    input: z.strictObject({ name: savedName }),
    positional: ['name'],
    mcp: false,
    run({ name }, { paths }) {
      const library = new LayoutLibrary(paths);
      const source = library.named(name);
      library.delete(source);
      return { deleted: source.name };
    },
  }),

  anywhereCommand({
    name: 'layout.export',
    summary: "Write a layout to a file. Folders in that file's repository become relative to it.",
    grant: 'arrange',
    targets: 'all',
    input: z.strictObject({
      name: savedName,
      file: pathArgument('new-file').optional().describe('Where to write it. Without a file it is printed.'),
      force: z.boolean().default(false).describe('Replace a file that is not a layout.'),
    }),
    positional: ['name', 'file'],
    mcp: false,
    run({ name, file, force }, { paths, caller }): { text: string } | { file: string } {
      const namedLayout = readLayoutFile(new LayoutLibrary(paths).named(name));
      if (file === undefined) return { text: layoutText(namedLayout, null) };
      const target = fileSource(file, caller.cwd);
      if (!force) refuseToReplace(target);
      replaceFile(target.file, layoutText(namedLayout, target.base));
      return { file: target.file };
    },
    print: (output) => ('text' in output ? output.text.trimEnd() : `Wrote ${output.file}`),
  }),

  anywhereCommand({
    name: 'layout.import',
    summary: 'Add a layout file to the saved layouts. Nothing runs until it is applied and trusted.',
    grant: 'arrange',
    targets: 'all',
    input: z.strictObject({
      file: pathArgument('file').describe('The layout file.'),
      name: newName.optional().describe("Its name. By default, the file's."),
      force: z.boolean().default(false).describe('Replace a layout that has the name.'),
    }),
    positional: ['file'],
    mcp: false,
    run({ file, name: given, force }, { paths, caller }) {
      const library = new LayoutLibrary(paths);
      const origin = fileSource(file, caller.cwd);
      const namedLayout = readLayoutFile(origin);
      const name = given ?? layoutName.safeParse(origin.name).data;
      if (name === undefined)
        throw new MullionError('usage', `"${origin.name}" cannot name a layout. Give it one with --name.`);
      if (!force && library.find(name)) {
        throw new MullionError(
          'layout-exists',
          `There is a layout named "${name}" already. Use --name or --force.`,
        );
      }
      const source = library.store(name, namedLayout);
      library.deleteNotes(source);
      return summarise(library, source);
    },
    print: (summary) => `Imported ${describe(summary)}`,
  }),
] as const;
