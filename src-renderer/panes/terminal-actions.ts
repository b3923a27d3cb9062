// The shortcuts that act on a pane's text.
import type { PaneId } from '../../src-main/model/state';
import type { ShortcutName } from '../../src-main/shared/shortcuts';
import { attempt } from '../host/commands';
import { terminals } from '../terminal';

async function paste(pane: PaneId): Promise<void> {
  const clipboard = await attempt('ui.read-clipboard', {});
  if (clipboard) terminals.paste(pane, clipboard.text);
}

function copy(pane: PaneId): unknown {
  const text = terminals.selection(pane);
  return text && attempt('ui.write-clipboard', { text });
}

export const TERMINAL_ACTIONS = {
  copy,
  paste,
} satisfies Partial<Record<ShortcutName, (pane: PaneId) => unknown>>;
