/** Private xterm APIs, needed to move a terminal between windows. The tear-off tests cover each one. */
import type { Terminal } from '@xterm/xterm';

interface Core {
  _writeBuffer: { handleUserInput(): void };
  _viewport?: { _isSyncing: boolean; _latestYDisp: number | undefined; _sync(): void };
  _renderService: {
    _isPaused: boolean;
    _renderer: { value: { renderRows: unknown } };
    _renderDebouncer: { _animationFrame: number | undefined; dispose(): void };
    _syncOutputHandler: { dispose(): void };
    _observerDisposable: { clear(): void };
    _registerIntersectionObserver(view: Window, screen: HTMLElement): void;
  };
}

const coreOf = (xterm: Terminal): Core => (xterm as unknown as { _core: Core })._core;

/** Writes synchronously. A plain `write` waits for a timer, except just after a key press. */
export function writeNow(xterm: Terminal, text: string): void {
  const { _writeBuffer: buffer, _viewport: viewport } = coreOf(xterm);
  buffer.handleUserInput();
  if (!viewport) return xterm.write(text);
  // xterm would update the scrollbar for each line, which takes as long as parsing the line.
  const { viewportY } = xterm.buffer.active;
  viewport._isSyncing = true;
  try {
    xterm.write(text);
  } finally {
    viewport._isSyncing = false;
  }
  // It skips the row that it last scrolled to, although the scrollbar may have left it.
  if (xterm.buffer.active.viewportY !== viewportY) viewport._latestYDisp = undefined;
  viewport._sync();
}

/** For a terminal that is leaving its window. A plain `blur` draws every row again at once. */
export function blurWithoutDrawing(xterm: Terminal): void {
  if (!xterm.element) return;
  const renderer = coreOf(xterm)._renderService._renderer.value;
  const { renderRows } = renderer;
  renderer.renderRows = () => undefined;
  xterm.blur();
  renderer.renderRows = renderRows;
}

/** Output is still parsed. Returns a function that resumes drawing. */
export function pauseDrawing(xterm: Terminal): () => void {
  const renderer = coreOf(xterm)._renderService;
  renderer._isPaused = true;
  return () => {
    renderer._isPaused = false;
    xterm.refresh(0, xterm.rows - 1);
  };
}

/** Call after moving the terminal's element to another document. Its rendered rows are kept. */
export function rebindToDocument(xterm: Terminal, parent: HTMLElement): void {
  const renderer = coreOf(xterm)._renderService;
  const hasPendingFrame = renderer._renderDebouncer._animationFrame !== undefined;
  // xterm requests no frame while one is pending, and one pending in a closed window never fires.
  renderer._renderDebouncer.dispose();
  renderer._syncOutputHandler.dispose();
  xterm.open(parent);
  if (hasPendingFrame || xterm.modes.synchronizedOutputMode) xterm.refresh(0, xterm.rows - 1);
}

/** A hidden terminal is kept in the host page, which renders no frames and so would leak the observer. */
export function observeOnlyWhileShown(xterm: Terminal): void {
  const renderer = coreOf(xterm)._renderService;
  const observe = renderer._registerIntersectionObserver.bind(renderer);
  renderer._registerIntersectionObserver = (view, screen) =>
    screen.isConnected ? observe(view, screen) : renderer._observerDisposable.clear();
}
