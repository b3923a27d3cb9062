import type { Terminal } from '@xterm/xterm';
import type { Size } from '../../src-main/keeper/protocol';
import {
  limitScrollback,
  pinSavedCursor,
  recentRows,
  resizeKeepingRows,
} from '../../src-main/shared/scrollback';
import { createEmulator } from './emulator';
import { keepingPlace, prepareReplacement } from './rows';

/** xterm parses each piece without a pause, and lets other work run between them. */
const PIECES = /[^]{1,32768}/g;
const GRAPHEME_MODE_OFF = '\x1b[?2027l';
const MAX_ROWS = 500_000;
/** How long the history stays loaded after its last use. */
const KEEP_MS = 60_000;

interface Host {
  /** Asks the keeper for a `history` event. */
  request(): void;
  /** Whether something besides the scroll position needs the older lines. */
  isNeeded(): boolean;
}

/** The rows above one terminal's screen. It holds a few screens of them, and loads the rest from the keeper while they are read. */
export class TerminalHistory {
  /** A keeper before protocol 3 sends every line with each snapshot, so then it is `always` loaded. */
  private state: 'always' | 'recent' | 'loading' | 'loaded' = 'recent';
  private onLoaded: (() => void)[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;
  private scratch: Terminal | undefined;
  private isPinned = false;
  private isPreview = false;

  constructor(
    private readonly xterm: Terminal,
    private maxLines: number,
    private readonly host: Host,
  ) {
    this.applyLimit();
    xterm.onScroll(() => this.isScrolledUp && this.load());
  }

  get isScrolledUp(): boolean {
    const { viewportY, baseY } = this.xterm.buffer.active;
    return viewportY < baseY;
  }

  get isInUse(): boolean {
    return this.isScrolledUp || this.xterm.hasSelection() || this.host.isNeeded();
  }

  set limit(lines: number) {
    if (lines === this.maxLines) return;
    this.maxLines = lines;
    this.applyLimit();
  }

  /** Calls `then` once the terminal has every line, which may be at once. */
  load(then?: () => void): void {
    if (this.state === 'loaded' || (this.state === 'always' && !this.isPreview)) return then?.();
    if (then) this.onLoaded.push(then);
    if (this.state !== 'recent') return;
    this.state = 'loading';
    this.applyLimit();
    this.host.request();
  }

  /** Frees the older lines, unless they are in use. */
  release(): void {
    clearTimeout(this.timer);
    if (this.state !== 'loaded') return;
    if (this.isInUse) return this.releaseLater();
    this.state = 'recent';
    this.applyLimit();
  }

  /** Call after each attach, since the keeper forgets a request with the attachment. */
  requestAgain(): void {
    if (this.state === 'loading' && !this.scratch) this.host.request();
  }

  beforeSnapshot(omitsHistory: boolean): void {
    const isWanted = this.state === 'loading' || this.host.isNeeded();
    const wasRequested = this.state === 'loading' && !this.scratch;
    this.dispose();
    if (omitsHistory && !this.isPinned) pinSavedCursor(this.xterm);
    this.isPinned ||= omitsHistory;
    this.state = !omitsHistory ? 'always' : isWanted ? 'loading' : 'recent';
    this.applyLimit();
    if (!wasRequested) this.requestAgain();
  }

  afterSnapshot({ isPreview }: { isPreview: boolean }): void {
    this.isPreview = isPreview;
    if (this.state === 'always' && !isPreview) this.reportLoaded();
  }

  resize({ cols, rows }: Size): void {
    if (cols === this.xterm.cols && rows === this.xterm.rows) return;
    keepingPlace(this.xterm, () => resizeKeepingRows(this.xterm, cols, rows));
    this.applyLimit();
  }

  /** Parses the lines in a terminal of their own, so that this one stays live and keeps its selection. */
  receive(text: string): void {
    if (this.state !== 'loading') return;
    this.dispose();
    const scratch = createEmulator({
      cols: this.xterm.cols,
      rows: 1,
      scrollback: Math.min(MAX_ROWS, text.length),
    });
    const replace = prepareReplacement(this.xterm, scratch);
    this.scratch = scratch;
    for (const piece of [GRAPHEME_MODE_OFF, ...(text.match(PIECES) ?? [])]) scratch.write(piece);
    scratch.write('', () => {
      const isReplaced = replace();
      this.dispose();
      if (!isReplaced) return this.host.request();
      this.state = 'loaded';
      this.applyLimit();
      this.releaseLater();
      this.reportLoaded();
    });
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.scratch?.dispose();
    this.scratch = undefined;
  }

  private reportLoaded(): void {
    for (const then of this.onLoaded.splice(0)) then();
  }

  private releaseLater(): void {
    this.timer = setTimeout(() => this.release(), KEEP_MS);
  }

  private applyLimit(): void {
    const { maxLines, xterm } = this;
    const { baseY } = xterm.buffer.normal;
    const limits = {
      always: maxLines,
      // More than the keeper's own, so that a resize never finds fewer rows here.
      recent: Math.min(maxLines, 2 * recentRows(xterm.cols)),
      // Nothing may be evicted meanwhile.
      loading: baseY + Math.max(maxLines, recentRows(xterm.cols)),
      loaded: Math.max(maxLines, baseY),
    };
    limitScrollback(xterm, limits[this.state]);
  }
}
