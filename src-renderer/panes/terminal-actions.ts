// The shortcuts that act on a pane's text.
import { paneOf, windowOfTab } from '../../src-main/model/queries';
import type { PaneId } from '../../src-main/model/state';
import { counted } from '../../src-main/shared/counted';
import type { ShortcutName } from '../../src-main/shared/shortcuts';
import { attempt } from '../host/commands';
import { showNotice } from '../host/notices';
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

const NO_MARKS = 'The shell in this pane has not marked its commands with OSC 133.';

const jump = (direction: 1 | -1) => (pane: PaneId) =>
  terminals.withPrompts(pane, (prompts) => prompts.jump(direction) || showNotice(NO_MARKS));

async function copyOutput(text: string | undefined): Promise<void> {
  if (!text) showNotice(text === undefined ? NO_MARKS : 'The last command printed nothing.');
  else if (await attempt('ui.write-clipboard', { text }))
    showNotice(`Copied ${counted(text.split('\n').length, 'line')}.`);
}

export const TERMINAL_ACTIONS = {
  copy,
  paste,
  previousPrompt: jump(-1),
  nextPrompt: jump(1),
  copyOutput: (pane: PaneId): void =>
    terminals.withPrompts(pane, (prompts) => void copyOutput(prompts.lastOutput())),
} satisfies Partial<Record<ShortcutName, (pane: PaneId) => unknown>>;
