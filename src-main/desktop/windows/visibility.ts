import { setTimeout as sleep } from 'node:timers/promises';
import { coveredFrames } from '../../model/covering';
import { isOutOfView } from '../../model/queries';
import type { FrameId } from '../../model/state';
import type { Store } from '../../model/store';

/** A window that another passes over goes on drawing. */
const HIDE_DELAY_MS = 500;
/** For its terminals to get their output, and to draw it. */
const CATCH_UP_MS = 400;

interface Parts {
  store: Store;
  /** Whether the window system says that other programs' windows cover it. */
  isObscured(frame: FrameId): boolean;
  send(unseen: FrameId[]): void;
}

/** Tells the renderer which frames nobody can see, so that it draws no terminal in them. */
export class Visibility {
  unseen: FrameId[] = [];
  private readonly capturing: FrameId[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: Parts) {}

  /** Call after each observation and each change of focus. */
  update(): void {
    const unseen = this.findUnseen();
    this.set(this.unseen.filter((frame) => unseen.includes(frame)));
    if (unseen.length === this.unseen.length) return;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.set(this.findUnseen());
    }, HIDE_DELAY_MS);
  }

  /** Runs `capture` with the frame's terminals up to date. */
  async whileDrawn<Result>(frame: FrameId, capture: () => Promise<Result>): Promise<Result> {
    const wasUnseen = this.unseen.includes(frame);
    this.capturing.push(frame);
    try {
      this.update();
      if (wasUnseen) await sleep(CATCH_UP_MS);
      return await capture();
    } finally {
      this.capturing.splice(this.capturing.indexOf(frame), 1);
      this.update();
    }
  }

  private findUnseen(): FrameId[] {
    const { state } = this.parts.store;
    const covered = coveredFrames(state);
    return Object.values(state.frames)
      .filter(
        ({ id, window, established }) =>
          established && window !== state.focus.window && !this.capturing.includes(id),
      )
      .filter((frame) => isOutOfView(frame) || covered.includes(frame.id) || this.parts.isObscured(frame.id))
      .map(({ id }) => id);
  }

  private set(unseen: FrameId[]): void {
    if (unseen.join() === this.unseen.join()) return;
    this.unseen = unseen;
    this.parts.send(unseen);
  }
}
