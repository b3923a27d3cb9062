import { z } from 'zod';
import { paneOf, terminalTabOf } from '../../model/queries';
import type { PaneId, TabId } from '../../model/state';
import { MullionError } from '../../shared/errors';
import { appCommand, type AppContext } from '../app-context';
import { newWindowCorner, focusFlag, focusRequestOf, idOf, windowSettled } from '../common';

const id = idOf('pane');
const direction = z.enum(['left', 'right', 'up', 'down']);
const beside = {
  to: id.describe('The pane that it goes beside.'),
  side: direction.default('right').describe('Which side of that pane.'),
  focus: focusFlag,
};

/** A pane may type into its own task's panes without a grant, so it must not be able to choose which those are. */
function checkSameTask({ pane: caller, store: { state } }: AppContext, tab: TabId, other: PaneId): void {
  if (caller === null) return;
  if (terminalTabOf(state, tab).task === terminalTabOf(state, paneOf(state, other).tab).task) return;
  throw new MullionError('other-task', 'Only the operator can move a pane into another task.');
}

export const paneMoveCommands = [
  appCommand({
    name: 'pane.move',
    summary: 'Move a pane beside another, in any tab. It keeps running.',
    grant: 'arrange',
    targets: ({ id }) => ({ pane: id }),
    input: z.strictObject({ id, ...beside }),
    positional: ['id'],
    run({ id: pane, to, side, focus }, context) {
      checkSameTask(context, paneOf(context.store.state, pane).tab, to);
      const focusRequest = focusRequestOf(context, focus);
      return context.store.dispatch({ kind: 'movePane', pane, to, side, focusRequest });
    },
  }),

  appCommand({
    name: 'pane.swap',
    summary: 'Let two panes change places. Both keep running.',
    grant: 'arrange',
    targets: ({ id }) => ({ pane: id }),
    input: z.strictObject({ id, with: id.describe('The other pane.'), focus: focusFlag }),
    positional: ['id'],
    run({ id: pane, with: other, focus }, context) {
      checkSameTask(context, paneOf(context.store.state, pane).tab, other);
      context.store.dispatch({
        kind: 'swapPanes',
        pane,
        other,
        focusRequest: focusRequestOf(context, focus),
      });
      return {};
    },
  }),

  appCommand({
    name: 'tab.join',
    summary: "Move a tab's panes beside a pane of another tab.",
    grant: 'arrange',
    targets: ({ id }) => ({ tab: id }),
    input: z.strictObject({ id: idOf('tab'), ...beside }),
    positional: ['id'],
    run({ id: tab, to, side, focus }, context) {
      checkSameTask(context, tab, to);
      const focusRequest = focusRequestOf(context, focus);
      return context.store.dispatch({ kind: 'joinTab', tab, to, side, focusRequest });
    },
  }),

  appCommand({
    name: 'pane.tear-off',
    summary: 'Move a pane out of its split, into a window of its own.',
    grant: 'arrange',
    targets: ({ id }) => ({ pane: id }),
    input: z.strictObject({
      id,
      ...newWindowCorner,
      focus: focusFlag,
    }),
    positional: ['id'],
    async run({ id: pane, x, y, focus }, context) {
      const focusRequest = focusRequestOf(context, focus);
      const opened = context.store.dispatch({ kind: 'tearOffPane', pane, at: { x, y }, focusRequest });
      await windowSettled(context, opened.window);
      return opened;
    },
  }),

  appCommand({
    name: 'pane.resize',
    summary: "Move the nearest of a pane's dividers by a twentieth of its split.",
    grant: 'arrange',
    targets: ({ id }) => ({ pane: id }),
    input: z.strictObject({ id, direction: direction.describe('Which way the divider moves.') }),
    positional: ['id', 'direction'],
    run: (input, { store }) => ({
      resized: store.dispatch({ kind: 'resizePane', pane: input.id, direction: input.direction }),
    }),
    isNo: ({ resized }) => !resized,
  }),
] as const;
