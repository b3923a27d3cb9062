import type { Terminal } from '@xterm/headless';
import { printAsOneCell } from '../../shared/character-widths';
import { marksOf } from '../../shared/line-marks';
import { coreOf, newCell, type Cell, type Line, type Style } from './internals';
import { BACKGROUND, extendedBits, linkId, sgr } from './style';
import { TextBuilder } from './text-builder';

const SPACE = 0x20;
/** In characters. Past it the oldest lines are left out, so that the text always fits in a message. */
export const MAX_TEXT_LENGTH = 16 * 1024 * 1024;

/**
 * Serializes lines as the output that redraws them on an empty terminal of the same width. xterm's serialize addon
 * loses links and underline styles, and is too slow for saving text while someone types in another pane.
 */
export class LineSerializer {
  private readonly text = new TextBuilder();
  private selected = { fg: 0, bg: 0, extended: 0, link: 0 };
  private readonly cell: Cell;

  constructor(private readonly terminal: Terminal) {
    this.cell = newCell(terminal);
  }

  private get cols(): number {
    return this.terminal.cols;
  }

  /** Leaves the cursor on the last line, and the default style selected. */
  lines(lines: Line[]): string {
    const paragraphs: string[] = [];
    let length = 0;
    for (let end = lines.length; end > 0 && length < MAX_TEXT_LENGTH;) {
      let start = end - 1;
      while (start > 0 && lines[start]?.isWrapped) start--;
      const paragraph = this.paragraph(lines.slice(start, end));
      paragraphs.push(paragraph);
      length += paragraph.length;
      end = start;
    }
    return paragraphs.reverse().join('\r\n');
  }

  /** One row as output that is right at any width, since it never moves the cursor. It ends the line unless that `continues`. */
  reflowable(line: Line, continues: boolean): string {
    const used = Math.min(this.cols, line.getTrimmedLength());
    const edge = continues || used === this.cols ? 0 : line.getBg(this.cols - 1) & BACKGROUND;
    let end = continues ? used : this.cols;
    while (end > used && (line.getBg(end - 1) & BACKGROUND) === edge) end--;
    let backgrounds = edge;
    for (let x = 0; x < end;) {
      const cell = line.loadCell(x, this.cell);
      backgrounds |= cell.bg & BACKGROUND;
      this.print(cell);
      x += cell.getWidth() || 1;
    }
    this.addMarks(line);
    if (continues) return this.finish();
    // Wrapping fills a new row with the background of the text that wraps.
    if (backgrounds || line.isWrapped) {
      this.select(0, edge, 0, 0);
      this.text.add('\x1b[K');
    }
    return `${this.finish()}\r\n`;
  }

  /** Draws a line's last character again, which is the only way to leave the cursor waiting to wrap. */
  lastCell(line: Line, y: number): string {
    const x = this.cols - (line.getWidth(this.cols - 2) === 2 ? 2 : 1);

    this.text.add(`\x1b[${y + 1};${x + 1}H`);
    this.print(line.loadCell(x, this.cell));
    return this.finish();
  }

  style(style: Style): string {
    this.select(style.fg, style.bg, extendedBits(style), linkId(style));
    return this.text.take();
  }

  /** One logical line: a row, and the rows it wrapped onto. */
  private paragraph(lines: Line[]): string {
    let flowedIn = false;
    lines.forEach((line, index) => {
      const next = lines[index + 1];
      const flowsOut = next !== undefined && this.isFull(line) && next.hasContent(0) !== 0;
      this.row(line, flowedIn);
      this.addMarks(line);
      if (next && !flowsOut) this.forceWrap(line);
      flowedIn = flowsOut;
    });
    return this.finish();
  }

  /** After the row's text, since before it the cursor may still be waiting to wrap. */
  private addMarks(line: Line): void {
    for (const mark of marksOf(line)) this.text.add(`\x1b]133;${mark}\x07`);
  }

  private isFull(line: Line): boolean {
    const last = this.cols - 1;
    return line.getWidth(last - 1) === 2 || this.isDrawn(line, last);
  }

  private isDrawn(line: Line, x: number): boolean {
    return line.hasContent(x) !== 0 && x + line.getWidth(x) <= this.cols;
  }

  /** A row that text flowed into starts out filled with that text's background, so its gaps need erasing. */
  private row(line: Line, flowedIn: boolean): void {
    const end = flowedIn ? this.cols : Math.min(this.cols, line.getNoBgTrimmedLength());
    for (let x = 0; x < end;) {
      const cell = line.loadCell(x, this.cell);
      if (this.isDrawn(line, x)) {
        this.print(cell);
        x += cell.getWidth() || 1;
        continue;
      }
      const background = cell.bg & BACKGROUND;
      const start = x++;
      while (x < end && !this.isDrawn(line, x) && (line.loadCell(x, cell).bg & BACKGROUND) === background)
        x++;
      if (background || flowedIn) this.erase(background, x - start);
      this.text.add(`\x1b[${x - start}C`);
    }
  }

  /** Marks the next row as wrapped by printing across the edge, then erases what it printed. */
  private forceWrap(line: Line): void {
    this.select(0, 0, 0, 0);
    if (this.isFull(line)) {
      this.text.add('-');
    } else {
      this.text.add(`\x1b[${this.cols}G--\x1b[A\x1b[${this.cols}G`);
      this.erase(line.loadCell(this.cols - 1, this.cell).bg & BACKGROUND, 1);
      this.text.add('\x1b[B');
    }
    this.text.add('\r');
    this.erase(0, 1);
  }

  private print(cell: Cell): void {
    this.select(cell.fg, cell.bg, extendedBits(cell), linkId(cell));
    const code = cell.getCode();
    if (code <= 0xffff && !cell.isCombined()) this.text.addUnit(code || SPACE);
    else if (!cell.isCombined()) this.text.add(cell.getChars());
    else this.text.add(printAsOneCell(cell.getChars(), cell.getWidth()));
  }

  private erase(background: number, count: number): void {
    this.select(0, background, 0, 0);
    this.text.add(`\x1b[${count}X`);
  }

  private select(fg: number, bg: number, extended: number, link: number): void {
    const { selected } = this;
    if (fg === selected.fg && bg === selected.bg && extended === selected.extended && link === selected.link)
      return;
    this.text.add(sgr(fg, bg, extended));
    if (link !== selected.link) {
      const target = coreOf(this.terminal)._oscLinkService.getLinkData(link);
      this.text.add(`\x1b]8;${target?.id ? `id=${target.id}` : ''};${target?.uri ?? ''}\x07`);
    }
    this.selected = { fg, bg, extended, link };
  }

  private finish(): string {
    this.select(0, 0, 0, 0);
    return this.text.take();
  }
}
