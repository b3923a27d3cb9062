import type { Page } from '@playwright/test';

export const WEBGL_ROWS = '.webgl-rows';

/**
 * WebGL leaves no text in the page. This lays an invisible copy of the rows over each WebGL canvas in a window,
 * made whenever that canvas is drawn. Like xterm's own rows, it has a `div` a row and a `span` a run of one style.
 */
export async function copyWebglRows(page: Page): Promise<void> {
  await page.evaluate(`(() => {
    const copyRow = (line, cell) => {
      const row = document.createElement('div');
      row.style.cssText = 'position: relative; height: ' + cell.height + 'px';
      let span, first, style;
      for (let x = 0; x < line.getTrimmedLength(); x++) {
        const its = line.getFg(x) + ' ' + line.getBg(x);
        if (its !== style) {
          [span, first, style] = [row.appendChild(document.createElement('span')), x, its];
          span.style.cssText = 'position: absolute; height: 100%; overflow: hidden; left: ' + x * cell.width + 'px';
        }
        if (line.getWidth(x) > 0) span.textContent += line.getString(x) || ' ';
        span.style.width = (x + 1 - first) * cell.width + 'px';
      }
      return row;
    };

    const follow = (canvas) => {
      const { xterm } = canvas;
      const rows = (canvas.rows = document.createElement('div'));
      rows.className = '${WEBGL_ROWS.slice(1)}';
      rows.ariaHidden = 'true';
      rows.style.cssText = 'position: absolute; inset: 0; opacity: 0; pointer-events: none; white-space: pre';
      canvas.after(rows);
      const drawn = xterm.onRender(() => {
        if (!canvas.parentNode) return rows.remove(), drawn.dispose();
        const { lines, ydisp } = xterm._core.buffer;
        const copy = (_, y) => copyRow(lines.get(ydisp + y), xterm.dimensions.css.cell);
        rows.replaceChildren(...Array.from({ length: xterm.rows }, copy));
        rows.classList.toggle('xterm-focus', xterm.element.classList.contains('focus'));
      });
      xterm.refresh(0, xterm.rows - 1);
    };

    window.copiesWebglRows ??= setInterval(() => {
      for (const canvas of document.querySelectorAll('canvas')) if (canvas.xterm && !canvas.rows) follow(canvas);
    }, 20);
  })()`);
}
