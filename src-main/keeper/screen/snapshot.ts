import type { Terminal } from '@xterm/headless';
import { coreOf, type Line, type ScreenBuffer } from './internals';
import { LineSerializer } from './line-serializer';
import { sgr } from './style';

/** Cancels any unfinished sequence, then resets the terminal. xterm's reset misses the cursor and newline mode. */
export const RESET = '\x18\x1bc\x1b[?25h\x1b[20l';

const TAB_WIDTH = 8;
const MOUSE_TRACKING = { none: '', x10: '?9h', vt200: '?1000h', drag: '?1002h', any: '?1003h' };
const MOUSE_ENCODING = { DEFAULT: '', SGR: '?1006h', SGR_PIXELS: '?1016h' };
const BLINKING_CURSOR = { block: 1, underline: 3, bar: 5 };

const moveTo = (x: number, y: number): string => `\x1b[${y + 1};${x + 1}H`;

function linesOf(buffer: ScreenBuffer, start: number, rows: number): Line[] {
  const end = Math.min(buffer.lines.length, buffer.ybase + rows);
  return Array.from({ length: end - start }, (_, index) => buffer.lines.get(start + index));
}

/** The text that turns any terminal of the same size into a copy of this one. */
export function snapshot(terminal: Terminal, extent: 'screen' | 'all'): string {
  const { buffers, _inputHandler } = coreOf(terminal);
  const { normal, alt, active } = buffers;
  const serializer = new LineSerializer(terminal);
  const draw = (buffer: ScreenBuffer): string =>
    serializer.lines(linesOf(buffer, extent === 'all' ? 0 : buffer.ybase, terminal.rows)) +
    tabStops(buffer, terminal.cols) +
    savedCursor(buffer) +
    `\x1b[${buffer.scrollTop + 1};${buffer.scrollBottom + 1}r`;

  let text = RESET + draw(normal);
  if (active === alt) text += `${moveTo(normal.x, normal.y)}\x1b[?47h\x1b[H${draw(alt)}`;

  const { originMode } = terminal.modes;
  if (originMode) text += '\x1b[?6h';
  const y = active.y - (originMode ? active.scrollTop : 0);
  text += moveTo(active.x, y);
  if (active.x >= terminal.cols) text += serializer.lastCell(active.lines.get(active.ybase + active.y), y);
  return text + serializer.style(_inputHandler._curAttrData) + modes(terminal) + characterSets(terminal);
}

/** The text and its styles, without modes or cursor. An alternate screen follows the normal one. */
export function history(terminal: Terminal): string {
  const { normal, alt, active } = coreOf(terminal).buffers;
  const serializer = new LineSerializer(terminal);
  return (active === alt ? [normal, alt] : [normal])
    .map((buffer) => {
      const lines = linesOf(buffer, 0, terminal.rows);
      const used = lines.slice(0, lines.findLastIndex((line) => line.getNoBgTrimmedLength() > 0) + 1);
      return used.length > 0 ? `${serializer.lines(used)}\r\n` : '';
    })
    .join('');
}

function savedCursor({ savedX, savedY, savedCurAttrData: style, ybase }: ScreenBuffer): string {
  return `${moveTo(savedX, Math.max(0, savedY - ybase))}${sgr(style.fg, style.bg, 0)}\x1b7\x1b[0m`;
}

function tabStops({ tabs }: ScreenBuffer, cols: number): string {
  const columns = Array.from({ length: cols }, (_, x) => x);
  if (columns.every((x) => Boolean(tabs[x]) === (x % TAB_WIDTH === 0))) return '';
  return `\x1b[3g${columns.map((x) => (tabs[x] ? `\x1b[${x + 1}G\x1bH` : '')).join('')}`;
}

function modes(terminal: Terminal): string {
  const { modes } = terminal;
  const { coreService, coreMouseService } = coreOf(terminal);
  const { cursorStyle, cursorBlink } = coreService.decPrivateModes;
  return [
    modes.applicationCursorKeysMode && '?1h',
    modes.applicationKeypadMode && '?66h',
    modes.bracketedPasteMode && '?2004h',
    modes.insertMode && '4h',
    modes.reverseWraparoundMode && '?45h',
    modes.sendFocusMode && '?1004h',
    !modes.wraparoundMode && '?7l',
    terminal.options.convertEol && '20h',
    coreService.isCursorHidden && '?25l',
    cursorStyle && `${BLINKING_CURSOR[cursorStyle] + (cursorBlink ? 0 : 1)} q`,
    MOUSE_TRACKING[modes.mouseTrackingMode],
    MOUSE_ENCODING[coreMouseService.activeEncoding],
  ]
    .map((sequence) => (sequence ? `\x1b[${sequence}` : ''))
    .join('');
}

/** Restores line drawing, the one national character set that programs still select. */
function characterSets(terminal: Terminal): string {
  const { _charsets: sets, glevel } = coreOf(terminal)._charsetService;
  const designations = [...'()*+'].map((slot, level) => (sets[level]?.q === '─' ? `\x1b${slot}0` : ''));
  return designations.join('') + (['', '\x0e', '\x1bn', '\x1bo'][glevel] ?? '');
}
