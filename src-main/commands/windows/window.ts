import { writeFile } from 'node:fs/promises';
import { z } from 'zod';
import { taskOfFocusedAttached } from '../../model/foreign/queries';
import { findTasks } from '../../model/tasks';
import {
  currentBoundsOf,
  find,
  focusedPane,
  focusedWindowBelongsToTask,
  waitingPanes,
  windowOf,
} from '../../model/queries';
import { MullionError, messageOf } from '../../shared/errors';
import { resolveUserPath } from '../../shared/user-paths';
import { appCommand, type AppContext } from '../app-context';
import { coordinate, extent, idOf, windowFocused, windowSettled, focusRequestOf } from '../common';
import { internal } from '../define';
import { taskArgument } from '../projects/common';
import { pathArgument } from '../fields';

const id = idOf('window');
const one = { input: z.strictObject({ id }), positional: ['id'] } as const;

function setPinned({ store }: AppContext, window: string, pinned: boolean): { pinned: boolean } {
  store.dispatch({ kind: 'pinWindow', window, pinned });
  return { pinned };
}

export const windowCommands = [
  appCommand({
    name: 'window.move',
    summary: 'Move or resize a window.',
    grant: 'arrange',
    targets: ({ id }) => ({ window: id }),
    input: z.strictObject({
      id,
      x: coordinate.optional().describe('Its left edge.'),
      y: coordinate.optional().describe('Its top edge.'),
      width: extent.optional().describe('Its width.'),
      height: extent.optional().describe('Its height.'),
    }),
    positional: ['id'],
    async run({ id: window, ...bounds }, context) {
      context.store.dispatch({ kind: 'moveWindow', window, bounds });
      await windowSettled(context, window);
      const { state } = context.store;
      return { bounds: currentBoundsOf(state, windowOf(state, window)) };
    },
  }),

  appCommand({
    ...one,
    name: 'window.focus',
    summary: 'Focus a window. From a pane, only while its task has focus.',
    grant: 'read',
    async run({ id: window }, context) {
      const granted = context.store.dispatch({
        kind: 'focusWindow',
        window,
        focusRequest: focusRequestOf(context),
      });
      return { focused: granted && (await windowFocused(context, window)) };
    },
    isNo: ({ focused }) => !focused,
  }),

  appCommand({
    ...one,
    name: 'window.raise',
    summary: 'Bring a window to the front, without focusing it.',
    grant: 'arrange',
    targets: ({ id }) => ({ window: id }),
    run({ id: window }, { store }) {
      store.dispatch({ kind: 'raiseWindow', window });
      return {};
    },
  }),

  appCommand({
    ...one,
    name: 'window.maximise',
    summary: 'Maximise a window, or restore a maximised one.',
    grant: 'arrange',
    targets: ({ id }) => ({ window: id }),
    async run({ id: window }, context) {
      const maximised = !windowOf(context.store.state, window).maximised;
      context.store.dispatch({ kind: 'maximiseWindow', window, maximised });
      await windowSettled(context, window);
      return { maximised: find(context.store.state.windows, window)?.maximised ?? false };
    },
  }),

  appCommand({
    ...one,
    name: 'window.minimise',
    summary: 'Minimise a window.',
    grant: 'arrange',
    targets: ({ id }) => ({ window: id }),
    run({ id: window }, { store }) {
      store.dispatch({ kind: 'minimiseWindow', window });
      return {};
    },
  }),

  appCommand({
    ...one,
    name: 'window.pin',
    summary: 'Keep a window where it is: a move from outside is undone.',
    grant: 'arrange',
    targets: ({ id }) => ({ window: id }),
    run: (input, context) => setPinned(context, input.id, true),
  }),

  appCommand({
    ...one,
    name: 'window.unpin',
    summary: 'Let a pinned window be moved again.',
    grant: 'arrange',
    targets: ({ id }) => ({ window: id }),
    run: (input, context) => setPinned(context, input.id, false),
  }),

  appCommand({
    name: 'window.sidebar',
    summary: "Show the tasks of all projects beside a window's content.",
    grant: 'arrange',
    targets: ({ id }) => ({ window: id }),
    mcp: false,
    input: z.strictObject({ id, hide: z.boolean().default(false).describe('Hide them.') }),
    positional: ['id'],
    run({ id: window, hide }, { store }) {
      store.dispatch({ kind: 'showPanel', window, panel: 'sidebar', shown: !hide });
      return { sidebar: !hide };
    },
  }),

  appCommand({
    ...internal,
    name: 'window.dock',
    summary: "Show the log and the problems below a window's content.",
    input: z.strictObject({ id, hide: z.boolean() }),
    run({ id: window, hide }, { store }) {
      store.dispatch({ kind: 'showPanel', window, panel: 'dock', shown: !hide });
      return {};
    },
  }),

  appCommand({
    name: 'window.close',
    summary: 'Close a window and end its panes. Closing the last window quits, and its panes live on.',
    grant: 'close',
    targets: ({ id }) => ({ window: id }),
    input: z.strictObject({ id, moveTabsTo: id.optional().describe('Move its tabs to this window first.') }),
    positional: ['id'],
    run({ id: window, moveTabsTo }, { store }) {
      store.dispatch({ kind: 'closeWindow', window, moveTabsTo });
      return {};
    },
  }),

  appCommand({
    name: 'window.screenshot',
    summary: 'Write a PNG of a window.',
    grant: 'read-panes',
    targets: ({ id }) => ({ window: id }),
    input: z.strictObject({ id, file: pathArgument('new-file').describe('The file to write.') }),
    positional: ['id', 'file'],
    async run(input, context) {
      await windowSettled(context, windowOf(context.store.state, input.id).id);
      const file = resolveUserPath(input.file, context.caller.cwd);
      const png = await context.electron.screenshot(input.id);
      await writeFile(file, png).catch((cause: unknown) => {
        throw new MullionError('unwritable', `Cannot write ${file}: ${messageOf(cause)}`);
      });
      return { file };
    },
  }),

  appCommand({
    name: 'focus.belongs-to',
    summary: 'Say whether a task owns the focused window.',
    grant: 'read',
    input: z.strictObject({ task: taskArgument }),
    positional: ['task'],
    run({ task }, { store: { state }, pane }) {
      const tasks = findTasks(state, task, find(state.panes, pane)?.project);
      const attachedTo = taskOfFocusedAttached(state);
      return { belongs: tasks.some(({ id }) => id === attachedTo || focusedWindowBelongsToTask(state, id)) };
    },
    isNo: ({ belongs }) => !belongs,
  }),

  appCommand({
    name: 'attention.next',
    summary: 'Go to the pane that has waited longest for you.',
    grant: 'arrange',
    targets: 'all',
    input: z.strictObject({}),
    run(_, context) {
      const { state } = context.store;
      const waiting = waitingPanes(state);
      // A blocked pane stays in the list while it is focused, so start after it.
      const pane = waiting[(waiting.findIndex((each) => each === focusedPane(state)) + 1) % waiting.length];
      const went =
        pane &&
        context.store.dispatch({
          kind: 'select',
          tab: pane.tab,
          pane: pane.id,
          focusRequest: focusRequestOf(context),
          raise: true,
        });
      return { pane: went ? pane.id : null };
    },
    isNo: ({ pane }) => pane === null,
  }),
] as const;
