import { z } from 'zod';
import { identifyProject } from '../../git/project-identity';
import { findTask } from '../../model/tasks';
import { find, terminalTabOf } from '../../model/queries';
import { VIEWS, type TaskId } from '../../model/state';
import { checkedPaneSpec } from '../../launch/programs';
import { label } from '../../shared/text-schemas';
import { appCommand, type AppContext } from '../app-context';
import {
  commandLine,
  environmentFor,
  newWindowCorner,
  focusFlag,
  idOf,
  panesStarted,
  windowSettled,
  focusRequestOf,
} from '../common';
import { worktreePathOf } from '../projects/task-worktree';
import { checkedOnHost } from './remote';
import { pathArgument } from '../fields';

const id = idOf('tab');
const destination = {
  window: idOf('window').optional().describe('The window to open it in. By default, the one focused last.'),
  newWindow: z.boolean().default(false).describe('Open it in a new window.'),
  focus: focusFlag,
};

/** The caller's folder, unless the task works in another project or a worktree. */
function defaultFolder(context: AppContext, word: string | undefined): string {
  const { store, caller } = context;
  if (word === undefined) return caller.cwd;
  const { root } = identifyProject(caller.cwd);
  const task = findTask(store.state, word, root);
  return task && (worktreePathOf(context, task) || task.project !== root) ? task.cwd : caller.cwd;
}

/** A tab that a pane opens joins its task, so that the pane may read and close it. */
function callersTask({ store: { state }, pane }: AppContext): TaskId | undefined {
  const caller = find(state.panes, pane);
  return caller && terminalTabOf(state, caller.tab).task;
}

export const newTabCommand = appCommand({
  name: 'tab.new',
  summary: 'Open a tab in the background.',
  grant: 'start',
  targets: ({ task }) => ({ task }),
  input: z.strictObject({
    ...destination,
    task: label
      .meta({ argument: 'task' })
      .optional()
      .describe("Its task, which is created if need be. By default a new one, or from a pane that pane's."),
    title: label.optional().describe('Its title. By default, the program sets it.'),
    cwd: pathArgument('cwd').optional().describe('The folder to start in. By default, the current one.'),
    command: commandLine,
  }),
  trailing: 'command',
  async run({ cwd, command, focus, ...rest }, context) {
    const launch = { cwd: cwd ?? defaultFolder(context, rest.task), command };
    const spec = checkedPaneSpec(launch, context.caller.cwd, await environmentFor(context, command));
    const splits = { leaf: await checkedOnHost(context, spec) };
    const { tab, window, panes } = context.store.dispatch({
      kind: 'openTab',
      ...rest,
      task: rest.task ?? callersTask(context),
      splits,
      focusRequest: focusRequestOf(context, focus),
    });
    await Promise.all([panesStarted(context, panes), rest.newWindow && windowSettled(context, window)]);
    return { tab, pane: panes[0] as string, window };
  },
});

export const tabCommands = [
  newTabCommand,

  appCommand({
    name: 'tab.select',
    summary: 'Make a tab the active one in its window.',
    grant: 'arrange',
    targets: ({ id }) => ({ tab: id }),
    input: z.strictObject({ id, focus: focusFlag }),
    positional: ['id'],
    run: (input, context) => ({
      selected: context.store.dispatch({
        kind: 'select',
        tab: input.id,
        focusRequest: focusRequestOf(context),
        raise: input.focus,
      }),
    }),
    isNo: ({ selected }) => !selected,
    print: ({ selected }) =>
      selected ? '' : 'Another task has focus, so your tab was marked for attention.',
  }),

  appCommand({
    name: 'tab.close',
    summary: 'Close a tab, and end its panes.',
    grant: 'close',
    targets: ({ id }) => ({ tab: id }),
    input: z.strictObject({ id }),
    positional: ['id'],
    run(input, { store }) {
      store.dispatch({ kind: 'closeTab', tab: input.id });
      return {};
    },
  }),

  appCommand({
    name: 'tab.reopen',
    summary: 'Reopen the last closed tab. Shells start; other commands wait for a key.',
    grant: 'start',
    targets: 'none',
    input: z.strictObject(destination),
    async run({ focus, ...to }, context) {
      const { tab, window, panes } = context.store.dispatch({
        kind: 'reopenTab',
        ...to,
        focusRequest: focusRequestOf(context, focus),
      });
      await panesStarted(context, panes);
      return { tab, window };
    },
  }),

  appCommand({
    name: 'tab.rename',
    summary: 'Set the title of a tab.',
    grant: 'arrange',
    targets: ({ id }) => ({ tab: id }),
    input: z.strictObject({
      id,
      title: label
        .meta({ argument: 'text' })
        .optional()
        .describe('Without one, the program sets the title again.'),
    }),
    positional: ['id', 'title'],
    run(input, { store }) {
      store.dispatch({ kind: 'renameTab', tab: input.id, title: input.title ?? null });
      return {};
    },
  }),

  appCommand({
    name: 'tab.move',
    summary: 'Move a tab within its window, or into another.',
    grant: 'arrange',
    targets: ({ id }) => ({ tab: id }),
    input: z.strictObject({
      id,
      window: idOf('window').describe('The window that receives it.'),
      index: z.int().nonnegative().optional().describe('Its place in the strip, from 0. By default, last.'),
      focus: focusFlag,
    }),
    positional: ['id'],
    run({ id: tab, window, index, focus }, context) {
      context.store.dispatch({
        kind: 'moveTab',
        tab,
        window,
        index,
        focusRequest: focusRequestOf(context, focus),
      });
      return { window };
    },
  }),

  appCommand({
    name: 'tab.tear-off',
    summary: 'Move a tab, live, into a window of its own.',
    grant: 'arrange',
    targets: ({ id }) => ({ tab: id }),
    input: z.strictObject({
      id,
      ...newWindowCorner,
      focus: focusFlag,
    }),
    positional: ['id'],
    async run({ id: tab, x, y, focus }, context) {
      const window = context.store.dispatch({
        kind: 'tearOff',
        tab,
        at: { x, y },
        focusRequest: focusRequestOf(context, focus),
      });
      await windowSettled(context, window);
      return { window };
    },
  }),

  appCommand({
    name: 'view.open',
    summary: 'Show a built-in view in a tab.',
    grant: 'arrange',
    targets: ({ window }) => (window === undefined ? 'all' : { window }),
    input: z.strictObject({ view: z.enum(VIEWS).describe('The view.'), ...destination }),
    positional: ['view'],
    async run({ focus, ...rest }, context) {
      const opened = context.store.dispatch({
        kind: 'openView',
        ...rest,
        focusRequest: focusRequestOf(context, focus),
      });
      await windowSettled(context, opened.window);
      return opened;
    },
  }),
] as const;
