/**
 * Plain text is printable characters, tabs, line ends, styles (SGR) and erasures within the line. It has no
 * query, sets no mode and never moves the cursor up, so it can be parsed late. Once enough lines follow it to
 * push it out of the scrollback, it need not be parsed at all, apart from the style that it leaves selected.
 */

// Every byte of a flood is tested, and two expressions are quicker than one with both halves.
const OTHER_CONTROL = /[\0-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f-\x9f]/;
const OTHER_SEQUENCE = /\x1b(?!\[[0-9;:]*[mK])/;
const START_OF_PLAIN_SEQUENCE = /^\x1b(?:\[[0-9;:]{0,100})?$/;
const STYLES = /\x1b\[[0-9;:]*m/g;
const STYLE_RESET = /\x1b\[0*[;m]/y;

/** In characters. Text with too few line ends to skip is parsed once this much is pending. */
const MAX_PENDING = 4 * 1024 * 1024;
/** Small chunks are joined up to this length, which keeps the list short. */
const CHUNK_LENGTH = 4096;

interface TextSink {
  parse(text: string): void;
  /** How many lines are certain to evict all earlier text, or null when the terminal is not simply scrolling. */
  linesToEvict(): number | null;
}

interface Chunk {
  text: string;
  lines: number;
}

/** Buffers output for a terminal, and skips text that would scroll out of the scrollback before being read. */
export class PlainTextSkipper {
  private chunks: Chunk[] = [];
  private lines = 0;
  private length = 0;
  /** The start of a sequence that was cut off, and may turn out to be plain. */
  private carry = '';

  constructor(private readonly sink: TextSink) {}

  get pendingLength(): number {
    return this.length;
  }

  write(incoming: string): void {
    const all = this.carry + incoming;
    const escape = all.lastIndexOf('\x1b');
    const cut = escape >= 0 && START_OF_PLAIN_SEQUENCE.test(all.slice(escape)) ? escape : all.length;
    const text = all.slice(0, cut);
    const linesToEvict = this.sink.linesToEvict();
    if (linesToEvict === null || OTHER_SEQUENCE.test(text) || OTHER_CONTROL.test(text)) {
      this.carry = all;
      return this.flush();
    }
    this.carry = all.slice(cut);
    this.enqueue(text);
    for (let oldest; (oldest = this.chunks[0]);) {
      if (this.lines - oldest.lines >= linesToEvict) this.dequeue(stylesInEffect(oldest.text));
      else if (this.length > MAX_PENDING) this.dequeue(oldest.text);
      else break;
    }
  }

  /** Brings the terminal up to date. */
  flush(): void {
    for (let oldest; (oldest = this.chunks[0]);) this.dequeue(oldest.text);
    const { carry } = this;
    this.carry = '';
    if (carry) this.sink.parse(carry);
  }

  /** The end of the pending text: its last `lines` whole lines, or at least `length` characters. */
  tail(lines: number, length: number): string {
    let text = '';
    let lineCount = 0;
    for (let index = this.chunks.length - 1, chunk; (chunk = this.chunks[index]); index--) {
      text = chunk.text + text;
      lineCount += chunk.lines;
      if (lineCount > lines || text.length > length) break;
    }
    if (lineCount <= lines) return text;
    let start = text.length;
    for (let kept = 0; kept <= lines; kept++) start = text.lastIndexOf('\r\n', start - 1);
    return stylesInEffect(text.slice(0, start)) + text.slice(start);
  }

  private enqueue(text: string): void {
    const lines = countLines(text);
    const last = this.chunks.at(-1);
    if (last && last.text.length + text.length <= CHUNK_LENGTH) {
      last.text += text;
      last.lines += lines;
    } else {
      this.chunks.push({ text, lines });
    }
    this.lines += lines;
    this.length += text.length;
  }

  /** Drops the oldest chunk, and parses `text` in its place. */
  private dequeue(text: string): void {
    const oldest = this.chunks.shift();
    this.lines -= oldest?.lines ?? 0;
    this.length -= oldest?.text.length ?? 0;
    if (text) this.sink.parse(text);
  }
}

/** Counts only CRLF, since after it the column no longer depends on earlier text. */
function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
    if (text[at - 1] === '\r') count++;
  }
  return count;
}

/** The styles in plain text from its last full reset on. */
function stylesInEffect(text: string): string {
  let start = text.length;
  do {
    start = Math.max(0, text.lastIndexOf('\x1b', start - 1));
    STYLE_RESET.lastIndex = start;
  } while (start > 0 && !STYLE_RESET.test(text));
  return text.slice(start).match(STYLES)?.join('') ?? '';
}
