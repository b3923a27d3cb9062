import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DriftRecord } from '../../src-main/journal/entries';
import { sameRect } from '../../src-main/model/geometry';
import { ROUNDING } from '../../src-main/model/monitors';
import { CONFIRM_MS } from '../../src-main/model/reconcile/delays';
import type { App } from '../support/app';
import type { Desktop, ReportedWindow } from '../support/desktop';
import { centre, offset, type Point, type Rect } from '../support/geometry';
import type { State } from '../support/state';
import { until } from '../support/wait';
import { type RunTool, toolsFor } from '../support/x11/tools';

export interface Opened {
  window: string;
  tab: string;
  pane: string;
}

/** The app on a desktop, with checks that compare the two. The app counts in DIPs, the desktop in pixels. */
export class Scene {
  /** Runs one of X's own tools on this desktop. */
  readonly x: RunTool;
  readonly scale: number;
  /** The window manager places every window itself. */
  readonly tiles: boolean;

  constructor(
    readonly app: App,
    readonly desktop: Desktop,
    { scale = 1, tiles = false } = {},
  ) {
    this.x = toolsFor(desktop.env.DISPLAY!);
    this.scale = scale;
    this.tiles = tiles;
  }

  async nativeId(window: string): Promise<number> {
    return (await this.app.window(window)).nativeId!;
  }

  /** What the window system reports for the window's current native window. */
  async observed(window: string): Promise<ReportedWindow | null> {
    const { windows } = await this.app.state();
    const nativeId = windows.find(({ id }) => id === window)?.nativeId;
    return nativeId ? this.desktop.screen.window(nativeId) : null;
  }

  /** Waits until the window is on screen at these bounds, in pixels, or at any that pass the test. */
  untilAt(window: string, wanted: Rect | ((bounds: Rect) => boolean)): Promise<Rect> {
    const passes = typeof wanted === 'function' ? wanted : (bounds: Rect) => sameRect(bounds, wanted);
    return until(`window ${window} to be at ${JSON.stringify(wanted) ?? 'its place'}`, async () => {
      const seen = await this.observed(window);
      if (seen?.mapped && passes(seen.bounds)) return seen.bounds;
      throw new Error(`it is ${JSON.stringify(seen)}`);
    });
  }

  async openWindow(bounds?: Rect, more: object = {}): Promise<Opened> {
    const opened = await this.app.run<Opened>('tab.new', { newWindow: true, ...more });
    if (bounds) await this.app.run('window.move', { id: opened.window, ...bounds });
    await this.app.window(opened.window);
    return opened;
  }

  /** Clicks it into focus, as far as the window manager is concerned. */
  async activate(window: string): Promise<void> {
    this.desktop.outside.activate(await this.nativeId(window));
    await this.app.until(`${window} to have focus`, ({ focus }) => focus.window === window);
  }

  /** The middle of a tab's handle, in pixels, once it is drawn there. Until then a press would grab the title bar. */
  async handleOf(tab: string): Promise<Point> {
    const { rect } = await this.app.tab(tab);
    const inPixels = ({ x, y }: Point) => ({ x: Math.round(x * this.scale), y: Math.round(y * this.scale) });
    const channels = (at: Point) => Buffer.from(this.desktop.screen.pixel(inPixels(at)).slice(1), 'hex');
    // The task's coloured dot on a light strip. Colour alone could be the wallpaper.
    await until('the tab to be drawn', () => {
      const [dot, strip] = [channels(offset(rect, 16, 18)), channels(offset(rect, 16, 30))];
      return Math.max(...dot) - Math.min(...dot) > 50 && Math.min(...strip) > 200;
    });
    return inPixels(centre(rect));
  }

  /** Leaves the first virtual desktop, or comes back to it. i3 has only the workspaces that are in use. */
  showDesktop(which: 'first' | 'empty'): void {
    if (this.tiles) this.x('i3-msg', 'workspace', which === 'first' ? 'back_and_forth' : 9);
    else this.desktop.outside.switchDesktop(which === 'first' ? 0 : 1);
  }

  untilPoolIsFull(): Promise<number[]> {
    return this.app.until('a full pool', ({ pool }) => pool.ready === pool.size && pool.nativeIds);
  }

  /** Waits until the app and the window system agree about every window on screen. */
  untilConsistent(): Promise<State> {
    return until('the app to agree with the window system', async () => {
      const state = await this.app.state();
      for (const { id, nativeId, bounds, minimised, painted } of state.windows) {
        const seen = nativeId ? this.desktop.screen.window(nativeId) : null;
        const agrees =
          seen?.mapped && !seen.minimised
            ? painted && sameRect(this.inDips(seen.bounds), bounds, ROUNDING)
            : seen && minimised;
        if (!agrees) throw new Error(`it has ${id} at ${JSON.stringify(bounds)}: ${JSON.stringify(seen)}`);
      }
      const foreground = this.desktop.screen.foreground();
      const focused = state.windows.find(({ nativeId }) => nativeId === foreground)?.id ?? null;
      if (focused !== state.focus.window) throw new Error(`${focused} has focus, not ${state.focus.window}`);
      return state;
    });
  }

  /** Gives the reconciler time to do something wrong. Waiting longer could only make a test stricter. */
  async waitForReconciler(): Promise<void> {
    await sleep(2 * CONFIRM_MS);
  }

  drifts(filter: object = {}): Promise<DriftRecord[]> {
    return this.app.run('drift.list', filter);
  }

  /** The records above `info`, in words that make a failure readable. */
  async alarms(): Promise<string[]> {
    const records = await this.drifts({ faults: true });
    return records.map((record) => `${record.kind}: ${JSON.stringify([record.expected, record.observed])}`);
  }

  log(): string[] {
    return readFileSync(join(this.app.home, 'launcher-events.log'), 'utf8').trimEnd().split('\n');
  }

  private inDips({ x, y, width, height }: Rect): Rect {
    const { scale } = this;
    return { x: x / scale, y: y / scale, width: width / scale, height: height / scale };
  }
}
