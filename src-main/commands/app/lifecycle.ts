import { z } from 'zod';
import { errorBody } from '../../shared/errors';
import { bundleHashOf } from '../../shared/install';
import { answers } from '../../shared/sockets';
import { callApp } from '../app-client';
import { appCommand } from '../app-context';
import { focusFlag, keeperOf } from '../common';
import { cliCommand, type Context } from '../define';
import { processEnded } from '../process-ended';
import type { Started } from './launch';
import { readyCommand } from './ready';

const endPanes = z.boolean().default(false).describe('End every pane too.');

/** Only the app can end panes permanently: it must also take them out of the saved session. */
async function hasPanesButNoApp({ pane, paths }: Context): Promise<boolean> {
  return pane === null && !(await answers(paths.socket('app'))) && (await answers(paths.socket('keeper')));
}

const quitCommand = appCommand({
  name: 'app.quit',
  summary: 'Quit. Panes live on, and come back with the next start.',
  grant: 'quit',
  targets: 'all',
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
});

export const serverBuildCommand = appCommand({
  name: 'app.server-build',
  summary: 'Say which build of the coordination server this app would start.',
  grant: 'read',
  hidden: true,
  input: z.strictObject({}),
  run: () => bundleHashOf('server'),
});

export const lifecycleCommands = [
  cliCommand({
    name: 'start',
    summary: 'Start Mullion, or find it running. Returns once a window has painted.',
    grant: 'read',
    input: z.strictObject({ focus: focusFlag }),
    async run({ focus }, context): Promise<Started> {
      const app = await (await import('./launch')).startApp(focus, context);
      // Only a person at a terminal gets notices.
      if (!focus && !app.virtualDisplay)
        context.notice?.('Focus stays here. To go to the window, run: mullion start --focus');
      return app;
    },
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
    // The app checks `app.quit`, which this calls.
    targets: 'none',
    input: z.strictObject({ endPanes }),
    async run(input, context) {
      if (input.endPanes && (await hasPanesButNoApp(context)))
        await (await import('./launch')).startApp(false, context);
      try {
        const { pid } = await callApp<typeof quitCommand>('app.quit', input, context);
        await processEnded('Mullion', pid);
        return { wasRunning: true };
      } catch (error) {
        if (errorBody(error).code !== 'not-running') throw error;
        return { wasRunning: false };
      }
    },
    print: ({ wasRunning }) => (wasRunning ? '' : 'Mullion was not running.'),
  }),

  readyCommand,

  serverBuildCommand,

  quitCommand,
] as const;
