import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Rect } from '../geometry';

/** What Electron 43 and later add to a frameless window under Openbox and i3, unless it is maximised. */
export const PADDING = { sides: 4, bottom: 4 };

const runtime = process.env.ELECTRON_OVERRIDE_DIST_PATH;
export const ELECTRON_PADS = Boolean(
  runtime && Number(/\d+/.exec(readFileSync(join(runtime, 'version'), 'utf8'))) >= 43,
);

/** `by` is 1 to add the padding, and -1 to take it off. */
export function padded({ x, y, width, height }: Rect, by = 1): Rect {
  return {
    x: x - by * PADDING.sides,
    y,
    width: width + by * 2 * PADDING.sides,
    height: height + by * PADDING.bottom,
  };
}
