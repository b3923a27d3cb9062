/** Physical pixels, as the window system counts them. */
export interface PixelRect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** What the window system itself reports about one window. */
export interface NativeWindow {
  /** On screen as far as the system is concerned. A minimised window may or may not be mapped. */
  mapped: boolean;
  /** The compositor takes no new pixels from it, as is normal for a moment in a resize. XWayland only. */
  frozen?: true;
  minimised: boolean;
  maximised: boolean;
  fullscreen: boolean;
  /** Its virtual desktop, or null when it is on all of them or the system does not say. */
  desktop: number | null;
  onCurrentDesktop: boolean;
  /** The visible rectangle, without decorations or invisible borders. It means nothing while minimised. */
  bounds: PixelRect;
}

/** The space that a panel or a dock reserves, from one edge of the whole screen. */
export interface Panel {
  edge: 'left' | 'right' | 'top' | 'bottom';
  bounds: PixelRect;
}

export interface WindowSnapshot {
  /** The windows asked about. One that no longer exists is absent. */
  windows: Map<number, NativeWindow>;
  /** The top-level window that has focus, ours or not; null when none does. */
  foreground: number | null;
  /** Every program's top-level windows, front first. */
  stacking: number[];
}

/** Talks to X11 or Win32 directly, because Electron's own answers can be wrong. Ids are X11 window ids or HWNDs. */
export interface Probe {
  readonly backend: 'x11' | 'win32';
  /** The window manager's name, such as `Openbox` or `i3`; null when there is none. */
  windowManager(): string | null;
  /** One batched round trip. It never throws for a destroyed window, only when the server has gone. */
  snapshot(ids: readonly number[]): WindowSnapshot;
  /**
   * Calls back soon after any of these windows moves, maps, unmaps, changes state or is destroyed, or the
   * foreground or virtual desktop changes. Each call replaces the one before.
   */
  watch(ids: readonly number[], onChange: () => void): void;
  /** In pixels. Only X11 has it, because only there does Electron answer from the last event that it received. */
  pointer?(): { x: number; y: number } | null;
  /** Has the window system leave a window's place as it is until its program has drawn. Only X11 fills it first. */
  removeBackground?(id: number): void;
  /** Whether other windows wholly cover this watched one. Only X11 says so, and only without a compositor. */
  isObscured?(id: number): boolean;
  readonly foreign: ForeignProbe;
  /** Only X11 has it, because only there are Electron's work areas wrong. */
  panels?(): Panel[];
  /** How often the monitors have been reconfigured since the first `watch`, even if they are as they were. X11 only. */
  monitorEvents?(): number;
  /** Leaves focus where it is, which on X11 Electron cannot. */
  enterFullscreen?(id: number): void;
  /** On X11 Electron ignores a full screen that it did not ask for itself. */
  leaveFullscreen?(id: number): void;
  /** Asks for a window to go to a virtual desktop. Windows has no public call that numbers them. */
  sendToDesktop?(id: number, desktop: number): void;
  /** Only X11 has it: xfwm4 ignores the request that Electron's `moveTop` sends. */
  raise?(id: number): void;
  close(): void;
}

export interface PixelSize {
  width: number;
  height: number;
}

/** Another program's top-level window. Its `bounds` and sizes include the title bar and borders. */
export interface NativeForeignWindow extends NativeWindow {
  id: number;
  pid: number | null;
  /** Its class on X11, and its executable's name on Windows. */
  app: string;
  title: string;
  /** What `ForeignProbe.mark` stored on it, or 0. It is destroyed with the window, so a reused id has none. */
  mark: number;
  minimum: PixelSize;
  maximum: PixelSize | null;
  /** It resizes by multiples of this, such as a terminal's cell. */
  step: PixelSize;
}

/** Reads and moves other programs' windows. Nothing here can close one, or waits for its program. */
export interface ForeignProbe {
  /** Those that a taskbar would list, front first, and then marked ones that are hidden. */
  list(except: ReadonlySet<number>): NativeForeignWindow[];
  /** The window that this dialog belongs to, or else the window itself. */
  ownerOf(id: number): number;
  /** 0 removes the mark. */
  mark(id: number, mark: number): void;
  /** `move` and `raise` do nothing to a window that lacks this mark. */
  move(id: number, mark: number, bounds: PixelRect, maximised: boolean): void;
  raise(id: number, mark: number): void;
  activate(id: number): void;
}

export const MAX_TEXT_LENGTH = 256;
