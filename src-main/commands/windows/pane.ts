import { z } from 'zod';
import { isShell, paneOf } from '../../model/queries';
import { isRemote } from '../../shared/is-remote';
import type { Pane } from '../../model/state';
import { MullionError } from '../../shared/errors';
import { checkedPaneSpec } from '../../launch/programs';
import { isFolder } from '../../shared/user-paths';
import { rendererOf } from '../app/rendering';
import { appCommand, type AppContext } from '../app-context';
import {
  commandLine,
  environmentFor,
  focusFlag,
  idOf,
  keeperOf,
  panesStarted,
  focusRequestOf,
} from '../common';
import { anywhereCommand } from '../define';
import { restartFlags, restartOf } from '../restart';
import { sequenceOf } from './keys';
import { paneSearchCommand } from './pane-search';
import { paneWaitCommand } from './pane-wait';
import { besideRemote, checkedOnHost } from './remote';
import { freeText, pathArgument } from '../fields';

const MAX_KEYS = 100;
const id = idOf('pane');

/** Asks the keeper, since the model may not have the latest `cd` yet. */
async function currentFolder(context: AppContext, pane: Pane): Promise<string> {
  if (isRemote(pane.cwd)) return pane.cwd;
  const report = pane.status === 'running' ? await keeperOf(context).inspect(pane.id) : null;
  return (
    [report?.cwd, pane.cwd, pane.project].find((folder) => folder && isFolder(folder)) ?? context.caller.cwd
  );
}

export const paneSendCommand = appCommand({
  name: 'pane.send',
  summary: 'Type text into a pane, or press keys there.',
  grant: 'type',
  targets: ({ id }) => ({ pane: id }),
  input: z.strictObject({
    id,
    text: freeText.optional().describe('The text, sent as it is.'),
    key: z
      .array(z.string())
      .max(MAX_KEYS)
      .default([])
      .describe('A key to press after it, such as Escape, Down or Ctrl+C.'),
    enter: z.boolean().default(false).describe('Press Enter after it.'),
  }),
  positional: ['id', 'text'],
  async run({ id: pane, text, key, enter }, context) {
    if (text === undefined && key.length === 0 && !enter) {
      throw new MullionError('usage', 'Give some text, --key or --enter.');
    }
    const keys = key.map(sequenceOf);
    await panesStarted(context, [paneOf(context.store.state, pane).id]);
    if (paneOf(context.store.state, pane).status !== 'running') {
      throw new MullionError(
        'pane-ended',
        `Nothing is running in pane ${pane}. Start it with: mullion pane restart ${pane}`,
      );
    }
    const keeper = keeperOf(context);
    await keeper.send(pane, text ?? '', { enter: enter && keys.length === 0 });
    // One request for each, so that a long run of keys is not taken for a keeper that hangs.
    for (const each of enter && keys.length > 0 ? [...keys, '\r'] : keys) await keeper.press(pane, each);
    return {};
  },
});

