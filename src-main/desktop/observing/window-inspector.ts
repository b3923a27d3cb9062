// Reads the actual state of every frame, from the native probe or, as a fallback, from Electron.
import { availableParallelism, loadavg } from 'node:os';
import { screen, type BrowserWindow } from 'electron';
import { openProbe, type Probe, type WindowSnapshot } from '../../../native';
import type { ForeignEffect } from '../../model/foreign/state';
import type { Point } from '../../model/geometry';
import type { FrameId, Monitor, Observation, ObservedWindow } from '../../model/state';
import { messageOf } from '../../shared/errors';
import { now } from '../clock';
import { observeForeign, runForeignEffect } from './foreign-windows';
import { stateFromElectron, stateFromProbe, nativeIdOf, readMonitors, toDips, withPanels } from './readings';

export interface WatchedFrames {
  /** Every native window that has been created and not yet discarded, spares included. */
  all(): ReadonlyMap<FrameId, BrowserWindow>;
  hasContent(frame: FrameId): boolean;
}

type ProbeStatus = { backend: string; windowManager: string | null } | { error: string };

/** A load average of three per processor. Windows reports no load, and so never counts as overloaded. */
const OVERLOAD = 3 * availableParallelism();
const RETRY_MS = 1000;

export class WindowInspector {
  private probe: Probe | null = null;
  private probeError = '';
  private failedAt: number | null = null;
  private watched = '';
  private notedMonitorEvents = 0;

  constructor(
    private readonly frames: WatchedFrames,
    knowsPositions: boolean,
    private readonly onChange: () => void,
  ) {
    if (process.env.MULLION_NO_PROBE === '1') this.probeError = 'MULLION_NO_PROBE=1 turns the probe off.';
    else if (!knowsPositions) this.probeError = 'Native Wayland has no window system to ask.';
    else this.open();
  }

  /** Null while the probe works, and where none is expected. */
  problem(): string | null {
    if (this.failedAt === null) return null;
    return `Windows that another program hides or destroys go unnoticed until the probe works again: ${this.probeError}`;
  }

  status(): ProbeStatus {
    const status = this.withProbe((probe) => ({
      backend: probe.backend,
      windowManager: probe.windowManager(),
    }));
    return status ?? { error: this.probeError };
  }

  monitors(): Monitor[] {
    return withPanels(readMonitors(), this.withProbe((probe) => probe.panels?.()) ?? []);
  }

  /** For a change of monitors that Electron reports, or that may have gone unreported. */
  noteMonitorEvent(): void {
    this.notedMonitorEvents += 1;
  }

  enterFullscreen(frame: FrameId): void {
    const window = this.frames.all().get(frame);
    if (!window || window.isDestroyed()) return;
    if (this.probe?.enterFullscreen) this.withProbe((probe) => probe.enterFullscreen?.(nativeIdOf(window)));
    else window.setFullScreen(true);
  }

  leaveFullscreen(frame: FrameId): void {
    const window = this.frames.all().get(frame);
    if (window) this.withProbe((probe) => probe.leaveFullscreen?.(nativeIdOf(window)));
  }

  sendToDesktop(frame: FrameId, desktop: number): void {
    const window = this.frames.all().get(frame);
    if (window) this.withProbe((probe) => probe.sendToDesktop?.(nativeIdOf(window), desktop));
  }

  /** Openbox does not go to another desktop at Electron's request. */
  activateOnItsDesktop(frame: FrameId): void {
    const window = this.frames.all().get(frame);
    if (window) this.withProbe((probe) => probe.foreign.activate(nativeIdOf(window)));
  }

  raise(frame: FrameId): void {
    const window = this.frames.all().get(frame);
    if (window) this.withProbe((probe) => probe.raise?.(nativeIdOf(window)));
  }

  /** Where the pointer is now, in DIPs. */
  pointer(monitors: Monitor[]): Point {
    const pixels = this.withProbe((probe) => probe.pointer?.());
    if (!pixels) return screen.getCursorScreenPoint();
    const { x, y } = toDips({ ...pixels, width: 1, height: 1 }, monitors);
    return { x, y };
  }

