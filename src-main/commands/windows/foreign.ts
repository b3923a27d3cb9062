// Other programs' windows, and the installed applications that open them.
import { homedir } from 'node:os';
import { z } from 'zod';
import type { Application } from '../../launch/applications';
import { describeRect } from '../../model/drift-text';
import { attachedWindows, attachmentOf, foreignWindowOf, foreignWindows } from '../../model/foreign/queries';
import { isAttachedSettled } from '../../model/foreign/reconcile';
import type { Rect } from '../../model/geometry';
import { find } from '../../model/queries';
import type { State } from '../../model/state';
import { MullionError } from '../../shared/errors';
import { isRemote } from '../../shared/is-remote';
import { isFolder } from '../../shared/user-paths';
import { appCommand, type AppContext } from '../app-context';
import { taskOfPane } from '../authorise';
import { coordinate, extent, focusFlag, focusRequestOf } from '../common';
import { internal } from '../define';
import { nameArgument } from '../fields';
import { requiredTask, taskArgument } from '../projects/common';
import type { newTabCommand } from './tab';
import { startWindowedProgram } from './windowed-program';

const SETTLE_TIMEOUT_MS = 5000;
/** The system may refuse focus, so the wait for it is brief. */
const FOCUS_TIMEOUT_MS = 1500;

export interface ForeignSummary {
  nativeId: number;
  title: string;
  app: string;
  pid: number | null;
  /** With its title bar and borders. */
  bounds: Rect;
  /** False while it is minimised or on another virtual desktop. */
  shown: boolean;
  focused: boolean;
  /** The name of the task that it is attached to. */
  task: string | null;
}

function summarise(state: State, nativeId: number): ForeignSummary {
  const { title, app, pid, bounds, shown } = foreignWindowOf(state, nativeId);
  const task = find(state.tasks, attachmentOf(state, nativeId)?.task)?.name ?? null;
  return { nativeId, title, app, pid, bounds, shown, focused: state.foreign.focused === nativeId, task };
}

const summariseAll = (state: State): ForeignSummary[] =>
  foreignWindows(state).map(({ nativeId }) => summarise(state, nativeId));

/** For `state`, which any pane may run: without the grant, the list is empty. */
export function foreignSeenBy({ store: { state }, grants, pane, caller }: AppContext): ForeignSummary[] {
  const holders = [pane, taskOfPane(state, pane)].flatMap((holder) => holder ?? []);
  const mayList = pane === null ? !caller.isPreapproved : grants.allows('other-windows', holders);
  return mayList ? summariseAll(state) : [];
}

function describe({ nativeId, app, title, bounds, task }: ForeignSummary): string {
  return `${nativeId}  ${describeRect(bounds)}  ${app}  ${title}${task === null ? '' : `  (task ${task})`}`;
}

function requireProbe({ electron }: AppContext): void {
  const probe = electron.probe();
  if ('error' in probe)
    throw new MullionError('unsupported', `Other programs' windows cannot be seen here. ${probe.error}`);
}

export async function attachedSettled({ store }: AppContext): Promise<void> {
  await store.until(
    (state) => attachedWindows(state).every((each) => isAttachedSettled(state, each)),
    SETTLE_TIMEOUT_MS,
  );
}

async function whenSettled(context: AppContext, nativeId: number): Promise<ForeignSummary> {
  await attachedSettled(context);
  return summarise(context.store.state, nativeId);
}

function applicationNamed(all: Application[], given: string): Application {
  const wanted = given.toLowerCase().replace(/\.desktop$/, '');
  const found =
    all.find(({ id }) => id.toLowerCase() === wanted) ??
    all.find(({ name }) => name.toLowerCase() === wanted);
  if (found) return found;
  throw new MullionError(
    'unknown-app',
    `No application "${given}" is installed. List them with: mullion app list`,
  );
}

const nativeId = z
  .int()
  .positive()
  .meta({ argument: 'other-window' })
  .describe('Its X11 window id or HWND, as "window others" lists it.');
const permission = { grant: 'other-windows', targets: 'all' } as const;
const one = { ...permission, input: z.strictObject({ nativeId }), positional: ['nativeId'] } as const;

