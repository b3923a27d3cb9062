import type { Terminal } from '@xterm/headless';
import { coreOf, type Line } from './internals';
import { EXAMINED_LENGTH, RepeatedRedraw, SETTING, rowsClimbed, type ReadRows } from './repeated-redraw';

/** Sequences that neither print nor move the cursor. */
const INERT = new RegExp(String.raw`${SETTING.source}|\x1b\[\d*K`, 'g');
const LEADING_MOVES = /^(\r|\n|\x1b\[\d*[ABG])+/;

/**
 * A line editor redraws its prompt after a resize, and goes up to it as if nothing had reflowed. It would leave a
 * second copy, or overwrite earlier output. This gives the prompt its old number of rows back first.
 */
export class PromptRedraw {
  /** From a resize until the next output: the rows from the cursor's upwards, with null for a wrapped one. */
  private oldRows: (Line | null)[] | undefined;
  private resizes = 0;
  private repeated: RepeatedRedraw | undefined;

  constructor(
    private readonly terminal: Terminal,
    private readonly flush: () => void,
  ) {}

  beforeResize(): void {
    this.oldRows ??= this.rowsFromCursor().map((row) => (row.isWrapped ? null : row));
    this.resizes++;
  }

  /** An edit of the line may look like the start of a redraw. */
  beforeInput(): void {
    this.repeated?.stop();
  }

  /** Passes `text` on, corrected. `write` must write to this terminal at once, and to every viewer. */
  adjust(text: string, write: (text: string) => void): void {
    if (this.oldRows) write(this.beforeFirstOutput(text, this.oldRows));
    if (!this.repeated) return write(text);
    this.repeated.adjust(text, write);
    if (this.repeated.isOver) this.repeated = undefined;
  }

  private beforeFirstOutput(text: string, oldRows: (Line | null)[]): string {
    const start = text.slice(0, EXAMINED_LENGTH).replace(INERT, '');
    // A shell may write its title and styles by themselves first.
    if (/^\r*$/.test(start)) return '';
    const moves = this.leadingMoves(start);
    const earlier = this.repeated;
    const continues = earlier && !earlier.isOver && (!moves || earlier.mayBeRepeatedBy(text));
    this.repeated = continues ? earlier : new RepeatedRedraw(this.readRows);
    this.repeated.unansweredResizes = this.resizes + (earlier?.unansweredResizes ?? 0);
    this.oldRows = undefined;
    this.resizes = 0;
    if (continues) return '';
    return earlier?.release() || (moves ? this.restoreRows(oldRows, rowsClimbed(moves)) : '');
  }

  /** A carriage return in the first column moves nothing. bash writes one after each line end within a redraw. */
  private leadingMoves(output: string): string {
    const moves = LEADING_MOVES.exec(output)?.[0] ?? '';
    this.flush();
    return this.terminal.buffer.active.cursorX === 0 && /^\r+$/.test(moves) ? '' : moves;
  }

  private restoreRows(oldRows: (Line | null)[], expected: number): string {
    const firstRow = oldRows[expected];
    // A reflow keeps the object of each line's first row.
    const actual = firstRow ? this.rowsFromCursor().indexOf(firstRow) : -1;
    if (actual < 0 || actual === expected) return '';
    return `\r${'\x1b[A'.repeat(actual)}\x1b[J${'\n'.repeat(expected)}`;
  }

  private rowsFromCursor(): Line[] {
    const { rows, y } = this.readRows();
    return rows.slice(0, y + 1).reverse();
  }

  private readonly readRows: ReadRows = () => {
    this.flush();
    const { lines, ybase, y } = coreOf(this.terminal).buffers.active;
    return { rows: Array.from({ length: this.terminal.rows }, (_, row) => lines.get(ybase + row)), y };
  };
}