  /** Whether one of our frames is the foreground window. False without a probe. */
  hasForeground(): boolean {
    return this.frameWith(this.withProbe((probe) => probe.snapshot([]).foreground)) !== null;
  }

  /**
   * `focused` is the focused frame according to Electron. It is used unless the probe names a window: while a
   * window manager changes focus, there is no foreground window and keys go to the one under the pointer.
   */
  observe(focused: FrameId | null): Omit<Observation, 'takenAt'> {
    if (this.failedAt !== null && now() - this.failedAt >= RETRY_MS) this.open();
    const windows = this.frames.all();
    const monitors = this.monitors();
    const survey = this.survey([...windows.values()].map(nativeIdOf));
    const frames: Record<FrameId, ObservedWindow> = {};
    const frameOfNative = new Map<number, FrameId>();
    for (const [frame, window] of windows) {
      const nativeId = nativeIdOf(window);
      const state = survey
        ? stateFromProbe(window, survey.windows.get(nativeId), monitors)
        : stateFromElectron(window);
      frames[frame] = { nativeId, hasContent: this.frames.hasContent(frame), ...state };
      frameOfNative.set(nativeId, frame);
    }
    const own = new Set(frameOfNative.keys());
    const foreign = this.withProbe((probe) =>
      observeForeign(probe.foreign, own, survey?.foreground ?? null, monitors),
    );
    return {
      monitors,
      monitorEvents: this.monitorEvents(),
      frames,
      foreground: survey?.foreground ? this.frameWith(survey.foreground) : focused,
      stacking: survey?.stacking.flatMap((id) => frameOfNative.get(id) ?? []) ?? [],
      foreign: foreign ?? undefined,
      overloaded: (loadavg()[0] ?? 0) > OVERLOAD,
    };
  }

  /** Or it would be blank for a moment as it appears. */
  removeBackground(window: BrowserWindow): void {
    this.withProbe((probe) => probe.removeBackground?.(nativeIdOf(window)));
  }

  runForeignEffect(effect: ForeignEffect, monitors: Monitor[]): void {
    this.withProbe((probe) => runForeignEffect(probe.foreign, effect, monitors));
    this.onChange();
  }

  isObscured(frame: FrameId): boolean {
    const window = this.frames.all().get(frame);
    return window !== undefined && this.probe?.isObscured?.(nativeIdOf(window)) === true;
  }

  close(): void {
    const { probe } = this;
    this.probe = null;
    probe?.close();
  }

  private monitorEvents(): number | undefined {
    return this.notedMonitorEvents + (this.probe?.monitorEvents?.() ?? 0) || undefined;
  }

  private open(): void {
    try {
      this.probe = openProbe();
      this.failedAt = null;
      this.watched = '';
    } catch (error) {
      this.recordFailure(error);
    }
  }

  private recordFailure(error: unknown): void {
    this.probeError = messageOf(error);
    this.failedAt = now();
    // The next observation reports it.
    this.onChange();
  }

  private survey(ids: number[]): WindowSnapshot | null {
    return this.withProbe((probe) => {
      const survey = probe.snapshot(ids);
      // A window can be watched only once the window system knows it, which is later than Electron does.
      const known = [...survey.windows.keys()];
      if (known.join() === this.watched) return survey;
      this.watched = known.join();
      probe.watch(known, this.onChange);
      return probe.snapshot(ids);
    });
  }

  private frameWith(nativeId: number | null): FrameId | null {
    return [...this.frames.all()].find(([, window]) => nativeIdOf(window) === nativeId)?.[0] ?? null;
  }

  /** Returns null without a probe. A probe that throws is closed, and Electron is the fallback until it is reopened. */
  private withProbe<Result>(query: (probe: Probe) => Result): Result | null {
    try {
      return this.probe && query(this.probe);
    } catch (error) {
      this.recordFailure(error);
      this.close();
      return null;
    }
  }
}
