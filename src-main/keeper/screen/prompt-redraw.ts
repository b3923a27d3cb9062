import type { Terminal } from '@xterm/headless';
import { coreOf, type Line } from './internals';

/** Sequences that neither print nor move the cursor: titles, styles, modes, character sets and line erasures. */
const INERT = /\x1b\][^\x07\x1b]*(\x07|\x1b\\)|\x1b\[[\d;:?]*[hlmK]|\x1b\(B|\x0f/g;
const LEADING_MOVES = /^(\r|\n|\x1b\[\d*[AG])+/;
/** A redraw has reached its first row well within this many characters. */
const EXAMINED_LENGTH = 2048;

/** How many rows `text` goes up before it prints. Undefined unless it starts by moving the cursor. */
function rowsClimbed(text: string): number | undefined {
  const moves = LEADING_MOVES.exec(text.slice(0, EXAMINED_LENGTH).replace(INERT, ''))?.[0];
  if (!moves) return undefined;
  let rows = 0;
  for (const [move, count] of moves.matchAll(/\n|\x1b\[(\d*)A/g))
    rows += move === '\n' ? -1 : Number(count) || 1;
  return rows;
}

/**
 * A line editor redraws its prompt after a resize, and goes up to it as if nothing had reflowed. It would leave a
 * second copy, or overwrite earlier output. This gives the prompt its old number of rows back first.
 */
export class PromptRedraw {
  /** From a resize until the next output: the rows from the cursor's upwards, with null for a wrapped one. */
  private oldRows: (Line | null)[] | undefined;

  constructor(private readonly terminal: Terminal) {}

  beforeResize(): void {
    this.oldRows ??= this.rowsFromCursor().map((row) => (row.isWrapped ? null : row));
  }

  /** The output to use in place of `text`, here and in every viewer. */
  adjust(text: string): string {
    const { oldRows } = this;
    // A shell may write its title and styles by themselves first.
    if (!oldRows || /^\r*$/.test(text.slice(0, EXAMINED_LENGTH).replace(INERT, ''))) return text;
    this.oldRows = undefined;
    const expected = rowsClimbed(text) ?? -1;
    const firstRow = oldRows[expected];
    // A reflow keeps the object of each line's first row.
    const actual = firstRow ? this.rowsFromCursor().indexOf(firstRow) : -1;
    if (actual < 0 || actual === expected) return text;
    return `\r${'\x1b[A'.repeat(actual)}\x1b[J${'\n'.repeat(expected)}${text}`;
  }

  private rowsFromCursor(): Line[] {
    const { lines, ybase, y } = coreOf(this.terminal).buffers.active;
    return Array.from({ length: y + 1 }, (_, above) => lines.get(ybase + y - above));
  }
}
