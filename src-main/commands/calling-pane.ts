import { MullionError } from '../shared/errors';
import { PaneTokens } from '../permissions/pane-tokens';
import type { Context } from './define';

export const FROM_ELSEWHERE = 'from the command palette, or from a terminal outside Mullion';

/** The pane of this instance that a command line runs in, if any. It needs no app. */
export function callingPane({ paths, caller: { env } }: Context): string | null {
  return env.MULLION_TOKEN ? new PaneTokens(paths).paneOf(env.MULLION_TOKEN) : null;
}

export function operatorOnly(): MullionError {
  return new MullionError(
    'grant-needed',
    `This needs the "operator" grant, which no pane can have. Run it ${FROM_ELSEWHERE}.`,
  );
}
