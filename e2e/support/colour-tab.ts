import type { App } from './app';
import type { Desktop } from './desktop';
import { centre, offset, type Point } from './geometry';
import { until } from './wait';

/** Fills its terminal with each `rrggbb` line that it is given, and exits on any other. */
const FILL_SCRIPT = `
  const paint = (hex) => {
    if (!/^[0-9a-f]{6}$/.test(hex)) process.exit(3);
    process.stdout.write('\\x1b[48;2;' + Buffer.from(hex, 'hex').join(';') + 'm\\x1b[H\\x1b[Jpainted ' + hex + '\\r\\n');
  };
  paint(process.argv[1]);
  require('readline').createInterface({ input: process.stdin, terminal: false }).on('line', paint);`;

export const colourCommand = (hex: string): string[] => [process.execPath, '-e', FILL_SCRIPT, hex];

/** Opens a tab whose colour identifies it on the screen. */
export async function openColourTab(app: App, hex: string, more: object = {}) {
  const opened = await app.run<{ tab: string; pane: string; window: string }>('tab.new', {
    command: colourCommand(hex),
    ...more,
  });
  await app.waitForText(opened.pane, `painted ${hex}`);
  return opened;
}

/** Waits until the screen shows that colour where the pane is. */
export async function expectColour(app: App, { screen }: Desktop, pane: string, hex: string): Promise<void> {
  await until(
    `pane ${pane} to show #${hex}`,
    async () => screen.pixel(centre((await app.pane(pane)).rect)) === `#${hex}`,
  );
}

/** The middle of a terminal's tab, once the tab is on the screen. Until then a press there would grab the title bar. */
export async function handleOf(app: App, { screen }: Desktop, tab: string): Promise<Point> {
  return until(`tab ${tab} to be on the screen`, async () => {
    const { rect } = await app.tab(tab);
    // The task's dot is not grey, and unlike a tinted strip it ends above.
    const channels = Buffer.from(screen.pixel(offset(rect, 16, 18)).slice(1), 'hex');
    const isDot = screen.pixel(offset(rect, 16, 18)) !== screen.pixel(offset(rect, 16, 8));
    return isDot && Math.max(...channels) - Math.min(...channels) > 50 && centre(rect);
  });
}
