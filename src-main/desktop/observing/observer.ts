// Decides when to look at the desktop, and tells the model what was seen. An event carries no facts: it only
// brings the next look forward. A slow sweep catches what no event reports.
import { screen, type BrowserWindow } from 'electron';
import type { EventEmitter } from 'node:events';
import type { Point } from '../../model/geometry';
import type { FrameId, State } from '../../model/state';
import type { Store } from '../../model/store';
import { now } from '../clock';
import { WindowInspector, type WatchedFrames } from './window-inspector';
import { nativeIdOf } from './readings';

const SWEEP_MS = 2000;
/** Events come in clusters, and one look serves a whole cluster. */
const GATHER_MS = 10;
/** However many events there are, they cause no more than one look in this time. */
const MIN_INTERVAL_MS = 50;
/** A drag or a tear-off makes events of its own, which teach us nothing and would cost it frames. */
const DRAG_INTERVAL_MS = 250;

const SCREEN_EVENTS = ['display-added', 'display-removed', 'display-metrics-changed'];
const WINDOW_EVENTS = [
  ...['move', 'resize', 'show', 'hide', 'closed', 'minimize', 'restore', 'maximize', 'unmaximize'],
  ...['enter-full-screen', 'leave-full-screen'],
];

interface Options {
  store: Store;
  frames: WatchedFrames;
  knowsPositions: boolean;
}

function isInMotion({ drag, frames }: State): boolean {
  return drag !== null || Object.values(frames).some(({ promotion, painted }) => promotion && !painted);
}

export class Observer {
  private readonly store: Store;
  readonly lookout: WindowInspector;
  private timer: NodeJS.Timeout | undefined;
  private dueAt = Infinity;
  private lookedAt = 0;
  private asked = false;
  private stopped = false;
  /** The frame that Electron last said has the keyboard. */
  private focused: FrameId | null = null;
  /** What was last reported, and the model as that left it. */
  private last: { seen: string; state: State } | null = null;

  constructor({ store, frames, knowsPositions }: Options) {
    this.store = store;
    this.lookout = new WindowInspector(frames, knowsPositions, this.markDirty);
    for (const event of SCREEN_EVENTS) (screen as EventEmitter).on(event, this.markDirty);
    this.lookWithin(SWEEP_MS);
  }

  /** Called as each frame is created. */
  watch(frame: FrameId, window: BrowserWindow): void {
    // Read now, so that it is still known once the window has been destroyed.
    nativeIdOf(window);
    for (const event of WINDOW_EVENTS) (window as EventEmitter).on(event, this.markDirty);
    // These can fire in the middle of an effect, which is no place to dispatch from.
    window.on('focus', () => setImmediate(() => this.gainedFocus(frame)));
    window.on('blur', () => setImmediate(() => this.lostFocus(frame)));
    window.on('closed', () => setImmediate(() => this.lostFocus(frame)));
    this.markDirty();
  }

  /** Runs the `observe` effect. Only the soonest request is kept, since the model asks again if it must. */
  lookAfter(ms: number): void {
    this.asked = true;
    this.lookWithin(ms);
  }

  pointer(): Point {
    return this.lookout.pointer(this.store.state.monitors);
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
    for (const event of SCREEN_EVENTS) (screen as EventEmitter).off(event, this.markDirty);
    this.lookout.close();
  }

  private readonly markDirty = (): void => {
    const rest = this.lookedAt + MIN_INTERVAL_MS - now();
    this.lookWithin(isInMotion(this.store.state) ? DRAG_INTERVAL_MS : Math.max(GATHER_MS, rest));
  };

  private lookWithin(ms: number): void {
    const dueAt = now() + ms;
    if (this.stopped || dueAt >= this.dueAt) return;
    this.dueAt = dueAt;
    clearTimeout(this.timer);
    // Node's timers can fire a fraction early, and a look that is early has to be repeated.
    this.timer = setTimeout(() => this.look(), Math.ceil(ms) + 1);
  }

  private look(): void {
    const takenAt = now();
    const observation = this.lookout.look(this.focused);
    // A blur that was set aside has come true. Only a change that Electron missed is drift.
    if (observation.foreground === this.focused) this.reportFocus();

    const seen = JSON.stringify(observation);
    const isNews = this.asked || seen !== this.last?.seen || this.modelHasMoved();
    this.asked = false;
    this.dueAt = Infinity;
    this.lookedAt = takenAt;
    this.lookWithin(SWEEP_MS);
    if (!isNews) return;
    this.store.dispatch({ kind: 'observed', observation: { takenAt, ...observation } });
    this.last = { seen, state: this.store.state };
  }

  private modelHasMoved(): boolean {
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
    // Electron also blurs for a keyboard grab, and on the way from one of our windows to another.
    if (!this.lookout.hasForeground()) this.reportFocus();
  }

  private reportFocus(): void {
    const { frames, focus } = this.store.state;
    const window = (this.focused && frames[this.focused]?.window) ?? null;
    if (this.stopped || window === focus.window) return;
    this.store.dispatch({ kind: 'focusChanged', frame: this.focused });
  }
}
