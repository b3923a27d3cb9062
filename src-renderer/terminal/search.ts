import { SearchAddon } from '@xterm/addon-search';
import type { Terminal } from '@xterm/xterm';
import { createStore } from 'zustand';
import type { LineMatch } from '../../src-main/shared/text-search';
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
  private restarts = 0;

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

  /** Opens at a match that the keeper has found. */
  reveal(query: string, match: LineMatch): void {
    const openRequests = this.store.getState().openRequests + 1;
    this.store.setState({ openRequests, query, matchCase: false, regex: false });
    this.restart('newer', () => {
      const row = firstRowOf(this.xterm, match);
      if (row !== undefined) this.xterm.select(0, row, 1);
    });
  }

  close(): void {
    this.addon?.clearDecorations();
    this.store.setState({ openRequests: 0 });
    this.xterm.focus();
  }

  change(change: Partial<Pick<SearchState, 'query' | 'matchCase' | 'regex'>>): void {
    this.store.setState(change);
    this.restart('older');
  }

  find(direction: 'older' | 'newer'): void {
    this.history.load(() => this.isOpen && this.findNow(direction));
  }

  /** The addon searches from the selection, which `select` may set. */
  private restart(direction: 'older' | 'newer', select?: () => void): void {
    const restart = ++this.restarts;
    this.history.load(() => {
      if (restart !== this.restarts || !this.isOpen) return;
      // The addon would keep its old matches when only an option has changed.
      this.addon?.clearDecorations();
      this.xterm.clearSelection();
      select?.();
      this.findNow(direction);
    });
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

/** Lines may have been evicted since the match was found, so this takes the nearest line that has its text. */
function firstRowOf({ buffer: { active } }: Terminal, { line, text }: LineMatch): number | undefined {
  let best: { row: number; distance: number } | undefined;
  for (let row = 0, number = 1; row < active.length; number++) {
    const first = row;
    let whole = '';
    do whole += active.getLine(row++)?.translateToString(true) ?? '';
    while (row < active.length && active.getLine(row)?.isWrapped);
    const distance = Math.abs(number - line);
    if (distance < (best?.distance ?? Infinity) && whole.includes(text)) best = { row: first, distance };
  }
  return best?.row;
}

function isPattern(text: string): boolean {
  try {
    new RegExp(text);
    return true;
  } catch {
    return false;
  }
}
