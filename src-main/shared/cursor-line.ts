// xterm cuts off the cursor's line when the terminal narrows. It has an option to reflow it, which leaves the cursor behind.

interface Row {
  isWrapped: boolean;
  hasContent(x: number): number;
  getWidth(x: number): number;
}

/** The private members of xterm's buffer that are needed here. */
export interface CursorBuffer {
  lines: { length: number; get(y: number): Row | undefined };
  ybase: number;
  x: number;
  y: number;
}

/** A wide character that did not fit in a row leaves its last cell unused. */
function usedCells({ lines }: CursorBuffer, y: number, cols: number): number {
  const [row, next] = [lines.get(y), lines.get(y + 1)];
  const hasGap = row && !row.hasContent(cols - 1) && row.getWidth(cols - 1) === 1 && next?.getWidth(0) === 2;
  return hasGap ? cols - 1 : cols;
}

/** Call before a reflow. The result, called after it, puts the cursor back on the same character. */
export function trackCursor(buffer: CursorBuffer, oldCols: number): (cols: number, rows: number) => void {
  const { lines } = buffer;
  const oldY = buffer.ybase + buffer.y;
  let oldStart = oldY;
  while (oldStart > 0 && lines.get(oldStart)?.isWrapped) oldStart--;
  const firstRow = lines.get(oldStart);
  let offset = buffer.x;
  for (let y = oldStart; y < oldY; y++) offset += usedCells(buffer, y, oldCols);

  return (cols, rows) => {
    // A reflow keeps the object of each line's first row, unless it leaves the scrollback.
    let y = lines.length - 1;
    while (y >= 0 && lines.get(y) !== firstRow) y--;
    if (y < 0) return;
    while (y + 1 < lines.length && lines.get(y + 1)?.isWrapped && offset >= usedCells(buffer, y, cols))
      offset -= usedCells(buffer, y++, cols);
    // At `cols` it waits to wrap, which needs a character before it.
    const isFull = lines.get(y)?.hasContent(cols - 1) || lines.get(y)?.getWidth(cols - 2) === 2;
    buffer.x = Math.min(offset, isFull ? cols : cols - 1);
    buffer.y = Math.max(0, Math.min(rows - 1, y - buffer.ybase));
  };
}
