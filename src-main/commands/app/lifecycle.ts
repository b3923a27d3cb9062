import { z } from 'zod';
import { frameOf, recentWindows } from '../../model/queries';
import type { State, Window } from '../../model/state';
import { MullionError, errorBody } from '../../shared/errors';
import { buildOf } from '../../shared/install';
import { dial } from '../../shared/sockets';
import { callApp } from '../app-client';
import { appCommand } from '../app-context';
import { callingPane } from '../calling-pane';
import { focusFlag, keeperOf, windowFocused, focusRequestOf } from '../common';
import { cliCommand, type Context } from '../define';
import { processEnded } from '../process-ended';
import type { Started } from './launch';

const FIRST_PAINT_MS = 30_000;
/** How long the other windows may lag behind the first. */
const STRAGGLERS_MS = 5000;

const endPanes = z.boolean().default(false).describe('End every pane too.');

function paintedWindows(state: State): Window[] {
  return recentWindows(state).filter((window) => frameOf(state, window).established);
}

function isComplete(state: State): boolean {
  const panesUp = Object.values(state.panes).every((pane) => pane.status !== 'starting');
  return panesUp && paintedWindows(state).length === recentWindows(state).length;
}

/** Only the app can end panes for good: it must also take them out of the saved desk. */
async function hasPanesButNoApp(context: Context): Promise<boolean> {
  const answers = async (name: 'app' | 'keeper'): Promise<boolean> =>
    (await dial(context.paths.socket(name)))?.destroy() !== undefined;
  return !callingPane(context) && !(await answers('app')) && (await answers('keeper'));
}

export const lifecycleCommands = [
  cliCommand({
    name: 'start',
    summary: 'Start Mullion, or find it running. Returns once a window has painted.',
    grant: 'read',
    input: z.strictObject({ focus: focusFlag }),
    run: async ({ focus }, context): Promise<Started> => (await import('./launch')).startApp(focus, context),
    print: ({ pid, started, virtualDisplay }) =>
      `Mullion ${started ? 'has started' : 'is already running'} (pid ${pid}).` +
      (virtualDisplay
        ? `\nThere is no display, so it runs on a virtual one, ${virtualDisplay}, which ends with it.`
        : ''),
  }),

  cliCommand({
    name: 'quit',
    summary: 'Quit. Panes live on, and come back with the next start.',
    grant: 'quit',
    input: z.strictObject({ endPanes }),
    async run(input, context) {
      if (input.endPanes && (await hasPanesButNoApp(context)))
        await (await import('./launch')).startApp(false, context);
      try {
        const { pid } = (await callApp('app.quit', input, context)) as { pid: number };
        await processEnded('Mullion', pid);
        return { wasRunning: true };
      } catch (error) {
        if (errorBody(error).code !== 'not-running') throw error;
        return { wasRunning: false };
      }
    },
    print: ({ wasRunning }) => (wasRunning ? '' : 'Mullion was not running.'),
  }),

  appCommand({
    name: 'app.ready',
    summary: 'Wait for a window to paint.',
    grant: 'read',
    hidden: true,
    input: z.strictObject({ focus: focusFlag }),
    async run({ focus }, context) {
      const { store } = context;
      await store.until(
        (state) => state.phase === 'quitting' || paintedWindows(state).length > 0,
        FIRST_PAINT_MS,
      );
      await store.until((state) => state.phase === 'quitting' || isComplete(state), STRAGGLERS_MS);
      if (store.state.phase === 'quitting') throw new MullionError('quitting', 'Mullion is quitting.');
      const window = paintedWindows(store.state)[0]?.id;
      if (!window)
        throw new MullionError(
          'timeout',
          'Mullion is running, but no window has painted. Try: mullion doctor',
        );
      if (store.dispatch({ kind: 'focusWindow', window, focusRequest: focusRequestOf(context, focus) }))
        await windowFocused(context, window);
      return { pid: process.pid, window };
    },
  }),

  appCommand({
    name: 'app.server-build',
    summary: 'Say which build of the coordination server this app would start.',
    grant: 'read',
    hidden: true,
    input: z.strictObject({}),
    run: () => buildOf('server'),
  }),

  appCommand({
    name: 'app.quit',
    summary: 'Quit. Panes live on, and come back with the next start.',
    grant: 'quit',
    hidden: true,
    input: z.strictObject({ endPanes }),
    run(input, context) {
      const { store } = context;
      if (input.endPanes) {
        keeperOf(context);
        for (const tab of Object.keys(store.state.tabs)) store.dispatch({ kind: 'closeTab', tab });
      }
      store.dispatch({ kind: 'quit' });
      return { pid: process.pid };
    },
  }),
] as const;
