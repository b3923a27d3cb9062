/** One size of cell for both of xterm's renderers, so that a change of renderer never resizes the program. */
import type { Terminal } from '@xterm/xterm';

interface CellSize {
  width: number;
  height: number;
}

/** Private to xterm. `npm run test:gpu` covers it. */
interface Core {
  _coreBrowserService: { dpr: number };
  _charSizeService: { measure(): void; _measureStrategy: { measure(): CellSize } };
}

/** Keeps a whole number from falling just below itself when it is divided and multiplied by the pixel ratio. */
const EPSILON = 1e-9;

const coreOf = (xterm: Terminal): Core => (xterm as unknown as { _core: Core })._core;

/**
 * The DOM renderer takes a character's width as it is, and WebGL rounds it down: 7.8 px would become 7. So it is
 * measured to the nearest pixel of the device, which neither changes. The terminal must be open.
 */
export function measureWholeCells(xterm: Terminal): void {
  const { _charSizeService: service, _coreBrowserService: browser } = coreOf(xterm);
  const exact = service._measureStrategy;
  service._measureStrategy = {
    measure() {
      const { width, height } = exact.measure();
      return { width: Math.round(width * browser.dpr) / browser.dpr + EPSILON, height };
    },
  };
  service.measure();
}

/** In CSS pixels. xterm's own CSS figure is rounded for the present size, so fitting by it can oscillate. */
export function cellSize(xterm: Terminal): CellSize {
  const { width = 0, height = 0 } = xterm.dimensions?.device.cell ?? {};
  const { dpr } = coreOf(xterm)._coreBrowserService;
  return { width: Math.round(width) / dpr, height: height / dpr };
}
