import { Notification } from 'electron';
import type { Host } from '../../commands/respond';
import { needOf, type Reason } from '../../model/pane-state';
import { find, focusedPane, taskOf, terminalTabOf, titleOf } from '../../model/queries';
import type { Pane, PaneId } from '../../model/state';
import type { Store } from '../../model/store';

const HEADINGS: Partial<Record<Reason, string>> = {
  permission: 'asks for permission',
  question: 'has a question',
  done: 'is done',
  failed: 'has failed',
};

/** Shows a desktop notification for each pane outside the focused task that needs attention, until it has focus. */
export function notifyOperator({ app: { store, settings } }: Host): void {
  const shown = new Map<PaneId, Notification>();
  const close = (pane: PaneId): void => {
    shown.get(pane)?.close();
    shown.delete(pane);
  };
  store.subscribe(({ effects }) => {
    for (const effect of effects) {
      const pane = effect.kind === 'notify' && find(store.state.panes, effect.pane);
      if (!pane) continue;
      close(pane.id);
      if (settings.current.notifications && Notification.isSupported())
        shown.set(pane.id, notify(store, pane));
    }
    for (const id of shown.keys()) {
      const pane = find(store.state.panes, id);
      if (!pane || !needOf(pane) || pane === focusedPane(store.state)) close(id);
    }
  });
}

function notify(store: Store, pane: Pane): Notification {
  const { id } = pane;
  const tab = terminalTabOf(store.state, pane.tab);
  const task = taskOf(store.state, tab.task);
  const { reason, message } = needOf(pane) ?? {};
  const notification = new Notification({
    title: `${task.implicit ? titleOf(store.state, tab) : task.name} ${(reason && HEADINGS[reason]) ?? 'needs you'}`,
    body: asText(message ?? ''),
  });
  notification.on('click', () => {
    const tab = find(store.state.panes, id)?.tab;
    if (tab) store.dispatch({ kind: 'select', tab, pane: id, focusRequest: 'operator', raise: true });
  });
  notification.show();
  return notification;
}

/** Linux desktops read the body as markup, and a program in a pane wrote it. */
function asText(message: string): string {
  if (process.platform !== 'linux') return message;
  return message.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
