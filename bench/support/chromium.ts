import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { offset, type Rect } from '../../e2e/support/geometry';
import { until } from '../../e2e/support/wait';
import type { Bench } from './bench';
import { LOG_LINES, MAGENTA, untilShown } from './pixels';
import { timeTearOff } from './tear-off-timer';
import { settle } from './usage';
import { baselineHome } from './baseline';

const FLAGS = [
  ...['--no-first-run', '--no-default-browser-check', '--password-store=basic'],
  // It shows local files only, and calls nobody.
  ...['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
  '--host-resolver-rules=MAP * ~NOTFOUND',
  // The test desktop has no GPU, and emulating one would only slow it.
  '--disable-gpu',
  // `--test-type` hides the bar that warns of the other flag.
  ...(process.getuid?.() === 0 ? ['--no-sandbox', '--test-type'] : []),
];

/** From the window's corner to the middle of its second tab. */
const SECOND_TAB = { x: 380, y: 20 };

/** Starts Chromium, and returns a function that times one tear-off of its own tab with 5,000 lines. */
export async function startChromium(bench: Bench, bounds: Rect): Promise<() => Promise<number>> {
  const { screen, outside } = bench.desktop;
  const { home, start } = baselineHome(bench);
  const page = join(home, 'log.html');
  writeFileSync(
    page,
    `<!doctype html><body style="background: ${MAGENTA}"><pre>${LOG_LINES.join('\n')}</pre>`,
  );
  const open = (...args: string[]) =>
    start('chromium', [...FLAGS, `--user-data-dir=${join(home, 'profile')}`, ...args]);
  const newWindow = (known: number[]) =>
    until('a Chromium window', () => screen.taskbar().find((id) => !known.includes(id)), {
      timeoutMs: 60_000,
    });

  const before = screen.taskbar();
  const { x, y, width, height } = bounds;
  const browser = open(`--window-position=${x},${y}`, `--window-size=${width},${height}`, 'about:blank');
  const source = await newWindow(before);

  return async () => {
    outside.activate(source);
    // A second launch hands its page to the running browser.
    open(page);
    await untilShown(screen, [offset(bounds, 200, 250)], MAGENTA);
    await settle(browser.processes());

    const known = screen.taskbar();
    const elapsed = await timeTearOff(bench.desktop, offset(bounds, SECOND_TAB.x, SECOND_TAB.y));

    const torn = await newWindow(known);
    await settle(browser.processes());
    outside.close(torn);
    await until('the torn-off window to close', () => !screen.window(torn));
    await settle(browser.processes());
    return elapsed;
  };
}
