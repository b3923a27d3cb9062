import { constants, deflateRawSync, inflateRawSync } from 'node:zlib';

/** In characters, styles included. A longer line counts as several, or output with no line end would never be evicted. */
const LINE_LENGTH = 4096;
const BLOCK_LENGTH = 64 * 1024;
/** In characters. Only lines that are all very long reach it. */
const MAX_LENGTH = 64 * 1024 * 1024;
const NOT_TEXT = /\x1b\[[^A-Za-z]*[A-Za-z]|\x1b\][^\x07]*\x07|\r/g;

/** Consecutive lines. The plain text is kept ready, since a search reads all of it. */
interface Block {
  lines: number;
  length: number;
  plain: string;
  styled: Buffer;
}

const withoutStyles = (styled: string): string => styled.replace(NOT_TEXT, '');

/**
 * The lines that have scrolled out of a terminal, as the output that prints them at any width. They take about
 * a byte for each character, where xterm takes twelve for each cell, and a resize does not touch them.
 */
export class History {
  private blocks: Block[] = [];
  private blockLines = 0;
  private blockLength = 0;
  private recent: string[] = [];
  private recentLines = 0;
  private recentLength = 0;
  private lineLength = 0;

  /** It keeps at least `limit` lines, and at most a block more. */
  constructor(public limit: number) {}

  get isEmpty(): boolean {
    return this.blocks.length === 0 && this.recent.length === 0;
  }

  /** `row` starts and ends in the default style, and ends with CRLF unless the next row continues it. */
  append(row: string): void {
    if (this.limit === 0) return;
    this.recent.push(row);
    this.recentLength += row.length;
    this.lineLength += row.length;
    if (!row.endsWith('\n') && this.lineLength < LINE_LENGTH) return;
    this.lineLength = 0;
    this.recentLines++;
    if (this.recentLength >= BLOCK_LENGTH) this.compress();
  }

  clear(): void {
    this.blocks = [];
    this.recent = [];
    this.blockLines = this.blockLength = this.recentLines = this.recentLength = this.lineLength = 0;
  }

  /** The last `lines` lines in pieces, the newest first. A piece may start or end within a line. */
  *pieces(form: 'styled' | 'plain', lines: number): Generator<string> {
    const recent = this.recent.join('');
    yield dropLines(form === 'styled' ? recent : withoutStyles(recent), this.recentLines - lines);
    let wanted = lines - this.recentLines;
    for (const block of this.blocks.toReversed()) {
      if (wanted <= 0) return;
      const text = form === 'styled' ? inflateRawSync(block.styled).toString() : block.plain;
      yield dropLines(text, block.lines - wanted);
      wanted -= block.lines;
    }
  }

  private compress(): void {
    const text = this.recent.join('');
    // A copy, because zlib's result keeps its whole work buffer alive.
    const styled = Buffer.from(deflateRawSync(text, { level: constants.Z_BEST_SPEED }));
    // A copy too, because a replacement is a tree of slices of the original.
    const plain = Buffer.from(withoutStyles(text)).toString();
    this.blocks.push({ lines: this.recentLines, length: text.length, plain, styled });
    this.blockLines += this.recentLines;
    this.blockLength += text.length;
    this.recent = [];
    this.recentLines = this.recentLength = 0;
    for (let oldest; (oldest = this.blocks[0]);) {
      if (this.blockLines - oldest.lines < this.limit && this.blockLength <= MAX_LENGTH) break;
      this.blocks.shift();
      this.blockLines -= oldest.lines;
      this.blockLength -= oldest.length;
    }
  }
}

function dropLines(text: string, count: number): string {
  let start = 0;
  for (let end; count-- > 0 && (end = text.indexOf('\n', start)) >= 0;) start = end + 1;
  return text.slice(start);
}
