/** Private xterm APIs, needed to change the rows above the screen without disturbing whoever reads them. */
import type { Terminal } from '@xterm/xterm';

interface Row {
  isWrapped: boolean;
}

interface Buffer {
  lines: {
    length: number;
    maxLength: number;
    get(y: number): Row;
    set(y: number, row: Row): void;
    onTrimEmitter: { fire(count: number): void };
  };
  ybase: number;
  ydisp: number;
  savedY: number;
}

interface Core {
  _bufferService: {
    buffers: { normal: Buffer };
    isUserScrolling: boolean;
    _onScroll: { fire(y: number): void };
  };
  _viewport?: { _latestYDisp: number | undefined };
  _oscLinkService: { registerLink: unknown };
}

const coreOf = (xterm: Terminal): Core => (xterm as unknown as { _core: Core })._core;
const normalOf = (xterm: Terminal): Buffer => coreOf(xterm)._bufferService.buffers.normal;

const rowsOf = ({ lines }: Buffer, start: number, end: number): Row[] =>
  Array.from({ length: end - start }, (_, index) => lines.get(start + index));

/** xterm's own scrolling goes through the scrollbar, which has the old number of rows until the next frame. */
export function showRow(xterm: Terminal, y: number): void {
  const { _bufferService: service, _viewport: viewport } = coreOf(xterm);
  const buffer = normalOf(xterm);
  buffer.ydisp = Math.max(0, Math.min(y, buffer.ybase));
  service.isUserScrolling = buffer.ydisp < buffer.ybase;
  if (viewport) viewport._latestYDisp = undefined;
  service._onScroll.fire(xterm.buffer.active.viewportY);
  xterm.refresh(0, xterm.rows - 1);
}

/** Keeps the same line at the top of a view that is scrolled up. A reflow keeps the object of each line's first row. */
export function keepingPlace(xterm: Terminal, reflow: () => void): void {
  const buffer = normalOf(xterm);
  if (buffer.ydisp === buffer.ybase) return reflow();
  let y = buffer.ydisp;
  while (y > 0 && buffer.lines.get(y).isWrapped) y--;
  const [row, below] = [buffer.lines.get(y), buffer.ydisp - y];
  const { cols } = xterm;
  reflow();
  showRow(
    xterm,
    rowsOf(buffer, 0, buffer.lines.length).indexOf(row) + Math.floor((below * cols) / xterm.cols),
  );
}

/**
 * Notes which rows are above the screen now, and lets `source` make links for `xterm`. The result replaces those rows with
 * the ones above the screen of `source`. It returns false if they have been erased, evicted or reflowed since.
 */
export function prepareReplacement(xterm: Terminal, source: Terminal): () => boolean {
  const buffer = normalOf(xterm);
  const { lines, ybase: count } = buffer;
  const last = count > 0 ? lines.get(count - 1) : undefined;
  coreOf(source)._oscLinkService.registerLink = coreOf(xterm)._oscLinkService.registerLink;

  return () => {
    const isIntact = buffer.ybase >= count && (count === 0 || lines.get(count - 1) === last);
    if (buffer !== normalOf(xterm) || xterm.cols !== source.cols || !isIntact) return false;
    const older = normalOf(source);
    const rows = [...rowsOf(older, 0, older.ybase), ...rowsOf(buffer, count, lines.length)];
    const added = rows.length - lines.length;
    lines.maxLength = Math.max(lines.maxLength, rows.length);
    lines.length = rows.length;
    rows.forEach((row, y) => lines.set(y, row));
    buffer.ybase += added;
    buffer.savedY += added;
    // The selection and the markers follow.
    lines.onTrimEmitter.fire(-added);
    showRow(xterm, buffer.ydisp + added);
    return true;
  };
}
