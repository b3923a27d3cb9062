import { stripVTControlCharacters } from 'node:util';
import type { Line } from './internals';

/** Titles, styles, modes and character sets. */
export const SETTING = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\[[\d;:?]*[hlm]|\x1b\(B|\x0f/g;
const MOVE_OR_ERASE = /[\r\n\x08]|\x1b\[\d*[ABCDGJK]/;
const OTHER = /[^][^\r\n\x08\x1b]*/;
/** Settings stay with what follows them, so that a correction never erases in a prompt's colours. */
const TOKEN = new RegExp(`(?:${SETTING.source})*(?:(${MOVE_OR_ERASE.source})|(${OTHER.source}))?`, 'y');
const BEFORE_TEXT = new RegExp(`^(?:${SETTING.source}|${MOVE_OR_ERASE.source})*`);
/** A redraw has printed its prompt well within this many characters. */
export const EXAMINED_LENGTH = 2048;
/** The rest of a prompt may depend on the width. */
const COMPARED_LENGTH = 32;
/** More output than this is not one redraw. */
const MAX_LENGTH = 4096;

/** The screen's rows, and the index of the cursor's. */
export type ReadRows = () => { rows: Line[]; y: number };

export function rowsClimbed(moves: string): number {
  let rows = 0;
  for (const [, count, direction] of moves.matchAll(/\n|\x1b\[(\d*)([AB])/g))
    rows += (Number(count) || 1) * (direction === 'A' ? 1 : -1);
  return rows;
}

/** Without spaces, since a shell prints one to force a wrap. */
function printedText(output: string): string {
  const examined = output.slice(0, EXAMINED_LENGTH).replace(SETTING, '');
  return stripVTControlCharacters(examined).replace(/[\0- ]/g, '');
}

/**
 * When resizes come faster than a line editor answers, it draws for a width that has gone, and its next redraw goes
 * up by the wrong number of rows. This follows one redraw, and starts each that repeats it on the same row.
 */
export class RepeatedRedraw {
  /** Each allows one redraw. */
  unansweredResizes = 0;
  private firstRow: Line | undefined;
  private printed = '';
  private length = 0;
  /** Since the first row, without wrapping. It stays negative after lines that are meant to be kept. */
  private climbed = 0;
  private hasMoved = false;
  private isStopped = false;
  /** The moves and erasures above the first row. The text that follows shows whether they were meant. */
  private held = '';

  constructor(private readonly readRows: ReadRows) {}

  get isOver(): boolean {
    return this.isStopped || this.length > MAX_LENGTH;
  }

  stop(): void {
    this.isStopped = true;
  }

  /** Whether `output` returns to the first row and prints the same again, as far as both have arrived. */
  mayBeRepeatedBy(output: string): boolean {
    if (!this.firstRow) return false;
    const next = printedText(output);
    const moves = BEFORE_TEXT.exec(output.slice(0, EXAMINED_LENGTH))?.[0] ?? '';
    const isSame = next.startsWith(this.printed) || this.printed.startsWith(next);
    return !next || (isSame && this.climbed + rowsClimbed(moves) >= 0);
  }

  adjust(text: string, write: (text: string) => void): void {
    let at = 0;
    while (at < text.length && !this.isOver) {
      TOKEN.lastIndex = at;
      const [token = '', move, other] = TOKEN.exec(text) ?? [];
      write(other ? this.beforeText(other, text.slice(at)) + token : this.holdOrPass(token, move));
      this.length += token.length;
      at += token.length;
    }
    if (this.isOver) write(this.release() + text.slice(at));
  }

  release(): string {
    const { held } = this;
    this.held = '';
    return held;
  }

  private holdOrPass(token: string, move = ''): string {
    const climbed = rowsClimbed(move);
    this.climbed += climbed;
    this.hasMoved ||= move !== '';
    const isAbove =
      climbed > 0 && this.unansweredResizes > 0 && climbed > (this.rowsBelowFirst() ?? Infinity);
    if (!this.held && !isAbove) return token;
    this.held += token;
    // A program that shows its cursor, or ends a synchronised update, has finished a frame.
    if (token.includes('\x1b[?')) this.stop();
    return '';
  }

  /** What to write before `text`, with which `output` starts. */
  private beforeText(text: string, output: string): string {
    // Any other sequence, such as an absolute move, is not a line editor's.
    if (text.startsWith('\x1b')) {
      this.stop();
      return this.release();
    }
    const printed = printedText(text);
    const mayRepeat = this.hasMoved && this.unansweredResizes > 0;
    const isRepeat = mayRepeat && printedText(output) !== '' && this.mayBeRepeatedBy(output);
    const before = isRepeat ? this.returnToFirstRow() : this.release();
    if (isRepeat || (printed && !this.firstRow)) this.startRedraw();
    this.printed = (this.printed + printed).slice(0, COMPARED_LENGTH);
    this.hasMoved = false;
    return before;
  }

  private startRedraw(): void {
    const { rows, y } = this.readRows();
    this.firstRow ??= rows[y];
    this.printed = '';
    this.length = this.climbed = 0;
    this.unansweredResizes--;
  }

  private returnToFirstRow(): string {
    const [rows, held] = [this.rowsBelowFirst(), this.release()];
    if (rows === undefined || (rows === 0 && !held)) return held;
    return `\r${'\x1b[A'.repeat(rows)}\x1b[J${held.match(SETTING)?.join('') ?? ''}`;
  }

  /** Undefined unless the first row is on the screen, at or above the cursor. */
  private rowsBelowFirst(): number | undefined {
    const { rows, y } = this.readRows();
    const first = this.firstRow ? rows.indexOf(this.firstRow) : -1;
    return first >= 0 && first <= y ? y - first : undefined;
  }
}
