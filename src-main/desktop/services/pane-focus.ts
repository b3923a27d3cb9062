import type { Host } from '../../commands/respond';
import type { Keeper } from '../../keeper/port';
import { focusedPane } from '../../model/queries';

/** Reports the focused pane to the keeper. Agents send notifications only after a focus-out event. */
export function reportPaneFocus({ app }: Host): void {
  let last: { keeper: Keeper | null; pane: string | null } | undefined;
  const report = (): void => {
    const [keeper, pane] = [app.keeper(), focusedPane(app.store.state)?.id ?? null];
    if (last?.keeper !== keeper || last.pane !== pane) keeper?.focus(pane);
    last = { keeper, pane };
  };
  app.store.subscribe(report);
  report();
}
