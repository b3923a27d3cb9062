import type { FrameEffect } from '../../model/effects';
import type { FrameId } from '../../model/state';
import type { Frames } from './frames';

/** A renderer that is stuck must not keep a window from the operator, or from the reconciler. */
const MAX_WAIT_MS = 250;

/** Holds back a spare's showing, and the effects that follow it, until it has drawn its content. It would appear blank. */
export class FirstFrames {
  private readonly waiting = new Map<FrameId, { effects: (() => void)[]; timer: NodeJS.Timeout }>();
  /** The spare that has drawn a preview of the present drag. */
  private previewed: FrameId | undefined;

  constructor(private readonly frames: Frames) {}

  /** Calls `run` now, or once the frame has drawn. */
  schedule(effect: FrameEffect, isOverlay: boolean, run: () => void): void {
    const { frame } = effect;
    if (effect.kind === 'destroyFrame') this.take(frame);
    // The quick launcher is drawn in its spare all along.
    if (effect.kind === 'showFrame' && effect.promoting && !isOverlay && frame !== this.previewed) {
      this.frames.get(frame)?.setBounds(effect.bounds);
      this.waiting.set(frame, { effects: [], timer: setTimeout(() => this.drawn(frame), MAX_WAIT_MS) });
    }
    const waiting = this.waiting.get(frame);
    if (waiting) waiting.effects.push(run);
    else run();
  }

  drawn(frame: FrameId): void {
    if (!this.waiting.has(frame)) this.previewed = frame;
    for (const run of this.take(frame)) run();
  }

  dragEnded(): void {
    this.previewed = undefined;
  }

  private take(frame: FrameId): (() => void)[] {
    const waiting = this.waiting.get(frame);
    clearTimeout(waiting?.timer);
    this.waiting.delete(frame);
    return waiting?.effects ?? [];
  }
}
