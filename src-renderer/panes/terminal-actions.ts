// The shortcuts that act on a pane's text.
import { paneOf, windowOfTab } from '../../src-main/model/queries';
import type { PaneId } from '../../src-main/model/state';
import type { ShortcutName } from '../../src-main/shared/shortcuts';
import { attempt } from '../host/commands';
import { sharedState } from '../host/shared-state';
import { terminals } from '../terminal';

function paste(pane: PaneId): unknown {
  const state = sharedState();
  terminals.focus(pane);
  return attempt('ui.paste', { window: windowOfTab(state, paneOf(state, pane).tab).id });
}

function copy(pane: PaneId): unknown {
  const text = terminals.selection(pane);
  return text && attempt('ui.write-clipboard', { text });
}

export const TERMINAL_ACTIONS = {
  copy,
  paste,
} satisfies Partial<Record<ShortcutName, (pane: PaneId) => unknown>>;