export const paneCommands = [
  appCommand({
    name: 'pane.split',
    summary: 'Split a pane. The new one starts in its current folder.',
    grant: 'start',
    targets: ({ id }) => ({ pane: id }),
    input: z.strictObject({
      id,
      direction: z.enum(['right', 'down']).default('right').describe('Where the new pane goes.'),
      cwd: pathArgument('cwd').optional().describe('Another folder to start in.'),
      focus: focusFlag,
      command: commandLine,
    }),
    positional: ['id'],
    trailing: 'command',
    async run({ id: beside, direction, cwd, command, focus }, context) {
      const { store, caller } = context;
      const neighbour = paneOf(store.state, beside);
      const launch = { cwd: cwd ?? (await currentFolder(context, neighbour)), command };
      const asked = checkedPaneSpec(launch, caller.cwd, await environmentFor(context, command));
      const followsRemote = cwd === undefined && isRemote(neighbour.cwd);
      const spec = await (followsRemote
        ? besideRemote(context, asked, neighbour)
        : checkedOnHost(context, asked));
      const pane = store.dispatch({
        kind: 'splitPane',
        pane: beside,
        direction,
        spec,
        focusRequest: focusRequestOf(context, focus),
      });
      await panesStarted(context, [pane]);
      return { pane };
    },
  }),

  paneSendCommand,

  appCommand({
    name: 'pane.read',
    summary: "Print a pane's text, scrollback included.",
    grant: 'read-panes',
    targets: ({ id }) => ({ pane: id }),
    input: z.strictObject({
      id,
      lines: z.int().positive().optional().describe('Only this many last lines.'),
    }),
    positional: ['id'],
    async run({ id: pane, lines }, context) {
      return { text: await keeperOf(context).read(paneOf(context.store.state, pane).id, lines) };
    },
    print: ({ text }) => text,
  }),

  paneSearchCommand,
  paneWaitCommand,

  appCommand({
    name: 'pane.inspect',
    summary: 'Say what runs in a pane, and where.',
    grant: 'read',
    input: z.strictObject({ id }),
    positional: ['id'],
    async run(input, context) {
      const pane = paneOf(context.store.state, input.id);
      const report = pane.status === 'running' ? await keeperOf(context).inspect(pane.id) : null;
      const { agent } = pane;
      return {
        status: pane.status,
        program: report?.program ?? '',
        cwd: await currentFolder(context, pane),
        /** What its program says that it is doing, if it says. */
        reported: pane.programStatus?.state ?? null,
        agent: agent
          ? {
              id: agent.id,
              session: agent.session,
              wired: agent.wired && !agent.obstacle,
              obstacle: agent.obstacle ?? null,
            }
          : null,
        renderer: rendererOf(context, pane.id),
        /** Closing it would end something other than an idle shell. */
        busy: report !== null && (report.busy || !isShell(pane) || isRemote(pane.cwd)),
      };
    },
  }),

  appCommand({
    name: 'pane.select',
    summary: 'Make a pane, and its tab, the active one.',
    grant: 'arrange',
    targets: ({ id }) => ({ pane: id }),
    input: z.strictObject({ id, focus: focusFlag }),
    positional: ['id'],
    run({ id: pane, focus }, context) {
      const { tab } = paneOf(context.store.state, pane);
      return {
        selected: context.store.dispatch({
          kind: 'select',
          tab,
          pane,
          focusRequest: focusRequestOf(context),
          raise: focus,
        }),
      };
    },
    isNo: ({ selected }) => !selected,
  }),

  appCommand({
    name: 'pane.zoom',
    summary: 'Let a pane fill its tab, or put it back.',
    grant: 'arrange',
    targets: ({ id }) => ({ pane: id }),
    input: z.strictObject({ id }),
    positional: ['id'],
    run: (input, context) => ({
      zoomed: context.store.dispatch({
        kind: 'zoomPane',
        pane: input.id,
        focusRequest: focusRequestOf(context),
      }),
    }),
  }),

  appCommand({
    name: 'pane.break-out',
    summary: 'Move a pane out of its split, into a tab of its own.',
    grant: 'arrange',
    targets: ({ id }) => ({ pane: id }),
    input: z.strictObject({ id, focus: focusFlag }),
    positional: ['id'],
    run: (input, context) =>
      context.store.dispatch({
        kind: 'breakOutPane',
        pane: input.id,
        focusRequest: focusRequestOf(context, input.focus),
      }),
  }),

  appCommand({
    name: 'pane.restart',
    summary: 'Run an ended pane again. One that was cut off resumes, if its preset knows how.',
    grant: 'start',
    targets: ({ id }) => ({ pane: id }),
    input: z.strictObject({ id, ...restartFlags }),
    positional: ['id'],
    async run({ id: pane, ...flags }, context) {
      context.store.dispatch({ kind: 'restartPane', pane, ...restartOf(flags) });
      await panesStarted(context, [pane]);
      return {};
    },
  }),

  appCommand({
    name: 'pane.close',
    summary: 'End a pane.',
    grant: 'close',
    targets: ({ id }) => ({ pane: id }),
    input: z.strictObject({ id }),
    positional: ['id'],
    run(input, { store }) {
      store.dispatch({ kind: 'closePane', pane: input.id });
      return {};
    },
  }),

  anywhereCommand({
    name: 'notify',
    summary: 'Mark a pane as needing the operator. It works with the app closed.',
    grant: 'coordinate',
    input: z.strictObject({
      message: freeText.max(1000).default('').describe('What to tell the operator.'),
      pane: id.optional().describe('By default, the pane that this runs in.'),
    }),
    positional: ['message'],
    async run({ message, pane }, { paths, caller }) {
      const target = pane ?? caller.env.MULLION_PANE;
      if (!target) throw new MullionError('usage', 'Run this inside a pane, or name one with --pane.');
      const { notifyPane } = await import('../../keeper/client');
      await notifyPane(paths, target, message);
      return {};
    },
  }),
] as const;
