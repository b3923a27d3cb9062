import type { Host } from '../../commands/respond';
import type { Keeper } from '../../keeper/port';
import { focusedPane } from '../../model/queries';

/** Tells the keeper which pane has focus. Agents notify only once they have heard that they lack it. */
export function reportPaneFocus({ app }: Host): void {
  let told: { keeper: Keeper | null; pane: string | null } | undefined;
  const report = (): void => {
    const [keeper, pane] = [app.keeper(), focusedPane(app.store.state)?.id ?? null];
    if (told?.keeper !== keeper || told.pane !== pane) keeper?.focus(pane);
    told = { keeper, pane };
  };
  app.store.subscribe(report);
  report();
}
