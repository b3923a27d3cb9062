import type { Effect, PaneEffect } from '../model/effects';
import type { Store } from '../model/store';
import { messageOf, systemCode } from '../shared/errors';
import { setProblem } from './store';
import { runFrameEffect } from './windows/frame-effects';
import type { Windowing } from './windows/windowing';

interface Parts {
  store: Store;
  windowing: Windowing;
  runPaneEffect(this: void, effect: PaneEffect): Promise<void>;
  hasKeeper(this: void): boolean;
  /** Called once the keeper has done all that it was asked to. */
  exit(this: void, signalled: boolean): void;
}

/** A keeper that hangs must not keep the app from quitting. */
const QUIT_TIMEOUT_MS = 5000;
/** The link to the keeper reports these itself. */
const KEEPER_FAILURES = ['keeper-lost', 'keeper-hung'];

export function effectRunner({
  store,
  windowing,
  runPaneEffect,
  hasKeeper,
  exit,
}: Parts): (effect: Effect) => void {
  const { frames, firstFrames, page, observer } = windowing;
  const pending = new Set<Promise<void>>();
  let confirmation: NodeJS.Timeout | undefined;

  function reportFailure({ kind, pane }: PaneEffect, error: unknown): void {
    console.error(error);
    if (KEEPER_FAILURES.includes(systemCode(error) ?? '')) return;
    const failed = kind === 'endPane' ? 'was closed, but may still be running' : 'could not be restored';
    setProblem(store, 'panes', `Pane ${pane} ${failed}: ${messageOf(error)}`);
  }

  return (effect) => {
    if (
      effect.kind === 'focusFrame' &&
      store.state.frames[effect.frame]?.lastObserved?.onCurrentDesktop === false
    )
      observer.inspector.activateOnItsDesktop(effect.frame);
    if (effect.kind === 'placeFrame' && store.state.frames[effect.frame]?.lastObserved?.fullscreen)
      observer.inspector.leaveFullscreen(effect.frame);
    switch (effect.kind) {
      case 'createFrame':
      case 'destroyFrame':
      case 'showFrame':
      case 'showFrameAgain':
      case 'placeFrame':
      case 'focusFrame':
      case 'minimiseFrame':
      case 'attachContent':
      case 'refocusContent':
        return firstFrames.schedule(effect, store.state.frames[effect.frame]?.overlay ?? false, () =>
          runFrameEffect({ store, frames, page }, effect),
        );
      case 'fullscreenFrame':
        return observer.inspector.enterFullscreen(effect.frame);
      case 'raiseFrame':
        runFrameEffect({ store, frames, page }, effect);
        return observer.inspector.raise(effect.frame);
      case 'sendFrameToDesktop':
        return observer.inspector.sendToDesktop(effect.frame, effect.desktop);
      case 'startPane':
      case 'endPane':
      case 'revivePane':
      case 'clearAttention':
      case 'updateRecoveryInfo':
      case 'markSeen': {
        const work = runPaneEffect(effect)
          .catch((error: unknown) => reportFailure(effect, error))
          .finally(() => pending.delete(work));
        return void pending.add(work);
      }
      case 'markForeign':
      case 'placeForeign':
      case 'raiseForeign':
      case 'focusForeign':
        return observer.inspector.runForeignEffect(effect, store.state.monitors);
      case 'scrollToEnd':
        return page.send({ type: 'scrollToEnd', pane: effect.pane });
      case 'observe':
        return observer.observeAfter(effect.afterMs);
      case 'restartRenderer':
        return page.kill();
      case 'refillPool':
        return void setTimeout(() => store.dispatch({ kind: 'refillPool' }), effect.afterMs);
      case 'confirmEnds':
        clearTimeout(confirmation);
        // A keeper that is lost may have died. Connecting to the next one decides that, and asks again.
        confirmation = setTimeout(
          () => hasKeeper() && store.dispatch({ kind: 'confirmEnds' }),
          effect.afterMs,
        );
        return;
      case 'quit':
        observer.stop();
        setTimeout(exit, QUIT_TIMEOUT_MS, effect.signalled);
        // After this turn of the event loop, in which the command that quit sends its reply.
        return void Promise.all(pending).then(() => setImmediate(exit, effect.signalled));
      case 'log':
      case 'drift':
      case 'notify':
        // The journal and the notification service subscribe to the store for these.
        return;
      default:
        return effect satisfies never;
    }
  };
}