export const foreignCommands = [
  appCommand({
    ...permission,
    name: 'window.others',
    summary: "List other programs' windows, front first.",
    input: z.strictObject({}),
    run(_, context) {
      requireProbe(context);
      return summariseAll(context.store.state);
    },
    print: (windows) => windows.map(describe).join('\n') || 'No other program has a window.',
  }),

  appCommand({
    ...one,
    name: 'window.attach',
    summary: "Attach another program's window to a task.",
    input: z.strictObject({ nativeId, task: taskArgument }),
    async run({ nativeId, task }, context) {
      requireProbe(context);
      // A script may name a window the moment it opens, before it has been observed.
      await context.store.until(({ foreign }) => nativeId in foreign.windows, FOCUS_TIMEOUT_MS);
      context.store.dispatch({ kind: 'attachWindow', nativeId, task: requiredTask(context, task).id });
      const window = await whenSettled(context, nativeId);
      if (window.task !== null) return window;
      throw new MullionError(
        'not-attached',
        `Window ${nativeId} has closed, or runs with more rights than Mullion.`,
      );
    },
    print: describe,
  }),

  appCommand({
    ...one,
    name: 'window.detach',
    summary: "Detach another program's window from its task. It stays open, where it is.",
    run({ nativeId }, { store }) {
      store.dispatch({ kind: 'detachWindow', nativeId });
      return {};
    },
  }),

  appCommand({
    ...one,
    name: 'window.place',
    summary: 'Move or resize an attached window, with its title bar and borders.',
    input: z.strictObject({
      nativeId,
      x: coordinate.optional().describe('Its left edge.'),
      y: coordinate.optional().describe('Its top edge.'),
      width: extent.optional().describe('Its width.'),
      height: extent.optional().describe('Its height.'),
    }),
    run({ nativeId, ...bounds }, context) {
      context.store.dispatch({ kind: 'moveAttachedWindow', nativeId, bounds });
      return whenSettled(context, nativeId);
    },
    print: describe,
  }),

  appCommand({
    ...one,
    name: 'window.switch',
    summary: "Focus another program's window. From a pane, only while its task has focus.",
    async run({ nativeId }, context) {
      requireProbe(context);
      const { store } = context;
      const granted = store.dispatch({
        kind: 'focusForeignWindow',
        nativeId,
        focusRequest: focusRequestOf(context),
      });
      const hasFocus = ({ foreign, focus }: State): boolean => foreign.focused === nativeId && !focus.window;
      return { focused: granted && (await store.until(hasFocus, FOCUS_TIMEOUT_MS)) };
    },
    isNo: ({ focused }) => !focused,
  }),

  appCommand({
    ...internal,
    name: 'ui.decline-window',
    summary: 'Say that a window is not the one that was opened for a task.',
    input: z.strictObject({ nativeId }),
    run({ nativeId }, { store }) {
      store.dispatch({ kind: 'offerWindow', nativeId, task: null });
      return {};
    },
  }),

  appCommand({
    name: 'app.list',
    summary: 'List the installed applications.',
    grant: 'start',
    targets: 'all',
    mcp: false,
    input: z.strictObject({}),
    run: async (_, { electron }) =>
      (await electron.applications()).map(({ id, name, description }) => ({ id, name, description })),
  }),

  appCommand({
    name: 'app.start',
    summary: 'Start an installed application. One that needs a terminal gets a tab.',
    grant: 'start',
    targets: 'all',
    mcp: false,
    input: z.strictObject({
      app: nameArgument('app').describe('Its id or name, as "app list" gives them.'),
      task: taskArgument
        .optional()
        .describe('The task that its window joins, and whose folder it starts in.'),
      focus: focusFlag.describe("Focus a terminal application's tab."),
    }),
    positional: ['app'],
    async run({ app, task: word, focus }, context) {
      const task = word === undefined ? undefined : requiredTask(context, word);
      const { id, name, command, folder, needsTerminal } = applicationNamed(
        await context.electron.applications(),
        app,
      );
      const cwd = [folder, task?.cwd].find((each) => each && !isRemote(each) && isFolder(each)) ?? homedir();
      if (needsTerminal) {
        const tab = { title: name, task: task?.id, cwd, command, focus };
        return { app: id, pane: (await context.call<typeof newTabCommand>('tab.new', tab)).pane };
      }
      await startWindowedProgram(context, { command, cwd, log: 'applications.log', task: task?.id });
      return { app: id, pane: null };
    },
  }),
] as const;
