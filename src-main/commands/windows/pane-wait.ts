import { setTimeout as sleep } from 'node:timers/promises';
import { runInNewContext } from 'node:vm';
import { z } from 'zod';
import { AsyncSignal } from '../../shared/async-signal';
import type { ViewerEvent, ViewerRequest } from '../../keeper/protocol';
import { find, paneOf } from '../../model/queries';
import type { PaneId } from '../../model/state';
import { MullionError, messageOf } from '../../shared/errors';
import { appCommand, type AppContext } from '../app-context';
import { idOf, keeperOf, panesStarted } from '../common';
import { refuseIfCancelled, timeoutFlag, timeoutMsOf } from '../waiting';

/** The match blocks main's thread, and so every window. */
const MATCH_LIMIT_MS = 250;
/** Under a flood, reading the pane takes at most about a fifth of the time. */
const IDLE_FACTOR = 4;

function patternOf(source: string): RegExp {
  try {
    return new RegExp(source);
  } catch (cause) {
    throw new MullionError('usage', `--match: ${messageOf(cause)}`, { cause });
  }
}

function lastMatch(pattern: RegExp, text: string): string | undefined {
  const match = (): string | undefined => text.split('\n').findLast((line) => pattern.test(line));
  try {
    // Nothing else can stop a regular expression that backtracks for ever.
    return runInNewContext('match()', { match }, { timeout: MATCH_LIMIT_MS }) as string | undefined;
  } catch (cause) {
    throw new MullionError('too-slow', `${pattern} takes over ${MATCH_LIMIT_MS} ms to match. Simplify it.`, {
      cause,
    });
  }
}

/** Calls `changed` whenever the pane writes, or the model changes its status. Returns the function that stops it. */
function watchPane(context: AppContext, pane: PaneId, changed: () => void): () => void {
  const viewer = keeperOf(context).openViewer((event) => {
    viewer.post({ type: 'ack', pane, receipt: (event as ViewerEvent).receipt } satisfies ViewerRequest);
    changed();
  });
  viewer.post({ type: 'attach', pane, ticket: 0, size: null, from: null } satisfies ViewerRequest);
  const unsubscribe = context.store.subscribe(({ before, state }) => {
    if (before.panes[pane]?.status !== state.panes[pane]?.status) changed();
  });
  return () => {
    unsubscribe();
    viewer.close();
  };
}

export const paneWaitCommand = appCommand({
  name: 'pane.wait',
  summary: "Wait until a line of a pane's text, scrollback included, matches. Print the last that does.",
  grant: 'read-panes',
  targets: ({ id }) => ({ pane: id }),
  input: z.strictObject({
    id: idOf('pane'),
    match: z.string().min(1).max(4096).describe('A JavaScript regular expression.'),
    timeout: timeoutFlag,
  }),
  positional: ['id'],
  async run({ id, match, timeout }, context): Promise<{ line: string | null }> {
    const { store, signal } = context;
    const pattern = patternOf(match);
    const limit = timeout === undefined ? [] : [AbortSignal.timeout(Math.ceil(timeoutMsOf(timeout)))];
    await panesStarted(context, [paneOf(store.state, id).id]);
    const wakeUp = new AsyncSignal();
    let hasChanged: boolean;
    const stop = watchPane(context, id, () => {
      hasChanged = true;
      wakeUp.notify();
    });
    const over = AbortSignal.any([signal, ...limit]);
    try {
      for (;;) {
        hasChanged = false;
        const [status, started] = [find(store.state.panes, id)?.status, performance.now()];
        const line = status && lastMatch(pattern, await keeperOf(context).read(id));
        if (line !== undefined) return { line };
        if (status !== 'running')
          throw new MullionError('pane-ended', `Pane ${id} ended, and no line matches.`);
        refuseIfCancelled(signal);
        if (limit[0]?.aborted) return { line: null };
        await sleep((performance.now() - started) * IDLE_FACTOR);
        if (!hasChanged && !over.aborted) await wakeUp.next(over);
      }
    } finally {
      stop();
    }
  },
  print: ({ line }) => line ?? 'Timed out.',
  isNo: ({ line }) => line === null,
});
