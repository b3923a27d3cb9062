import type { Drift } from '../../../src-main/model/drift';
import type { Effect } from '../../../src-main/model/effects';
import type { Rect } from '../../../src-main/model/geometry';
import { EMPTY_SESSION, savedSession, type SavedSession } from '../../../src-main/model/saved-session';
import type { Action } from '../../../src-main/model/reduce';
import type { Monitor } from '../../../src-main/model/state';
import { CheckedModel } from './checked-model';
import { Clock } from './clock';
import { LAPTOP, SHELL, WIDE, paneStatus } from './fixtures';
import { ForeignSystem } from './foreign-system';
import { WindowSystem } from './window-system';

const SWEEP_MS = 2000;
export const RELIABLE = { drop: 0, repeat: 0, delayMs: 0 };

export interface Setup {
  seed?: number;
  monitors?: Monitor[];
  saved?: SavedSession;
  poolSize?: number;
  knowsPositions?: boolean;
  tiles?: boolean;
  focus?: boolean;
}

/** The real reducer, with its effects run against a simulated desktop and its reports sent over a lossy link. */
export class Simulation {
  readonly clock: Clock;
  readonly model: CheckedModel;
  readonly os: WindowSystem;
  readonly foreign = new ForeignSystem(() => this.clock.chance(this.link.drop) || this.observeIn(10));
  /** Random delays also reorder. */
  link = RELIABLE;
  /** Reports of these kinds never arrive. A new renderer paints again. */
  readonly lost = new Set<Action['kind']>();
  effects: (Effect & { at: number })[] = [];
  /** How long each new frame blocks the shared renderer. */
  fillMs = 0;
  private busyUntil = 0;
  private nextObservationAt = Infinity;

  constructor(private readonly setup: Setup = {}) {
    const { seed = 1, monitors = [LAPTOP, WIDE], saved = EMPTY_SESSION, focus = true } = setup;
    const { poolSize = 2, knowsPositions = true, tiles = false } = setup;
    this.clock = new Clock(seed);
    this.model = new CheckedModel(seed);
    this.os = new WindowSystem(monitors, {
      changed: () => this.clock.chance(this.link.drop) || this.observeIn(10),
      focused: (frame) => this.report({ kind: 'focusChanged', frame }),
    });
    this.os.tiles = tiles;
    this.dispatch({ kind: 'started', saved, monitors, knowsPositions, poolSize, focus });
    this.dispatch({ kind: 'keeperConnected', kept: [] });
    this.dispatch({ kind: 'restored', shell: SHELL, welcome: false, focus });
    this.run(1500);
  }

  get state() {
    return this.model.state;
  }

  get first() {
    return Object.keys(this.state.windows)[0];
  }

  /** The latest of each record. */
  get drifts(): Drift[] {
    return [...new Map(this.emitted('drift').map(({ drift }) => [drift.id, drift])).values()];
  }

  /** Every record that was ever above `info`. */
  get alarms(): Drift[] {
    return this.drifts.filter(({ severity }) => severity !== 'info');
  }

  emitted<Kind extends Effect['kind']>(kind: Kind) {
    return this.effects.filter((effect) => effect.kind === kind) as (Effect & { kind: Kind; at: number })[];
  }

  logged = (type: string) => this.emitted('log').flatMap(({ event }) => (event.type === type ? [event] : []));
  frameOf = (window: string) => this.state.windows[window].frame;
  nativeOf = (window: string) => this.os.natives.get(this.frameOf(window))!;
  run = (ms = 1500) => this.clock.advance(ms);

  dispatch<A extends Action>(action: A) {
    const { effects, reply } = this.model.apply(action, this.clock.now);
    this.effects.push(...effects.map((effect) => ({ ...effect, at: this.clock.now })));
    for (const effect of effects) this.clock.after(0, () => this.perform(effect));
    return reply;
  }

  openTab(more: Partial<Action & { kind: 'openTab' }> = {}) {
    return this.dispatch({ splits: { leaf: SHELL }, ...more, kind: 'openTab' });
  }

  /** Returns once the window has settled. */
  openWindow(bounds: Rect, more: Partial<Action & { kind: 'openTab' }> = {}) {
    const opened = this.openTab({ newWindow: true, bounds, ...more });
    this.run();
    return opened;
  }

  /** Quits, and starts again on these monitors. */
  restarted(monitors = this.os.monitors) {
    const saved = JSON.parse(JSON.stringify(savedSession(this.state)));
    return new Simulation({ ...this.setup, seed: this.state.seed, monitors, saved });
  }

