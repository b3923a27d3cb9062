import { SearchAddon } from '@xterm/addon-search';
import type { Terminal } from '@xterm/xterm';
import { createStore } from 'zustand';
import type { TerminalHistory } from './history';

export const MAX_COUNTED_MATCHES = 1000;

/** Outlines suit any theme. The overview ruler is not shown, but its colours are required. */
const DECORATIONS = {
  matchBorder: '#d9a521',
  matchOverviewRuler: '#d9a521',
  activeMatchBorder: '#ff7a1a',
  activeMatchColorOverviewRuler: '#ff7a1a',
};

export interface SearchState {
  /** Zero while closed. Each request to open increments it, which refocuses the field. */
  openRequests: number;
  query: string;
  matchCase: boolean;
  regex: boolean;
  isInvalid: boolean;
  /** Counted from zero; negative when no counted match is selected. */
  index: number;
  count: number;
}

/** One terminal's search. It is kept outside React, so it moves with the terminal. */
export class TerminalSearch {
  readonly store = createStore<SearchState>(() => ({
    openRequests: 0,
    query: '',
    matchCase: false,
    regex: false,
    isInvalid: false,
    index: -1,
    count: 0,
  }));
  private addon: SearchAddon | undefined;
  private changes = 0;

  constructor(
    private readonly xterm: Terminal,
    private readonly history: TerminalHistory,
  ) {}

  get isOpen(): boolean {
    return this.store.getState().openRequests > 0;
  }

  open(): void {
    const { openRequests, query } = this.store.getState();
    const selection = openRequests === 0 ? this.xterm.getSelection() : '';
    this.store.setState({ openRequests: openRequests + 1 });
    if (openRequests === 0)
      this.change({ query: selection && !selection.includes('\n') ? selection : query });
  }

  close(): void {
    this.addon?.clearDecorations();
    this.store.setState({ openRequests: 0 });
    this.xterm.focus();
  }

  change(change: Partial<Pick<SearchState, 'query' | 'matchCase' | 'regex'>>): void {
    this.store.setState(change);
    const searched = ++this.changes;
    this.history.load(() => {
      if (searched !== this.changes || !this.isOpen) return;
      // The addon would keep its old matches when only an option has changed.
      this.addon?.clearDecorations();
      this.xterm.clearSelection();
      this.findNow('older');
    });
  }

  find(direction: 'older' | 'newer'): void {
    this.history.load(() => this.isOpen && this.findNow(direction));
  }

  private findNow(direction: 'older' | 'newer'): void {
    const { query, matchCase, regex } = this.store.getState();
    const isInvalid = regex && !isPattern(query);
    this.store.setState({ isInvalid, index: -1, count: 0 });
    if (!query || isInvalid) return;
    const options = { caseSensitive: matchCase, regex, decorations: DECORATIONS };
    if (direction === 'older') this.loaded().findPrevious(query, options);
    else this.loaded().findNext(query, options);
  }

  private loaded(): SearchAddon {
    if (this.addon) return this.addon;
    this.addon = new SearchAddon({ highlightLimit: MAX_COUNTED_MATCHES });
    this.xterm.loadAddon(this.addon);
    this.addon.onDidChangeResults(({ resultIndex, resultCount }) =>
      this.store.setState({ index: resultIndex, count: resultCount }),
    );
    return this.addon;
  }
}

function isPattern(text: string): boolean {
  try {
    new RegExp(text);
    return true;
  } catch {
    return false;
  }
}
