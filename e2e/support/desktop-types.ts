import type { Point, Rect } from './geometry';
import type { Input } from './input';
import type { Picture } from './picture';

export type WindowManager = 'openbox' | 'i3' | 'xfwm4' | 'none';

export interface ReportedWindow {
  mapped: boolean;
  minimised: boolean;
  maximised: boolean;
  bounds: Rect;
  title: string;
}

/** What the window system reports, by native id. It shares no code with the probe, so it can verify the probe. */
export interface Screen {
  /** Null when there is no such window. */
  window(id: number): ReportedWindow | null;
  foreground(): number | null;
  /** Front first. */
  stacking(): number[];
  /** The windows that a taskbar or a switcher would list. */
  taskbar(): number[];
  pixel(at: Point): string;
  /** The whole screen by default. */
  capture(region?: Rect): Picture;
}

/** What another program or the window manager's own controls can do to a window. */
export interface ExternalActions {
  move(id: number, to: Point): void;
  resize(id: number, size: { width: number; height: number }): void;
  activate(id: number): void;
  minimise(id: number): void;
  maximise(id: number): void;
  unmap(id: number): void;
  /** Sends a close request, as the close button does. */
  close(id: number): void;
  /** Destroys it without a close request. */
  destroy(id: number): void;
  sendToDesktop(id: number, desktop: number): void;
  switchDesktop(desktop: number): void;
}

/** Monitors count from 0. Each change is a real one, as the window system sees it. */
export interface Monitors {
  /** Those that are plugged in. */
  list(): Rect[];
  unplug(index: number): void;
  /** Where it last was, by default. */
  plug(index: number, bounds?: Rect): void;
  /** All at once. Null, or no entry, is unplugged. */
  arrange(layout: (Rect | null)[]): void;
}

/** A window of some other program, which has focus when it opens. */
export interface OtherProgram {
  id: number;
  /** The whole lines that were typed into it. */
  typed(): string;
  close(): Promise<void>;
}

export interface Desktop {
  /** What a program needs in its environment to appear here. */
  env: Record<string, string>;
  /** The process that draws the screen, where it is the tests' own. */
  serverPid?: number;
  input: Input;
  screen: Screen;
  outside: ExternalActions;
  monitors: Monitors;
  openOtherProgram(at?: Point): Promise<OtherProgram>;
  /** Undoes what a test did to the monitors, the virtual desktop and the devices, and ends other programs. */
  reset(): Promise<void>;
  stop(): Promise<void>;
}
