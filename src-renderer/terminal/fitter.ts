import type { Terminal } from '@xterm/xterm';
import type { Size } from '../../src-main/keeper/protocol';
import { cellSize, measureWholeCells } from './cells';

const SCROLLBAR_WIDTH = 14;
/** Resizes are throttled, because a new width reflows the whole scrollback, here and in the keeper. */
const THROTTLE_MS = 50;

/** Works out how many cells fit in an element, whenever it, the font or the pixel ratio changes. */
export class Fitter {
  private observer: ResizeObserver | undefined;
  private box = { width: 0, height: 0 };
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly xterm: Terminal,
    private readonly element: HTMLElement,
    private readonly onSize: (size: Size) => void,
  ) {
    measureWholeCells(xterm);
    xterm.onDimensionsChange(() => this.fitSoon());
  }

  /** Forces a synchronous DOM layout, so use it only for a new terminal. */
  measure(): void {
    this.box = this.element.getBoundingClientRect();
    const size = this.size();
    if (size) this.onSize(size);
  }

  observe(view: Window & typeof globalThis): void {
    this.observer?.disconnect();
    this.observer = new view.ResizeObserver(([entry]) => {
      this.box = entry?.contentRect ?? this.box;
      this.fitSoon();
    });
    this.observer.observe(this.element);
  }

  stop(): void {
    this.observer?.disconnect();
    this.observer = undefined;
  }

  private fitSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      const size = this.observer && this.size();
      if (size) this.onSize(size);
    }, THROTTLE_MS);
  }

  private size(): Size | undefined {
    const cell = cellSize(this.xterm);
    const cols = Math.floor((this.box.width - SCROLLBAR_WIDTH) / cell.width);
    const rows = Math.floor(this.box.height / cell.height);
    // An element that is hidden, or not laid out yet, has no usable size.
    return cols > 0 && rows > 0 && Number.isFinite(cols * rows) ? { cols, rows } : undefined;
  }
}
