import type { IModes, Terminal } from '@xterm/headless';
import type { KeeperOptions } from '../port';
import type { CellSize, Size } from '../protocol';
import { registerOscHandlers, type OscHandlers } from './osc-handlers';
import { Colours } from './colours';
import { createEmulator } from './emulator';
import { coreOf, isInsideSequence } from './internals';
import { usesKittyKeyboard } from './modes';
import { PlainTextSkipper } from './plain-text';
import { PromptRedraw } from './prompt-redraw';
import { answerQueries } from './queries';
import { RESET, history, snapshot } from './snapshot';

/** That of the default font, until a viewer reports one. */
const DEFAULT_CELL = { width: 8, height: 17 };
const MIN_SIZE = 2;
const MAX_SIZE = 1000;
/** A snapshot this small is drawn as quickly as a preview. */
const SMALL_LINES = 500;
const SMALL_LENGTH = 32 * 1024;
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
  private readonly colours: Colours;
  private readonly skipper = new PlainTextSkipper({
    parse: (text) => this.parse(text),
    linesToEvict: () => this.linesToEvict(),
  });
  /** The start of the sequence that the parser is in. A snapshot ends with it, since the rest will follow. */
  private unfinished = '';

  constructor(size: Size, options: KeeperOptions, handlers: OscHandlers) {
    this.terminal = createEmulator(clampSize(size), options.scrollback);
    const reply = (text: string): void => handlers.reply(text);
    this.cell = options.cell ?? DEFAULT_CELL;
    this.colours = new Colours(this.terminal, options.colours, reply);
    this.promptRedraw = new PromptRedraw(this.terminal);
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

  get isSmall(): boolean {
    return this.terminal.buffer.normal.baseY < SMALL_LINES && this.skipper.pendingLength < SMALL_LENGTH;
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

  /** Returns whether the size changed. */
  resize(wanted: Size): boolean {
    const { cols, rows } = clampSize(wanted);
    if (cols === this.terminal.cols && rows === this.terminal.rows) return false;
    this.skipper.flush();
    this.promptRedraw.beforeResize();
    this.terminal.resize(cols, rows);
    return true;
  }

  configure({ scrollback, colours, cell = DEFAULT_CELL }: KeeperOptions): void {
    if (scrollback !== this.terminal.options.scrollback) this.flushed().options.scrollback = scrollback;
    this.colours.setTheme(colours);
    this.cell = cell;
  }

  snapshot(): string {
    return snapshot(this.flushed(), 'all') + this.colours.snapshot() + this.unfinished;
  }

  /** A cheap approximation of the screen, for use in a flood. Unparsed text is passed on as it is. */
  preview(): string {
    const { cols, rows } = this.terminal;
    return (
      snapshot(this.terminal, 'screen') + this.colours.snapshot() + this.skipper.tail(rows, 4 * cols * rows)
    );
  }

  history(): string {
    return history(this.flushed());
  }

  /** Plain text with wrapped lines joined. The alternate screen, while it shows, follows the normal one. */
  read(lastLines = Infinity): string {
    const { normal, alternate, active } = this.flushed().buffer;
    const lines: string[] = [];
    for (const buffer of active.type === 'alternate' ? [alternate, normal] : [normal]) {
      const linesBefore = lines.length;
      let line = '';
      for (let y = buffer.length - 1; y >= 0 && lines.length < lastLines; y--) {
        const row = buffer.getLine(y);
        line = (row?.translateToString(true) ?? '') + line;
        if (row?.isWrapped && y > 0) continue;
        line = line.trimEnd();
        if (line || lines.length > linesBefore) lines.push(line);
        line = '';
      }
    }
    return lines.reverse().join('\n');
  }

  private flushed(): Terminal {
    this.skipper.flush();
    return this.terminal;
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
    const { rows, options } = this.terminal;
    const { active, normal } = coreOf(this.terminal).buffers;
    const isScrolling = active === normal && active.scrollTop === 0 && active.scrollBottom === rows - 1;
    return isScrolling && !isInsideSequence(this.terminal) ? 1 + 2 * rows + (options.scrollback ?? 0) : null;
  }
}
