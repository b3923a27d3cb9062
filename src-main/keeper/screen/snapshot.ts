import type { Terminal } from '@xterm/headless';
import { coreOf, type Line, type ScreenBuffer } from './internals';
import { LineSerializer } from './line-serializer';
import { restoreKeyboard, restoreModes } from './modes';
import { sgr } from './style';

/** Cancels any unfinished sequence, then resets the terminal. xterm's reset misses the cursor and newline mode. */
export const RESET = '\x18\x1bc\x1b[?25h\x1b[20l\x1b[?2027l';

const TAB_WIDTH = 8;

const moveTo = (x: number, y: number): string => `\x1b[${y + 1};${x + 1}H`;

function linesOf(buffer: ScreenBuffer, start: number, rows: number): Line[] {
  const end = Math.min(buffer.lines.length, buffer.ybase + rows);
  return Array.from({ length: end - start }, (_, index) => buffer.lines.get(start + index));
}

/** The text that turns any terminal of the same size into a copy of this one. */
export function snapshot(terminal: Terminal, extent: 'screen' | 'recent'): string {
  const { buffers, _inputHandler } = coreOf(terminal);
  const { normal, alt, active } = buffers;
  const serializer = new LineSerializer(terminal);
  const draw = (buffer: ScreenBuffer): string =>
    serializer.lines(linesOf(buffer, extent === 'recent' ? 0 : buffer.ybase, terminal.rows)) +
    tabStops(buffer, terminal.cols) +
    savedCursor(buffer) +
    `\x1b[${buffer.scrollTop + 1};${buffer.scrollBottom + 1}r`;

  let text = RESET + restoreKeyboard(terminal) + draw(normal);
  if (active === alt) text += `${moveTo(normal.x, normal.y)}\x1b[?47h\x1b[H${draw(alt)}`;

  const { originMode } = terminal.modes;
  if (originMode) text += '\x1b[?6h';
  const y = active.y - (originMode ? active.scrollTop : 0);
  text += moveTo(active.x, y);
  if (active.x >= terminal.cols) text += serializer.lastCell(active.lines.get(active.ybase + active.y), y);
  return text + serializer.style(_inputHandler._curAttrData) + restoreModes(terminal);
}

function savedCursor({ savedX, savedY, savedCurAttrData: style, ybase }: ScreenBuffer): string {
  return `${moveTo(savedX, Math.max(0, savedY - ybase))}${sgr(style.fg, style.bg, 0)}\x1b7\x1b[0m`;
}

function tabStops({ tabs }: ScreenBuffer, cols: number): string {
  const columns = Array.from({ length: cols }, (_, x) => x);
  if (columns.every((x) => Boolean(tabs[x]) === (x % TAB_WIDTH === 0))) return '';
  return `\x1b[3g${columns.map((x) => (tabs[x] ? `\x1b[${x + 1}G\x1bH` : '')).join('')}`;
}
