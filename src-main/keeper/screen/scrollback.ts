import type { Terminal } from '@xterm/headless';
import { limitScrollback, recentRows, resizeKeepingRows } from '../../shared/scrollback';
import { History } from './history';
import { coreOf, type ScreenBuffer } from './internals';
import { LineSerializer } from './line-serializer';

type Form = 'styled' | 'plain';

const ERASE_SCROLLBACK = 3;

/** All of a terminal's text. xterm keeps the screen and a few rows above it, and each row that it evicts goes to the history. */
export class Scrollback {
  private readonly history: History;
  private readonly serializer: LineSerializer;

  constructor(
    private readonly terminal: Terminal,
    limit: number,
  ) {
    this.history = new History(limit);
    this.serializer = new LineSerializer(terminal);
    this.evictExcess();

    const { _bufferService: service, buffers } = coreOf(terminal);
    const scroll = service.scroll.bind(service);
    service.scroll = (...args) => {
      const { active, normal } = buffers;
      if (active === normal && normal.scrollTop === 0 && normal.lines.isFull) this.archive(0);
      scroll(...args);
    };
    const clear = (): boolean => {
      this.history.clear();
      return false;
    };
    terminal.parser.registerEscHandler({ final: 'c' }, clear);
    terminal.parser.registerCsiHandler(
      { final: 'J' },
      ([what]) => what === ERASE_SCROLLBACK && buffers.active === buffers.normal && clear(),
    );
  }

  /** In lines, however many rows each is wrapped onto. */
  get limit(): number {
    return this.history.limit;
  }

  set limit(limit: number) {
    this.history.limit = limit;
    if (limit === 0) this.history.clear();
    this.evictExcess();
  }

  get hasHistory(): boolean {
    return !this.history.isEmpty;
  }

  /** Whether the screen reaches up to the history. A copy with more rows may then have reflowed differently. */
  get isExhausted(): boolean {
    const { lines, ybase } = this.normal;
    let y = 1;
    while (y <= ybase && lines.get(y).isWrapped) y++;
    return this.hasHistory && y > ybase;
  }

  resize(cols: number, rows: number): void {
    resizeKeepingRows(this.terminal, cols, rows);
    this.evictExcess();
  }

  /** Whole lines, some at a time and the newest first. The alternate screen, while it shows, follows the normal one. */
  *text(form: Form): Generator<string> {
    const { active, normal } = coreOf(this.terminal).buffers;
    if (active !== normal) yield* wholeLines(this.rows(form, active, usedRows(active, form)));
    yield* wholeLines(this.normalPieces(form, usedRows(normal, form)));
  }

  /** Like `text`, without the screens. */
  aboveScreen(): Generator<string> {
    return wholeLines(this.normalPieces('styled', this.normal.ybase));
  }

  private get normal(): ScreenBuffer {
    return coreOf(this.terminal).buffers.normal;
  }

  private *normalPieces(form: Form, end: number): Generator<string> {
    const { lines, ybase } = this.normal;
    yield* this.rows(form, this.normal, end);
    let wanted = this.limit;
    for (let y = 1; y <= ybase; y++) if (!lines.get(y).isWrapped) wanted--;
    yield* this.history.pieces(form, wanted);
  }

  private *rows(form: Form, { lines }: ScreenBuffer, end: number): Generator<string> {
    for (let y = end - 1; y >= 0; y--) {
      const continues = y + 1 < end && lines.get(y + 1).isWrapped;
      yield form === 'styled'
        ? this.serializer.reflowable(lines.get(y), continues)
        : lines.get(y).translateToString(true) + (continues ? '' : '\n');
    }
  }

  private archive(y: number): void {
    const { lines } = this.normal;
    if (this.limit > 0)
      this.history.append(this.serializer.reflowable(lines.get(y), lines.get(y + 1).isWrapped));
  }

  private evictExcess(): void {
    const kept = Math.min(this.limit, recentRows(this.terminal.cols));
    for (let y = 0; y < this.normal.ybase - kept; y++) this.archive(y);
    limitScrollback(this.terminal, kept);
  }
}

/** Without the blank rows at the end. A background is visible only with styles. */
function usedRows({ lines }: ScreenBuffer, form: Form): number {
  const isUsed = (y: number): boolean =>
    form === 'styled'
      ? lines.get(y).getNoBgTrimmedLength() > 0
      : /\S/.test(lines.get(y).translateToString(true));
  let count = lines.length;
  while (count > 0 && !isUsed(count - 1)) count--;
  return count;
}

/** Joins the pieces, which come newest first, wherever one ends within a line. */
function* wholeLines(pieces: Iterable<string>): Generator<string> {
  let later = '';
  for (const piece of pieces) {
    if (later && piece.endsWith('\n')) {
      yield later;
      later = '';
    }
    later = piece + later;
  }
  if (later) yield later.endsWith('\n') ? later : `${later}\n`;
}
