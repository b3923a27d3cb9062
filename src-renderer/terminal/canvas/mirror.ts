import type { Terminal } from '@xterm/xterm';
import { pauseDrawing } from '../internals';
import { CanvasRows } from './canvas-rows';

export interface Mirror {
  /** Stops drawing the original, until the end. */
  takeOver(): void;
  end(): void;
}

/** Shows an open terminal a second time, live, as the content of `parent` in another window. */
export function mirror(xterm: Terminal, parent: HTMLElement): Mirror {
  const { ownerDocument: page } = parent;
  let rows: CanvasRows | undefined;
  let frame: number | undefined;
  let resume: (() => void) | undefined;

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

  return {
    takeOver: () => void (resume ??= pauseDrawing(xterm)),
    end() {
      for (const listener of listeners) listener.dispose();
      if (frame !== undefined) page.defaultView?.cancelAnimationFrame(frame);
      rows?.dispose();
      resume?.();
    },
  };
}
