import type { IModes, Terminal } from '@xterm/headless';
import { recentRows } from '../../shared/scrollback';
import { searchLines, type LineMatch, type TextQuery } from '../../shared/text-search';
import type { KeeperOptions } from '../port';
import type { CellSize, Size } from '../protocol';
import { registerOscHandlers, type OscHandlers } from './osc-handlers';
import { Colours } from './colours';
import { createEmulator } from './emulator';
import { coreOf, isInsideSequence } from './internals';
import { MAX_TEXT_LENGTH } from './line-serializer';
import { usesKittyKeyboard } from './modes';
import { PlainTextSkipper } from './plain-text';
import { PromptRedraw } from './prompt-redraw';
import { answerQueries } from './queries';
import { Scrollback } from './scrollback';
import { RESET, snapshot } from './snapshot';

/** That of the default font, until a viewer reports one. */
const DEFAULT_CELL = { width: 8, height: 17 };
const MIN_SIZE = 2;
const MAX_SIZE = 1000;
/** This much text is parsed within a frame. */
const BACKLOG_LENGTH = 32 * 1024;
const MAX_UNFINISHED_LENGTH = 4096;
const LAST_SEQUENCE = /[\x1b\x90\x98\x9b\x9d-\x9f][^\x1b\x90\x98\x9b\x9d-\x9f]*$/;
/** Control characters are executed even in the middle of a sequence, and must not be executed twice. */
const CONTROLS = /[\0-\x1a\x1c-\x1f]/g;

function clampSize({ cols, rows }: Size): Size {
  const limit = (value: number): number => Math.min(MAX_SIZE, Math.max(MIN_SIZE, value));
  return { cols: limit(cols), rows: limit(rows) };
}

/** The authoritative state of one pane's terminal. Only it answers the program's queries. */
export class Screen {
  cell: CellSize;
  readonly promptRedraw: PromptRedraw;
  private readonly terminal: Terminal;
  private readonly lines: Scrollback;
  private readonly colours: Colours;
  private readonly skipper = new PlainTextSkipper({
    parse: (text) => this.parse(text),
    linesToEvict: () => this.linesToEvict(),
  });
  /** The start of the sequence that the parser is in. A snapshot ends with it, since the rest will follow. */
  private unfinished = '';

  constructor(size: Size, options: KeeperOptions, handlers: OscHandlers) {
    this.terminal = createEmulator(clampSize(size), 0);
    this.lines = new Scrollback(this.terminal, options.scrollback);
    const reply = (text: string): void => handlers.reply(text);
    this.cell = options.cell ?? DEFAULT_CELL;
    this.colours = new Colours(this.terminal, options.colours, reply);
    this.promptRedraw = new PromptRedraw(this.terminal, () => this.skipper.flush());
    registerOscHandlers(this.terminal, handlers);
    answerQueries(this.terminal, () => this.cell, reply);
    this.terminal.onData(reply);
  }

  get size(): Size {
    return { cols: this.terminal.cols, rows: this.terminal.rows };
  }

  get modes(): IModes {
    return this.terminal.modes;
  }

  get showsCursor(): boolean {
    return !coreOf(this.terminal).coreService.isCursorHidden;
  }

  get usesKittyKeyboard(): boolean {
    return usesKittyKeyboard(this.terminal);
  }

  /** Whether much plain text has yet to be parsed. */
  get hasBacklog(): boolean {
    return this.skipper.pendingLength >= BACKLOG_LENGTH;
  }

  /** Whether there are older lines than a snapshot has. */
  get hasHistory(): boolean {
    return this.lines.hasHistory;
  }

  write(text: string): void {
    this.skipper.write(text);
  }

  /** Starts again with default modes and only this text. */
  replace(text: string): void {
    this.write(RESET);
    this.colours.reset();
    this.write(text);
  }

  /** After `resized` a copy need only be resized too. After `rebuilt` it needs a snapshot. */
  resize(wanted: Size): 'unchanged' | 'resized' | 'rebuilt' {
    const { cols, rows } = clampSize(wanted);
    if (cols === this.terminal.cols && rows === this.terminal.rows) return 'unchanged';
    this.skipper.flush();
    this.promptRedraw.beforeResize();
    this.lines.resize(cols, rows);
    return this.lines.isExhausted ? 'rebuilt' : 'resized';
  }

  configure({ scrollback, colours, cell = DEFAULT_CELL }: KeeperOptions): void {
    if (scrollback !== this.lines.limit) this.flushed().limit = scrollback;
    this.colours.setTheme(colours);
    this.cell = cell;
  }

  /** The screen, the modes and the rows just above the screen. */
  snapshot(): string {
    this.skipper.flush();
    return snapshot(this.terminal, 'recent') + this.colours.snapshot() + this.unfinished;
  }

  /** A cheap approximation of the screen, for use in a flood. Unparsed text is passed on as it is. */
  preview(): string {
    const { cols, rows } = this.terminal;
    return (
      snapshot(this.terminal, 'screen') + this.colours.snapshot() + this.skipper.tail(rows, 4 * cols * rows)
    );
  }

  /** The text and its styles, without modes or cursor. */
  history(): string {
    return joinNewest(this.flushed().text('styled'));
  }

  /** Like `history`, without the screens. */
  scrollback(): string {
    return joinNewest(this.flushed().aboveScreen());
  }

  /** Plain text with wrapped lines joined. The alternate screen, while it shows, follows the normal one. */
  read(lastLines = Infinity): string {
    const lines: string[] = [];
    for (const piece of this.flushed().text('plain')) {
      if (lines.length >= lastLines) break;
      for (const line of piece.split('\n').slice(0, -1).reverse()) lines.push(line.trimEnd());
    }
    return lines.slice(0, lastLines).reverse().join('\n');
  }

  search(query: TextQuery): LineMatch[] {
    return searchLines([...this.flushed().text('plain')], query);
  }

  private flushed(): Scrollback {
    this.skipper.flush();
    return this.lines;
  }

  private parse(text: string): void {
    coreOf(this.terminal)._inputHandler.parse(text);
    if (!isInsideSequence(this.terminal)) {
      this.unfinished = '';
      return;
    }
    const sequence = LAST_SEQUENCE.exec(text)?.[0] ?? this.unfinished + text;
    this.unfinished = sequence.replace(CONTROLS, '').slice(0, MAX_UNFINISHED_LENGTH);
  }

  /** One line to reset the column, a screenful to reach the bottom, then enough to replace every line. */
  private linesToEvict(): number | null {
    const { cols, rows } = this.terminal;
    const { active, normal } = coreOf(this.terminal).buffers;
    const isScrolling = active === normal && active.scrollTop === 0 && active.scrollBottom === rows - 1;
    if (!isScrolling || isInsideSequence(this.terminal)) return null;
    const { limit } = this.lines;
    return 1 + 2 * rows + Math.min(limit, recentRows(cols)) + limit;
  }
}

function joinNewest(newestFirst: Iterable<string>): string {
  const pieces: string[] = [];
  let length = 0;
  for (const piece of newestFirst) {
    if (length >= MAX_TEXT_LENGTH) break;
    pieces.push(piece);
    length += piece.length;
  }
  return pieces
    .reverse()
    .join('')
    .slice(-2 * MAX_TEXT_LENGTH);
}
