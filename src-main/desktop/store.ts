import { reduce, type Action, type ReplyTo } from '../model/reduce';
import type { State } from '../model/state';
import type { Store, Transition } from '../model/store';

/** Listeners hear of transitions in the order they were reduced, even when one of them dispatches. */
export function createStore(initial: State, now: () => number, onFault: (error: unknown) => void): Store {
  let state = initial;
  const listeners = new Set<(transition: Transition) => void>();
  const untold: Transition[] = [];

  function tell(transition: Transition): void {
    if (untold.push(transition) > 1) return;
    for (const next of untold) {
      for (const listener of listeners) {
        try {
          listener(next);
        } catch (error) {
          onFault(error);
        }
      }
    }
    untold.length = 0;
  }

  const store: Store = {
    get state() {
      return state;
    },

    dispatch<A extends Action>(action: A): ReplyTo<A['kind']> {
      const step = { before: state, action, now: now() };
      const outcome = reduce(state, action, step.now);
      state = outcome.state;
      tell({ ...step, ...outcome });
      return outcome.reply;
    },

    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },

    async until(condition, timeoutMs, signal) {
      if (condition(state)) return true;
      if (signal?.aborted) return false;
      return new Promise((resolve) => {
        const finish = (held: boolean): void => {
          clearTimeout(timer);
          unsubscribe();
          signal?.removeEventListener('abort', giveUp);
          resolve(held);
        };
        const giveUp = (): void => finish(false);
        const timer = timeoutMs === Infinity ? undefined : setTimeout(giveUp, timeoutMs);
        signal?.addEventListener('abort', giveUp);
        const unsubscribe = store.subscribe(() => condition(state) && finish(true));
      });
    },
  };
  return store;
}

/** Shows a problem to the operator, or with null takes it back. */
export function setProblem(store: Store, subject: string, message: string | null): void {
  if ((store.state.problems[subject] ?? null) === message) return;
  store.dispatch({ kind: 'problemChanged', subject, message });
}
