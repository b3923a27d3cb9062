import { z } from 'zod';
import { frameOf, recentWindows } from '../../model/queries';
import type { State, Window } from '../../model/state';
import { MullionError } from '../../shared/errors';
import { appCommand } from '../app-context';
import { focusFlag, focusRequestOf, windowFocused } from '../common';

const FIRST_PAINT_MS = 30_000;
/** How long the other windows may lag behind the first. */
const OTHER_WINDOWS_MS = 5000;

function paintedWindows(state: State): Window[] {
  return recentWindows(state).filter((window) => frameOf(state, window).established);
}

function isComplete(state: State): boolean {
  const panesUp = Object.values(state.panes).every((pane) => pane.status !== 'starting');
  return panesUp && paintedWindows(state).length === recentWindows(state).length;
}

export const readyCommand = appCommand({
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
    await store.until((state) => state.phase === 'quitting' || isComplete(state), OTHER_WINDOWS_MS);
    if (store.state.phase === 'quitting') throw new MullionError('quitting', 'Mullion is quitting.');
    const window = paintedWindows(store.state)[0]?.id;
    if (!window)
      throw new MullionError('timeout', 'Mullion is running, but no window has painted. Try: mullion doctor');
    if (store.dispatch({ kind: 'focusWindow', window, focusRequest: focusRequestOf(context, focus) }))
      await windowFocused(context, window);
    return { pid: process.pid, window };
  },
});
