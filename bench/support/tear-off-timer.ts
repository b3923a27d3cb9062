import { setTimeout as sleep } from 'node:timers/promises';
import type { App } from '../../e2e/support/app';
import type { Desktop } from '../../e2e/support/desktop';
import { centre, offset, type Point } from '../../e2e/support/geometry';
import { until } from '../../e2e/support/wait';
import { MAGENTA, shows } from './pixels';
import { settle } from './usage';

/** On the second monitor, which must have nothing magenta near it. */
const DROP_POINT: Point = { x: 2500, y: 200 };

/** From the press until the tab leaves its strip, as in an ordinary drag. */
const HOLD_MS = 100;
const FRAME_MS = 16;
const TIMEOUT_MS = 5000;

/** Well inside a window that hangs from the pointer. */
const inside = (pointer: Point): Point => offset(pointer, 60, 220);

interface TearOffOptions {
  to?: Point;
  /** What to wait for there. */
  colour?: string;
  onJump?(): void;
}

/**
 * Times one tear-off from outside, so that the same clock serves any program. It presses on a tab, jumps the
 * real pointer far away, and counts the milliseconds until the tab's magenta content is on the screen there.
 */
export async function timeTearOff(
  { input, screen }: Desktop,
  tab: Point,
  { to = DROP_POINT, colour = MAGENTA, onJump }: TearOffOptions = {},
): Promise<number> {
  const arrived = () => shows(screen, inside(to), colour);
  await until('the drop point to be clear', () => !arrived());

  // These pauses imitate a person, and come before the timer starts.
  await input.move(tab);
  await sleep(200);
  await input.press();
  try {
    for (const along of [4, 8, 14, 20]) {
      await sleep(HOLD_MS / 5);
      await input.move(offset(tab, along, 0));
    }
    await sleep(HOLD_MS / 5);

    const started = performance.now();
    onJump?.();
    await input.move(to);
    for (let reports = 1; !arrived(); await sleep(1)) {
      const waited = performance.now() - started;
      if (waited > TIMEOUT_MS) throw new Error('Nothing appeared under the held pointer.');
      // A real mouse keeps sending motion events.
      if (waited > reports * FRAME_MS) await input.move(offset(to, reports++ % 2, 0));
    }
    const elapsed = performance.now() - started;
    await sleep(200);
    return elapsed;
  } finally {
    await input.release();
  }
}

/** Times the tear-off of a tab from `openMagentaTab`, from a quiet start, and puts the tab back. */
export async function timeMullionTearOff(
  desktop: Desktop,
  app: App,
  tab: string,
  how?: TearOffOptions,
): Promise<number> {
  const source = await app.windowOf(tab);
  await app.run('tab.select', { id: tab });
  desktop.outside.activate(source.nativeId!);
  await app.until('a full pool', ({ pool }) => pool.ready === pool.size);
  await settle(app.processes());

  const elapsed = await timeTearOff(desktop, centre((await app.tab(tab)).rect), how);

  await app.until('the drag to end', ({ drag }) => !drag);
  if ((await app.windowOf(tab)).id === source.id) throw new Error('The tab did not stay in its new window.');
  await app.run('tab.move', { id: tab, window: source.id });
  return elapsed;
}
