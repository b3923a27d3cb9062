import { savedSession } from '../model/saved-session';
import type { State } from '../model/state';
import type { Store } from '../model/store';
import { messageOf } from '../shared/errors';
import type { SessionStore } from '../storage/session-store';
import { setProblem } from './store';

const DELAY_MS = 50;
const RETRY_MS = 2000;
const SAVED_PARTS = ['windows', 'tabs', 'panes', 'tasks', 'closedTabs', 'focus', 'tilings'] as const;

/** Saves the session shortly after each change. Returns a function that saves it immediately. */
export function keepSessionSaved(store: Store, file: SessionStore): () => void {
  let saved: State | undefined;
  let timer: NodeJS.Timeout | undefined;
  const isUnsaved = (): boolean =>
    store.state.foreign.attached !== saved?.foreign.attached ||
    SAVED_PARTS.some((part) => store.state[part] !== saved?.[part]);

  function save(): void {
    clearTimeout(timer);
    timer = undefined;
    if (!isUnsaved()) return;
    try {
      file.save(savedSession(store.state));
      saved = store.state;
      setProblem(store, 'layout', null);
    } catch (error) {
      timer = setTimeout(save, RETRY_MS);
      setProblem(store, 'layout', `The session is not being saved: ${messageOf(error)}`);
    }
  }

  store.subscribe(() => {
    // Positions during a drag are not worth saving.
    if (!store.state.drag && isUnsaved()) timer ??= setTimeout(save, DELAY_MS);
  });
  return save;
}
