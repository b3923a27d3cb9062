import type { Effect } from '../model/effects';
import type { Store } from '../model/store';
import type { PaneEffect } from './panes/pane-effects';
import { runFrameEffect } from './windows/frame-effects';
import type { Windowing } from './windows/windowing';

interface Parts {
  store: Store;
  windowing: Windowing;
  runPaneEffect(this: void, effect: PaneEffect): Promise<void>;
  /** Called once the keeper has done all that it was asked to. */
  exit(this: void): void;
}

/** A keeper that hangs must not keep the app from quitting. */
const QUIT_TIMEOUT_MS = 5000;

/** Carries out what the reducer asks for. The journal takes `log` and `drift` from the transitions itself. */
export function effectRunner({ store, windowing, runPaneEffect, exit }: Parts): (effect: Effect) => void {
  const { frames, page, observer } = windowing;
  const pending = new Set<Promise<void>>();

  return (effect) => {
    if ('frame' in effect) runFrameEffect({ store, frames, page, inspector: observer.inspector }, effect);
    else if (effect.kind === 'scrollToEnd') page.send({ type: 'scrollToEnd', pane: effect.pane });
    else if ('pane' in effect) {
      const work = runPaneEffect(effect)
        .catch((error: unknown) => console.error(error))
        .finally(() => pending.delete(work));
      pending.add(work);
    } else if (effect.kind === 'observe') observer.observeAfter(effect.afterMs);
    else if (effect.kind === 'restartRenderer') page.kill();
    else if (effect.kind === 'refillPool') {
      setTimeout(() => store.dispatch({ kind: 'refillPool' }), effect.afterMs);
    } else if (effect.kind === 'quit') {
      observer.stop();
      setTimeout(exit, QUIT_TIMEOUT_MS);
      // After this turn of the event loop, in which the command that quit sends its reply.
      void Promise.all(pending).then(() => setImmediate(exit));
    }
  };
}
