// Inputs and waits that several commands share.
import { z } from 'zod';
import type { Keeper } from '../keeper/port';
import type { FocusRequest } from '../model/actions/focus';
import { find, isSettled } from '../model/queries';
import type { PaneId, WindowId } from '../model/state';
import { MullionError } from '../shared/errors';
import type { Environment } from '../shared/environment';
import { systemText } from '../shared/text-schemas';
import type { AppContext } from './app-context';
import { nameArgument } from './fields';

const TIMEOUT_MS = 15_000;
/** X11 coordinates are 16-bit. */
const MAX_COORDINATE = 32_000;

export const idOf = (noun: 'window' | 'tab' | 'pane'): z.ZodString =>
  nameArgument(noun).describe(`The ${noun}'s id.`);
export const coordinate = z.int().min(-MAX_COORDINATE).max(MAX_COORDINATE);
export const extent = z
  .int()
  .positive()
  .max(MAX_COORDINATE / 2);
export const focusFlag = z.boolean().default(false).meta({ argument: 'focus' }).describe('Focus it.');
export const commandLine = z
  .array(systemText)
  .optional()
  .describe('The program and its arguments. By default, your shell.');

export function focusRequestOf({ pane }: AppContext, wanted = true): FocusRequest {
  if (!wanted) return null;
  return pane === null ? 'operator' : { pane };
}

/** The environment that a command would run in. A shell needs no wait for the login shell. */
export async function environmentFor(context: AppContext, command?: string[] | null): Promise<Environment> {
  return command?.length ? context.loginEnvironment() : context.environment;
}

export function keeperOf(context: AppContext): Keeper {
  const keeper = context.keeper();
  if (!keeper)
    throw new MullionError('no-keeper', 'The process that runs the terminals is restarting. Try again.');
  return keeper;
}

/** Waits until each pane has a pid, and fails with the reason if one could not start. */
export async function panesStarted({ store }: AppContext, ids: PaneId[]): Promise<void> {
  // By the time this resumes, a quick set-up may have ended, and its pane be starting again.
  const haveStarted = await store.until(
    ({ panes }) => ids.every((id) => panes[id]?.status !== 'starting'),
    TIMEOUT_MS,
  );
  for (const id of ids) {
    const pane = store.state.panes[id];
    if (pane?.error) throw new MullionError('start-failed', `Pane ${id} could not start: ${pane.error}`);
    if (!haveStarted && pane?.status === 'starting')
      throw new MullionError('timeout', `Pane ${id} has not started yet.`);
  }
}

/** Waits until a window is painted and in place, so that a script's next step finds it there. */
export async function windowSettled({ store }: AppContext, id: WindowId): Promise<void> {
  await store.until((state) => {
    const window = find(state.windows, id);
    return !window || isSettled(state, window);
  }, TIMEOUT_MS);
}

/** The system may refuse focus, so this waits only briefly. */
export async function windowFocused({ store }: AppContext, id: WindowId): Promise<boolean> {
  return store.until(({ focus }) => focus.window === id, 1500);
}

/** Where a torn-off tab's or pane's window goes. */
export const newWindowCorner = {
  x: coordinate.optional().describe("The window's left edge."),
  y: coordinate.optional().describe("The window's top edge."),
};
