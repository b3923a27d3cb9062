/** How the keeper's and the renderer's xterm hold the rows just above the screen. Older ones are in the keeper's history. */

interface Emulator {
  readonly cols: number;
  readonly rows: number;
  resize(cols: number, rows: number): void;
}

interface Buffer {
  lines: { length: number; maxLength: number; trimStart(count: number): void };
  ybase: number;
  ydisp: number;
  savedY: number;
}

interface Core {
  optionsService: { rawOptions: { scrollback: number } };
  _bufferService: { buffers: { normal: Buffer }; scroll(...args: unknown[]): void };
}

const coreOf = (terminal: Emulator): Core => (terminal as unknown as { _core: Core })._core;

const RECENT_CELLS = 32 * 1024;

/** Counted in cells, so that a window that is narrowed and widened again still has the rows to fill its screen. */
export function recentRows(cols: number): number {
  return Math.ceil(RECENT_CELLS / cols);
}

/** Setting xterm's option instead would also reset the scroll region. */
export function limitScrollback(terminal: Emulator, limit: number): void {
  const { optionsService, _bufferService } = coreOf(terminal);
  const buffer = _bufferService.buffers.normal;
  const excess = buffer.ybase - limit;
  if (excess > 0) {
    buffer.lines.trimStart(excess);
    for (const key of ['ybase', 'ydisp', 'savedY'] as const) buffer[key] = Math.max(0, buffer[key] - excess);
  }
  optionsService.rawOptions.scrollback = limit;
  buffer.lines.maxLength = terminal.rows + limit;
}

/** xterm drops the rows that reflowing pushes past its limit, so this raises it. The caller sets it again. */
export function resizeKeepingRows(terminal: Emulator, cols: number, rows: number): void {
  // A wide character that does not fit leaves the last column empty.
  const growth = cols < terminal.cols ? Math.ceil(terminal.cols / (cols - 1)) : 1;
  limitScrollback(terminal, coreOf(terminal)._bufferService.buffers.normal.lines.length * growth);
  terminal.resize(cols, rows);
}

/** xterm scrolls a saved cursor with the text until its scrollback is full, so copies with different limits would disagree. */
export function pinSavedCursor(terminal: Emulator): void {
  const service = coreOf(terminal)._bufferService;
  const scroll = service.scroll.bind(service);
  service.scroll = (...args) => {
    const buffer = service.buffers.normal;
    const before = buffer.ybase;
    scroll(...args);
    buffer.savedY += buffer.ybase - before;
  };
}
