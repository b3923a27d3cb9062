import type { Terminal } from '@xterm/xterm';
import { lacksGpu } from '../gpu';
import { CanvasRows } from './canvas-rows';
import { coreOf, onRenderer, skipAnimationFrames, type DomRenderer } from './dom-renderer';

/** A terminal is busy once it has been drawing for this long, with no pause as long as `QUIET_MS`. */
const BUSY_MS = 1500;
const QUIET_MS = 1000;
const FRAME_MS = 16;

/**
 * Without a GPU, a busy terminal that the operator is not using is drawn on a canvas over its DOM rows. That skips
 * style, layout and tiles, which are most of the cost. The DOM rows return with focus, the pointer, a selection or quiet.
 */
export class BusyRenderer {
  private renderer: DomRenderer | undefined;
  private rows: CanvasRows | undefined;
  private watching: AbortController | undefined;
  private busySince = Infinity;
  private drawnAt = 0;
  private isHovered = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** The terminal must be open. */
  constructor(
    private readonly xterm: Terminal,
    private readonly container: HTMLElement,
  ) {
    onRenderer(xterm, (renderer) => this.wrap(renderer));
    xterm.onDimensionsChange(() => this.stop());
    xterm.onResize(() => this.stop());
    coreOf(xterm)._themeService.onChangeColors(() => this.stop());
    coreOf(xterm).optionsService.onOptionChange(() => this.stop());
    container.addEventListener('pointerenter', () => this.setHovered(true));
    container.addEventListener('pointerleave', () => this.setHovered(false));
    // The keeper has paced this output, and an animation frame would run the rendering of the whole page.
    skipAnimationFrames(xterm, () => this.rows !== undefined && performance.now() - this.drawnAt >= FRAME_MS);

    // Moving the hidden text area with the cursor costs a layout, and matters only to an input method.
    const core = coreOf(xterm);
    const moveTextArea = core._syncTextArea.bind(core);
    core._syncTextArea = () => this.rows ?? moveTextArea();
  }

  /** Goes back to the DOM rows, which are drawn at once. */
  stop(): void {
    if (!this.rows) return;
    this.removeCanvas();
    this.renderer?.renderRows(0, this.xterm.rows - 1);
  }

  /** Call when the terminal leaves its window, which sends no `pointerleave`. */
  reset(): void {
    this.isHovered = false;
    this.stop();
  }

  private setHovered(isHovered: boolean): void {
    this.isHovered = isHovered;
    if (isHovered) this.stop();
  }

  private wrap(renderer: DomRenderer | undefined): void {
    this.removeCanvas();
    this.renderer = renderer;
    if (!renderer) return;
    const drawDom = renderer.renderRows.bind(renderer);
    renderer.renderRows = (start, end) => {
      const now = performance.now();
      const isInUse =
        this.isHovered || coreOf(this.xterm)._coreBrowserService.isFocused || this.xterm.hasSelection();
      this.busySince = isInUse || now - this.drawnAt >= QUIET_MS ? now : Math.min(now, this.busySince);
      this.drawnAt = now;
      if (now - this.busySince < BUSY_MS) return this.rows ? this.stop() : drawDom(start, end);
      if (this.rows) this.rows.draw(start, end);
      else this.addCanvas(renderer);
    };
  }

  private addCanvas(renderer: DomRenderer): void {
    const { _rowContainer: domRows } = renderer;
    // A desynchronized canvas reaches the screen without a frame of its page. On some GPUs it flickers.
    this.rows = new CanvasRows(this.xterm, domRows.ownerDocument, { desynchronized: lacksGpu() });
    this.rows.draw(0, this.xterm.rows - 1);
    // The DOM rows stay under it, because its first pixels can come a frame later than its place in the page.
    domRows.after(this.rows.canvas);
    this.container.toggleAttribute('data-canvas', true);
    // Unlike the DOM, a canvas is not drawn again when a font arrives.
    this.watching = new AbortController();
    domRows.ownerDocument.fonts.addEventListener('loadingdone', () => this.stop(), this.watching);
    this.stopWhenQuiet();
  }

  private stopWhenQuiet(): void {
    const leftMs = this.drawnAt + QUIET_MS - performance.now();
    if (leftMs > 0) this.timer = setTimeout(() => this.stopWhenQuiet(), leftMs);
    else this.stop();
  }

  private removeCanvas(): void {
    clearTimeout(this.timer);
    this.watching?.abort();
    this.rows?.dispose();
    this.container.removeAttribute('data-canvas');
    this.rows = undefined;
    this.busySince = Infinity;
  }
}
