import type { Monitors } from '../desktop-types';
import type { Rect } from '../geometry';
import type { RunTool } from './tools';

const OUTPUTS = 4;
const SIDE_BY_SIDE: Rect[] = [0, 1920].map((x) => ({ x, y: 0, width: 1920, height: 1080 }));

/** X has no negative coordinates: xrandr shifts a layout until it starts at 0,0. */
export class X11Monitors implements Monitors {
  private layout: (Rect | null)[] = [];
  private readonly lastPlace = [...SIDE_BY_SIDE];
  private readonly modes = new Set<string>();

  constructor(private readonly run: RunTool) {}

  list(): Rect[] {
    const found = this.run('xrandr', '--listactivemonitors').matchAll(/(\d+)\/\d+x(\d+)\/\d+\+(\d+)\+(\d+)/g);
    return [...found].map(([, width, height, x, y]) => ({
      x: +x!,
      y: +y!,
      width: +width!,
      height: +height!,
    }));
  }

  unplug(index: number): void {
    this.arrange(this.layout.with(index, null));
  }

  plug(index: number, bounds = this.lastPlace[index]): void {
    if (!bounds) throw new Error(`Monitor ${index} has never been plugged in: say where it goes.`);
    this.arrange(this.layout.with(index, bounds));
  }

  arrange(layout: (Rect | null)[]): void {
    this.layout = Array.from({ length: OUTPUTS }, (_, index) => layout[index] ?? null);
    const primary = this.layout.findIndex(Boolean);
    const flags = this.layout.flatMap((bounds, index) => {
      const output = `DUMMY${index}`;
      if (!bounds) return ['--output', output, '--off'];
      this.lastPlace[index] = bounds;
      const place = ['--mode', this.modeFor(output, bounds), '--pos', `${bounds.x}x${bounds.y}`];
      return ['--output', output, ...place, ...(index === primary ? ['--primary'] : [])];
    });
    this.run('xrandr', ...flags);
    // The driver calls a newly used output connected only once it is probed, and Chromium skips it until then.
    this.run('xrandr', '--query');
  }

  reset(): void {
    const untouched =
      this.layout.length > 0 && this.layout.every((at, index) => at === (SIDE_BY_SIDE[index] ?? null));
    if (!untouched) this.arrange(SIDE_BY_SIDE);
  }

  private modeFor(output: string, { width, height }: Rect): string {
    const name = `${output}-${width}x${height}`;
    if (!this.modes.has(name)) {
      // Chromium paces its frames by the refresh rate, so the timings must come to 60 Hz.
      const [across, down] = [width + 160, height + 30];
      const megahertz = ((across * down * 60) / 1e6).toFixed(3);
      const timings = [width, width + 48, width + 80, across, height, height + 3, height + 8, down];
      this.run('xrandr', '--newmode', name, megahertz, ...timings);
      this.run('xrandr', '--addmode', output, name);
      this.modes.add(name);
    }
    return name;
  }
}
