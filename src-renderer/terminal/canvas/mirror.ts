import type { Terminal } from '@xterm/xterm';
import { CanvasRows } from './canvas-rows';

/** Shows an open terminal a second time, live, as the content of `parent` in another window. Returns a function that ends it. */
export function mirror(xterm: Terminal, parent: HTMLElement): () => void {
  const { ownerDocument: page } = parent;
  let rows: CanvasRows | undefined;
  let frame: number | undefined;

  const draw = (): void => {
    frame = undefined;
    // Its end is output too, and draws again.
    if (rows && xterm.modes.synchronizedOutputMode) return;
    rows ??= new CanvasRows(xterm, page);
    rows.draw(0, xterm.rows - 1);
    if (rows.canvas.parentNode !== parent) parent.replaceChildren(rows.canvas);
  };
  const drawSoon = (): void => void (frame ??= page.defaultView?.requestAnimationFrame(draw));
  const listeners = [
    xterm.onWriteParsed(drawSoon),
    xterm.onResize(() => {
      rows = undefined;
      drawSoon();
    }),
  ];
  draw();

  return () => {
    for (const listener of listeners) listener.dispose();
    rows?.dispose();
    if (frame !== undefined) page.defaultView?.cancelAnimationFrame(frame);
  };
}
