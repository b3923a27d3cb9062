// Syncs the open panes from the model to the coordination store, and their names from the store to the model.
import { setTimeout as sleep } from 'node:timers/promises';
import { runAsOperator, type Host } from '../../commands/respond';
import { find, taskOf, terminalTabOf } from '../../model/queries';
import type { State } from '../../model/state';
import { messageOf, systemCode } from '../../shared/errors';
import { followCoordination } from './coordination-events';
import { setProblem } from '../store';

const RETRY_MS = 5000;

export function syncPaneIdentities(host: Host): void {
  const { store } = host.app;
  let isStale = false;
  let isSyncing = false;

  async function sync(): Promise<void> {
    isStale = true;
    if (isSyncing) return;
    isSyncing = true;
    while (isStale) {
      isStale = false;
      try {
        await syncOnce(host);
        setProblem(store, 'coordination', null);
      } catch (error) {
        isStale = true;
        if (systemCode(error) === 'busy') continue;
        setProblem(store, 'coordination', `Agents cannot reserve files: ${messageOf(error)}`);
        await sleep(RETRY_MS);
      }
    }
    isSyncing = false;
  }

  store.subscribe(({ before, state, effects }) => {
    const hasMoved = effects.some(({ kind }) => kind === 'updateRecoveryInfo');
    if (hasMoved || !haveSamePanes(before, state)) void sync();
  });
  void followCoordination(host, () => void sync());
  void sync();
}

async function syncOnce(host: Host): Promise<void> {
  const { store } = host.app;
  const panes = Object.values(store.state.panes).map(({ id, name, project, tab }) => ({
    pane: id,
    name,
    projectRoot: project,
    folder: taskOf(store.state, terminalTabOf(store.state, tab).task).cwd,
  }));
  const named = await runAsOperator(host, 'identity.sync-panes', { panes, asOf: Date.now() });
  for (const { pane, name } of named) {
    const known = find(store.state.panes, pane);
    if (known && known.name !== name) store.dispatch({ kind: 'paneRenamed', pane, name });
  }
}

function haveSamePanes({ panes: before }: State, { panes: after }: State): boolean {
  if (before === after) return true;
  const ids = Object.keys(after);
  return ids.length === Object.keys(before).length && ids.every((id) => id in before);
}
