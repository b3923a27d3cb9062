import { unwatchFile, watchFile } from 'node:fs';
import { wiredAgent } from '../../agents';
import type { Host } from '../../commands/respond';
import { find, startFolderOf } from '../../model/queries';
import type { Pane, PaneId } from '../../model/state';
import { trustOf } from '../../launch/agent-launch';

/** Polled, since the file may not exist yet and its writer keeps it locked for a moment after writing. */
const CHECK_MS = 500;

function awaitsTrust({ agent, programStatus, turns }: Pane): boolean {
  const trust = wiredAgent(agent?.id)?.integration.trust;
  return turns === 0 && programStatus?.state === 'blocked' && programStatus.message === trust?.question;
}

/** Starts an agent again, now with its first prompt, once the operator has answered its trust dialog. */
export function restartAfterTrustAnswers({ app }: Host): void {
  const { store } = app;
  const watching = new Map<PaneId, () => void>();

  function watch(pane: Pane): () => void {
    const agent = wiredAgent(pane.agent?.id);
    const stopped = new AbortController();
    void app.loginEnvironment().then((env) => {
      const file = agent?.integration.trust?.file(env);
      if (!agent || !file || stopped.signal.aborted) return;
      const check = (): void => {
        if (trustOf(agent, startFolderOf(pane), env) !== 'undecided')
          store.dispatch({ kind: 'restartPane', pane: pane.id, how: 'again' });
      };
      watchFile(file, { interval: CHECK_MS }, check);
      stopped.signal.addEventListener('abort', () => unwatchFile(file, check));
      check();
    });
    return () => stopped.abort();
  }

  function update(): void {
    const { panes } = store.state;
    for (const [id, stop] of watching) {
      const pane = find(panes, id);
      if (pane && awaitsTrust(pane)) continue;
      watching.delete(id);
      stop();
    }
    for (const pane of Object.values(panes)) {
      if (!watching.has(pane.id) && awaitsTrust(pane)) watching.set(pane.id, watch(pane));
    }
  }

  store.subscribe(({ before, state }) => before.panes !== state.panes && update());
  update();
}