  private report(action: Action) {
    if (this.lost.has(action.kind) || this.clock.chance(this.link.drop)) return;
    for (let copies = this.clock.chance(this.link.repeat) ? 2 : 1; copies > 0; copies--) {
      this.clock.after(this.clock.between(0, this.link.delayMs), () => this.dispatch(action));
    }
  }

  /** Keeps only the soonest request, as the real observer does. */
  private observeIn(ms: number) {
    const at = this.clock.now + Math.max(1, ms);
    if (at >= this.nextObservationAt) return;
    this.nextObservationAt = at;
    this.clock.after(at - this.clock.now, () => {
      if (this.nextObservationAt !== at) return;
      this.nextObservationAt = Infinity;
      const { monitors, monitorEvents, foreground, overloaded } = this.os;
      const frames = this.os.observe();
      for (const observed of this.state.knowsPositions ? [] : Object.values(frames)) {
        observed.bounds = { ...observed.bounds, x: 0, y: 0 };
      }
      const observation = {
        takenAt: this.clock.now,
        monitors,
        monitorEvents,
        frames,
        foreground,
        stacking: [],
        overloaded,
        foreign: this.foreign.observe(),
      };
      this.report({ kind: 'observed', observation });
      this.observeIn(SWEEP_MS);
    });
  }

  private perform(effect: Effect) {
    const { os, clock } = this;
    // The window manager takes a moment, but keeps requests in order.
    const soon = (run: () => void) => clock.after(8, run);
    switch (effect.kind) {
      case 'createFrame':
        os.create(effect.frame, effect.bounds);
        this.busyUntil = Math.max(this.busyUntil, clock.now) + this.fillMs;
        return clock.after(this.busyUntil - clock.now + clock.between(10, 90), () => this.fill(effect.frame));
      case 'attachContent':
        return this.fill(effect.frame);
      case 'showFrame':
        if (effect.promoting) this.report({ kind: 'poolWindowRemoved', frame: effect.frame });
        if (effect.promoting) this.report({ kind: 'poolWindowPromoted', frame: effect.frame });
        return soon(() => {
          os.move(effect.frame, effect.bounds, effect.maximised);
          this.show(effect.frame);
          if (effect.focus) os.focus(effect.frame);
        });
      case 'showFrameAgain':
        return soon(() => {
          os.hide(effect.frame);
          this.show(effect.frame);
        });
      case 'placeFrame':
        // As on Windows, a minimised window cannot be moved.
        return soon(
          () =>
            os.natives.get(effect.frame)?.minimised || os.move(effect.frame, effect.bounds, effect.maximised),
        );
      case 'focusFrame':
        return soon(() => {
          const native = os.natives.get(effect.frame);
          if (native?.minimised || native?.onCurrentDesktop === false) this.show(effect.frame);
          os.focus(effect.frame);
        });
      case 'fullscreenFrame':
        return soon(() => os.change(effect.frame, { fullscreen: true }));
      case 'sendFrameToDesktop':
        return soon(() => os.sendToDesktop(effect.frame, effect.desktop));
      case 'minimiseFrame':
        return soon(() => os.minimise(effect.frame));
      case 'destroyFrame':
        os.destroy(effect.frame);
        return void os.natives.delete(effect.frame);
      case 'markForeign':
        return this.foreign.perform(effect);
      case 'placeForeign':
        return soon(() => this.foreign.perform(effect));
      case 'restartRenderer':
        this.lost.delete('windowPainted');
        return soon(() => this.dispatch({ kind: 'rendererLost' }));
      case 'startPane':
        return this.report({ kind: 'paneReported', paneStatus: paneStatus(effect.pane) });
      case 'observe':
        return this.observeIn(effect.afterMs);
      case 'confirmEnds':
        return clock.after(Math.ceil(effect.afterMs), () => this.dispatch({ kind: 'confirmEnds' }));
      case 'refillPool':
        return clock.after(effect.afterMs, () => this.dispatch({ kind: 'refillPool' }));
    }
  }

  private fill(frame: string) {
    const native = this.os.natives.get(frame);
    if (!native?.exists) return;
    this.os.change(frame, { hasContent: true });
    this.report({ kind: 'frameReady', frame, nativeId: native.nativeId });
  }

  private show(frame: string) {
    if (!this.os.show(frame)) return;
    this.report({ kind: 'windowOpened', frame });
    this.clock.after(this.clock.between(1, 30), () => this.report({ kind: 'windowPainted', frame }));
  }
}
