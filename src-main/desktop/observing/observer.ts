// Schedules observations of the desktop, and dispatches them to the model. An event's data is not used: it only
// brings the next observation forward. A slow sweep catches what no event reports.
import { powerMonitor, screen, type BrowserWindow } from 'electron';
import type { EventEmitter } from 'node:events';
import type { Point } from '../../model/geometry';
import type { FrameId, State } from '../../model/state';
import type { Store } from '../../model/store';
import { messageOf } from '../../shared/errors';
import { now } from '../clock';
import { setProblem } from '../store';
import { WindowInspector, type WatchedFrames } from './window-inspector';
import { nativeIdOf } from './readings';

const SWEEP_MS = 2000;
/** Events come in bursts, which are coalesced into one observation. */
const COALESCE_MS = 10;
/** Events cause at most one observation in this time. */
const MIN_INTERVAL_MS = 50;
/** A drag or a tear-off causes its own events, and observing each would make it stutter. */
const DRAG_INTERVAL_MS = 250;
/** A timer this late shows that main was blocked, and Electron's events may still be queued behind it. */
const BLOCKED_MS = 100;

const SCREEN_EVENTS = ['display-added', 'display-removed', 'display-metrics-changed'];
const WINDOW_EVENTS = [
  ...['move', 'resize', 'show', 'hide', 'closed', 'minimize', 'restore', 'maximize', 'unmaximize'],
  ...['enter-full-screen', 'leave-full-screen'],
];

interface Options {
  store: Store;
  frames: WatchedFrames;
  knowsPositions: boolean;
  /** Called after each observation, also one that the model need not see. */
  observed?: () => void;
}

function isInMotion({ drag, frames }: State): boolean {
  return drag !== null || Object.values(frames).some(({ promotion, painted }) => promotion && !painted);
}

export class Observer {
  private readonly store: Store;
  private readonly observed: Options['observed'];
  readonly inspector: WindowInspector;
  private timer: NodeJS.Timeout | undefined;
  private dueAt = Infinity;
  private observedAt = 0;
  private isRequested = false;
  private stopped = false;
  /** The focused frame, according to Electron's events. */
  private focused: FrameId | null = null;
  /** The last observation dispatched, and the state that resulted. */
  private last: { json: string; state: State } | null = null;

  constructor({ store, frames, knowsPositions, observed }: Options) {
    this.store = store;
    this.observed = observed;
    this.inspector = new WindowInspector(frames, knowsPositions, this.markDirty);
    for (const event of SCREEN_EVENTS) (screen as EventEmitter).on(event, this.onMonitorEvent);
    if (process.platform === 'win32') powerMonitor.on('resume', this.onMonitorEvent);
    this.schedule(SWEEP_MS);
  }

  /** Called as each frame is created. */
  watch(frame: FrameId, window: BrowserWindow): void {
    // Read now, so that it is still known once the window has been destroyed.
    nativeIdOf(window);
    for (const event of WINDOW_EVENTS) (window as EventEmitter).on(event, this.markDirty);
    // Deferred, since these can fire synchronously inside an effect.
    window.on('focus', () => setImmediate(() => this.gainedFocus(frame)));
    window.on('blur', () => setImmediate(() => this.lostFocus(frame)));
    window.on('closed', () => setImmediate(() => this.lostFocus(frame)));
    this.markDirty();
  }

  /** Runs the `observe` effect. Only the soonest request is kept, since the model asks again if it must. */
  observeAfter(ms: number): void {
    this.isRequested = true;
    this.schedule(ms);
  }

  pointer(): Point {
    return this.inspector.pointer(this.store.state.monitors);
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
    for (const event of SCREEN_EVENTS) (screen as EventEmitter).off(event, this.onMonitorEvent);
    this.inspector.close();
  }

  private readonly onMonitorEvent = (): void => {
    this.inspector.noteMonitorEvent();
    this.markDirty();
  };

  private readonly markDirty = (): void => {
    const remaining = this.observedAt + MIN_INTERVAL_MS - now();
    this.schedule(isInMotion(this.store.state) ? DRAG_INTERVAL_MS : Math.max(COALESCE_MS, remaining));
  };

  private schedule(ms: number): void {
    const dueAt = now() + ms;
    if (this.stopped || dueAt >= this.dueAt) return;
    this.dueAt = dueAt;
    clearTimeout(this.timer);
    // Node's timers can fire a fraction early, and an early observation has to be repeated.
    this.timer = setTimeout(() => this.observe(), Math.ceil(ms) + 1);
  }

  private observe(): void {
    const takenAt = now();
    let problem = null;
    try {
      this.observeAt(takenAt);
      this.observed?.();
    } catch (error) {
      problem = `Windows are not being checked or repaired: ${messageOf(error)}`;
      if (this.store.state.problems.observer !== problem) console.error(error);
    }
    setProblem(this.store, 'observer', problem);
    setProblem(this.store, 'probe', this.inspector.problem());
  }

  private observeAt(takenAt: number): void {
    let observation;
    try {
      observation = this.inspector.observe(this.focused);
      if (takenAt - this.dueAt > BLOCKED_MS) observation.overloaded = true;
      // Report a blur that `lostFocus` deferred. Only a focus change that Electron missed is drift.
      if (observation.foreground === this.focused) this.reportFocus();
    } finally {
      // Also after an exception: a `dueAt` left in the past would block every later observation.
      this.dueAt = Infinity;
      this.observedAt = takenAt;
      this.schedule(SWEEP_MS);
    }

    const json = JSON.stringify(observation);
    if (!this.isRequested && json === this.last?.json && !this.modelHasChanged()) return;
    this.isRequested = false;
    // If the model throws, the same observation must be tried again.
    this.last = null;
    this.store.dispatch({ kind: 'observed', observation: { takenAt, ...observation } });
    this.last = { json, state: this.store.state };
  }

  private modelHasChanged(): boolean {
    const parts = ['frames', 'windows', 'focus'] as const;
    return parts.some((part) => this.store.state[part] !== this.last?.state[part]);
  }

  private gainedFocus(frame: FrameId): void {
    this.focused = frame;
    this.reportFocus();
  }

  private lostFocus(frame: FrameId): void {
    if (this.focused !== frame) return;
    this.focused = null;
    // Electron also blurs for a keyboard grab, and while focus moves between two of our windows.
    if (!this.inspector.hasForeground()) this.reportFocus();
  }

  private reportFocus(): void {
    const { frames, focus } = this.store.state;
    const window = (this.focused && frames[this.focused]?.window) ?? null;
    if (this.stopped || window === focus.window) return;
    this.store.dispatch({ kind: 'focusChanged', frame: this.focused });
  }
}
