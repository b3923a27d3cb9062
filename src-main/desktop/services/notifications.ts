import { Notification } from 'electron';
import type { Host } from '../../commands/respond';
import { find, taskOf, terminalTabOf, titleOf } from '../../model/queries';
import type { Pane, PaneId } from '../../model/state';
import type { Store } from '../../model/store';

/** Shows a desktop notification for each pane that calls from outside the focused task, until it is looked at. */
export function notifyOperator({ app: { store, settings } }: Host): void {
  const shown = new Map<PaneId, Notification>();
  store.subscribe(({ effects }) => {
    for (const effect of effects) {
      if (effect.kind !== 'notify' && effect.kind !== 'clearAttention' && effect.kind !== 'endPane') continue;
      shown.get(effect.pane)?.close();
      shown.delete(effect.pane);
      const pane = find(store.state.panes, effect.pane);
      if (effect.kind !== 'notify' || !pane || !settings.current.notifications) continue;
      if (Notification.isSupported()) shown.set(pane.id, notify(store, pane));
    }
  });
}

function notify(store: Store, { id, tab, attention }: Pane): Notification {
  const home = terminalTabOf(store.state, tab);
  const task = taskOf(store.state, home.task);
  const notification = new Notification({
    title: `${task.implicit ? titleOf(store.state, home) : task.name} needs you`,
    body: asText(attention?.message ?? ''),
  });
  notification.on('click', () => {
    const pane = find(store.state.panes, id);
    if (pane) store.dispatch({ kind: 'select', tab: pane.tab, pane: id, wish: 'operator', raise: true });
  });
  notification.show();
  return notification;
}

/** Linux desktops read the body as markup, and a program in a pane wrote it. */
function asText(message: string): string {
  if (process.platform !== 'linux') return message;
  return message.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
