import { fileURLToPath } from 'node:url';
import { offset, type Point, type Rect } from '../../e2e/support/geometry';
import { findElectron } from '../../src-main/runtime/electron';
import { sandboxFlags } from '../../src-main/runtime/sandbox';
import type { Bench } from './bench';
import { type Program, baselineHome } from './baseline';

const MAIN = fileURLToPath(new URL('bare-electron/main.js', import.meta.url));

export const BARE = 'bare Electron';

/** Windows of one size, stepped so that the top left corner of each stays in view. */
export function cascade(count: number, from: Point, size = { width: 900, height: 600 }): Rect[] {
  return Array.from({ length: count }, (_, index) => ({ ...offset(from, index * 90, index * 30), ...size }));
}

/** Returns a way to start our Electron with a magenta xterm at each place. Its starts share one profile. */
export function bareElectron(bench: Bench): (places: Rect[]) => Program {
  const { start } = baselineHome(bench);
  const { executable } = findElectron()!;
  const flags = sandboxFlags(executable);
  return (places) => start(executable, [MAIN, ...flags, `--places=${JSON.stringify(places)}`]);
}
