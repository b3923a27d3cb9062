import type { Host } from '../../commands/respond';
import type { Keeper } from '../../keeper/port';
import { find, focusedPane } from '../../model/queries';
import type { PaneId, State } from '../../model/state';

/** A dragged tab counts, although its new window gets focus only on the release. */
function paneInUse(state: State): PaneId | null {
  const dragged = find(state.tabs, state.drag?.tab);
  return dragged?.kind === 'terminal' ? dragged.activePane : (focusedPane(state)?.id ?? null);
}

/** Reports the focused pane to the keeper. Agents send notifications only after a focus-out event. */
export function reportPaneFocus({ app }: Host): void {
  let last: { keeper: Keeper | null; pane: string | null } | undefined;
  const report = (): void => {
    const [keeper, pane] = [app.keeper(), paneInUse(app.store.state)];
    if (last?.keeper !== keeper || last.pane !== pane) keeper?.focus(pane);
    last = { keeper, pane };
  };
  app.store.subscribe(report);
  report();
}
