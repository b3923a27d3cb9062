import type { LineMatch } from '../../src-main/shared/text-search';
import { mirror, type Mirror } from './canvas/mirror';
import type { PaneTerminal } from './pane-terminal';
import type { Prompts } from './prompts';
import { existingTerminal, retainTerminals, terminalFor } from './registry';

export { configureTerminals, connectTerminals } from './registry';
export type { LinkTarget } from './find-links';
export type { TerminalSettings } from './settings';
export { TerminalView } from './TerminalView';

function withHistory(pane: string, use: (terminal: PaneTerminal) => void): void {
  const terminal = existingTerminal(pane);
  terminal?.history.load(() => use(terminal));
}

/** What shortcuts and menus can ask of a pane's terminal. A pane that was never shown ignores them. */
export const terminals = {
  focus: (pane: string): void => existingTerminal(pane)?.xterm.focus(),
  selection: (pane: string): string => existingTerminal(pane)?.xterm.getSelection() ?? '',
  paste: (pane: string, text: string): void => existingTerminal(pane)?.features.paste(text),
  selectAll: (pane: string): void => withHistory(pane, ({ xterm }) => xterm.selectAll()),
  withPrompts: (pane: string, use: (prompts: Prompts) => void): void =>
    withHistory(pane, ({ features }) => use(features.prompts)),
  openSearch: (pane: string): void => existingTerminal(pane)?.search.open(),
  reveal: (pane: string, query: string, match: LineMatch): void =>
    existingTerminal(pane)?.search.reveal(query, match),
  scrollToEnd: (pane: string): void => existingTerminal(pane)?.xterm.scrollToBottom(),
  preload: (pane: string): void => terminalFor(pane).preload(),
  /** Shows it a second time in `parent`. */
  mirror(pane: string, parent: HTMLElement): Mirror | undefined {
    const terminal = existingTerminal(pane);
    return terminal && mirror(terminal.xterm, parent);
  },
  /** Disposes the terminals of all other panes. */
  retain: retainTerminals,
};
