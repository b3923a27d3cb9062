import { reduce, type Action, type ReplyTo } from '../model/reduce';
import type { State } from '../model/state';
import type { Store, Transition } from '../model/store';

/** Listeners receive transitions in the order they were reduced, even when one of them dispatches. */
export function createStore(initial: State, now: () => number, onFault: (error: unknown) => void): Store {
  let state = initial;
  const listeners = new Set<(transition: Transition) => void>();
  const queue: Transition[] = [];

  function notify(transition: Transition): void {
    if (queue.push(transition) > 1) return;
    for (const next of queue) {
      for (const listener of listeners) {
        try {
          listener(next);
        } catch (error) {
          onFault(error);
        }
      }
    }
    queue.length = 0;
  }

  const store: Store = {
    get state() {
      return state;
    },

    dispatch<A extends Action>(action: A): ReplyTo<A['kind']> {
      const step = { before: state, action, now: now() };
      const result = reduce(state, action, step.now);
      state = result.state;
      notify({ ...step, ...result });
      return result.reply;
    },

    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },

    async until(condition, timeoutMs, signal) {
      if (condition(state)) return true;
      if (signal?.aborted) return false;
      return new Promise((resolve) => {
        const finish = (isMet: boolean): void => {
          clearTimeout(timer);
          unsubscribe();
          signal?.removeEventListener('abort', cancel);
          resolve(isMet);
        };
        const cancel = (): void => finish(false);
        const timer = timeoutMs === Infinity ? undefined : setTimeout(cancel, timeoutMs);
        signal?.addEventListener('abort', cancel);
        const unsubscribe = store.subscribe(() => condition(state) && finish(true));
      });
    },
  };
  return store;
}

/** Shows a problem to the operator, or with null clears it. */
export function setProblem(store: Store, subject: string, message: string | null): void {
  if ((store.state.problems[subject] ?? null) === message) return;
  store.dispatch({ kind: 'problemChanged', subject, message });
}
