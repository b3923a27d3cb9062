import { fitInside, type Rect } from '../../../src-main/model/geometry';
import { isReachable, monitorOf } from '../../../src-main/model/monitors';
import type { Monitor, ObservedWindow } from '../../../src-main/model/state';

export interface Native extends ObservedWindow {
  /** Where it goes when it stops being maximised. */
  normal: Rect;
}

/** The operating system's side of the simulation. It knows nothing of the model. */
export class WindowSystem {
  readonly natives = new Map<string, Native>();
  /** Null while another program has focus. */
  foreground: string | null = null;
  /** Lays the windows out in columns, whatever they ask for. */
  tiles = false;
  /** Like Openbox, it puts a window that appears across two monitors wholly on one. */
  pullsOntoOneMonitor = false;
  /** How many of the next requests to show a window are ignored. */
  ignoredShows = 0;
  overloaded = false;
  monitorEvents: number | undefined;
  desktops = 4;
  private lastId = 100;

  constructor(
    public monitors: Monitor[],
    private readonly listener: { changed(): void; focused(frame: string | null): void },
  ) {}

  create(frame: string, bounds: Rect) {
    const flags = { hasContent: false, mapped: false, minimised: false, maximised: false, fullscreen: false };
    const native = { nativeId: ++this.lastId, exists: true, onCurrentDesktop: true, ...flags };
    this.natives.set(frame, { ...native, bounds, normal: bounds });
  }

  change(frame: string, change: Partial<Native>) {
    const native = this.natives.get(frame);
    if (!native?.exists) return;
    Object.assign(native, change);
    if (!native.mapped && this.foreground === frame) this.focus(null);
    this.layOut();
  }

  move(frame: string, bounds: Rect, maximised = false) {
    this.change(frame, { normal: this.rounded(bounds), maximised, fullscreen: false });
  }

  /** The first desktop is always the current one. */
  sendToDesktop(frame: string, desktop: number) {
    const onCurrentDesktop = desktop === 0;
    if (desktop < this.desktops) this.change(frame, { desktop, onCurrentDesktop, mapped: onCurrentDesktop });
  }

  /** False when the request was ignored. */
  show(frame: string) {
    const native = this.natives.get(frame);
    if (this.pullsOntoOneMonitor && native && !native.mapped)
      native.normal = fitInside(native.normal, monitorOf(this.monitors, native.normal).workArea);
    if (this.ignoredShows > 0) this.ignoredShows -= 1;
    else this.change(frame, { mapped: true, minimised: false, onCurrentDesktop: true, desktop: 0 });
    return native?.mapped === true;
  }

  focus(frame: string | null) {
    if (frame === this.foreground || (frame !== null && !this.natives.get(frame)?.mapped)) return;
    this.foreground = frame;
    this.listener.focused(frame);
  }

  hide = (frame: string) => this.change(frame, { mapped: false });
  minimise = (frame: string) => this.change(frame, { mapped: false, minimised: true });
  destroy = (frame: string) => this.change(frame, { mapped: false, minimised: false, exists: false });

  /** Like openbox, it leaves a corner of each stranded window on screen, and never moves one back. */
  setMonitors(monitors: Monitor[]) {
    this.monitors = monitors;
    this.monitorEvents = (this.monitorEvents ?? 0) + 1;
    for (const native of monitors.length > 0 ? this.natives.values() : []) {
      if (isReachable(monitors, native.normal)) continue;
      const { workArea } = monitorOf(monitors, native.normal);
      native.normal = { ...fitInside(native.normal, workArea), x: workArea.x + workArea.width - 80 };
    }
    this.layOut();
  }

  observe(): Record<string, ObservedWindow> {
    return Object.fromEntries([...this.natives].map(([frame, { normal, ...observed }]) => [frame, observed]));
  }

  layOut() {
    const shown = [...this.natives.values()].filter((native) => native.mapped);
    for (const native of this.natives.values()) {
      const { bounds, workArea } = monitorOf(this.monitors, native.normal);
      native.bounds = native.fullscreen ? bounds : native.maximised ? workArea : native.normal;
    }
    for (const [index, native] of this.tiles && this.monitors.length > 0 ? shown.entries() : []) {
      const { workArea } = this.monitors[0];
      const width = Math.floor(workArea.width / shown.length);
      Object.assign(native, {
        maximised: false,
        bounds: { ...workArea, x: workArea.x + index * width, width },
      });
    }
    this.listener.changed();
  }

  /** At a fractional scale a window comes out a little larger than it asked. */
  private rounded(bounds: Rect): Rect {
    const extra = Number.isInteger(monitorOf(this.monitors, bounds).scale) ? 0 : 1;
    return { ...bounds, width: bounds.width + extra, height: bounds.height + extra };
  }
}
