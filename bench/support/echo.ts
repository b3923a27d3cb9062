// A real key to real pixels.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Rect } from '../../e2e/support/geometry';
import { until } from '../../e2e/support/wait';
import type { Bench } from './bench';
import { CYAN, MAGENTA } from './pixels';
import { median, percentile, repeat, timeMs } from './statistics';

const KEYS = 120;
/** From the 256-colour palette, which tmux passes on as it is. */
const INDEXES = { [MAGENTA]: 201, [CYAN]: 51 };

export const bar = (colour: keyof typeof INDEXES) => `\x1b[48;5;${INDEXES[colour]}m${' '.repeat(40)}\x1b[0m`;

/** Prints `up`, and then answers `a` and `b` with two colours. */
export const ECHO_COMMAND = [
  ...['bash', '-c'],
  `echo up; while read -rsn1 k; do [ $k = a ] && echo -n '\r${bar(MAGENTA)}' || echo -n '\r${bar(CYAN)}'; done`,
];

/** Watches one column of pixels through an area, which costs the machine little. */
export function waitForColour({ desktop }: Bench, area: Rect, colour: string, isShown = true) {
  const column = { ...area, x: area.x + 100, width: 1 };
  const isThere = () => desktop.screen.capture(column).share(colour) > 0;
  return until(`${colour} to ${isShown ? 'show' : 'go'}`, () => isThere() === isShown, {
    intervalMs: 2,
    timeoutMs: 60_000,
  });
}

export async function activate({ desktop }: Bench, id: number) {
  desktop.outside.activate(id);
  await until('the window to have focus', () => desktop.screen.foreground() === id);
}

/** The p95 of the echo of a focused `ECHO_COMMAND`, whose pane starts at the corner of `area`. */
export async function echoP95(bench: Bench, area: Rect): Promise<number> {
  const samples = await repeat(KEYS, async (index) => {
    // Uneven, so that the keys do not fall into step with frames.
    await sleep(30 + ((index * 7) % 17));
    return timeMs(async () => {
      await bench.desktop.input.key(index % 2 ? 'a' : 'b');
      await waitForColour(bench, { ...area, height: 150 }, index % 2 ? MAGENTA : CYAN);
    });
  });
  bench.note(`echo in ms: median ${median(samples) | 0}, slowest ${Math.max(...samples) | 0}`);
  return percentile(samples, 95);
}
