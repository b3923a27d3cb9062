import type { ForeignEffect, ForeignObservation, ForeignWindow } from '../../../src-main/model/foreign/state';
import type { Rect } from '../../../src-main/model/geometry';
import { foreignWindow } from './foreign-actions';

/** Other programs' windows on the simulated desktop. It knows nothing of the model. */
export class ForeignSystem {
  readonly windows = new Map<number, ForeignWindow>();
  /** These ignore every request to move. */
  readonly stubborn = new Set<number>();
  /** The windows that Mullion has moved, in order. */
  readonly moved: number[] = [];
  focused: number | null = null;

  constructor(private readonly changed: () => void) {}

  /** It replaces any window that had this id. */
  open(nativeId: number, bounds: Rect, more: Partial<ForeignWindow> = {}) {
    this.windows.set(nativeId, foreignWindow(nativeId, bounds, more));
    this.changed();
  }

  change(nativeId: number, change: Partial<ForeignWindow>) {
    const window = this.windows.get(nativeId);
    if (window) this.windows.set(nativeId, { ...window, ...change });
    this.changed();
  }

  close(nativeId: number) {
    this.windows.delete(nativeId);
    this.changed();
  }

  observe(): ForeignObservation {
    return structuredClone({ windows: [...this.windows.values()], focused: this.focused });
  }

  perform(effect: ForeignEffect) {
    const window = this.windows.get(effect.nativeId);
    if (effect.kind === 'markForeign') this.change(effect.nativeId, { mark: effect.mark });
    if (effect.kind !== 'placeForeign' || window?.mark !== effect.mark) return;
    this.moved.push(effect.nativeId);
    if (this.stubborn.has(effect.nativeId)) return;
    const { width, height } = effect.bounds;
    const whole = {
      width: width - (width % window.step.width),
      height: height - (height % window.step.height),
    };
    this.change(effect.nativeId, { bounds: { ...effect.bounds, ...whole }, maximised: effect.maximised });
  }
}
