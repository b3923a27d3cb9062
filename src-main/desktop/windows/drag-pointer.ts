// While the pointer is over a window that follows it, the page's screen points are wrong: Chromium works them
// out from where that window was last asked to go, not from where it is. So main reads the pointer itself.
import { screen, type WebContents } from 'electron';
import type { Point } from '../../model/geometry';
import type { Store } from '../../model/store';
import type { Gesture } from '../bridge';

const POLL_MS = 30;

const differ = (a: Point, b: Point): boolean => a.x !== b.x || a.y !== b.y;

export class DragPointer {
  private press: { at: Point; releasedAt: Point | null; hasMoved: boolean } | null = null;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly store: Store,
    private readonly read: () => Point,
  ) {}

  watch(contents: WebContents): void {
    contents.on('input-event', (_, { type }) => {
      if (type === 'mouseDown') this.press = { at: this.read(), releasedAt: null, hasMoved: false };
      else if (type === 'touchStart') this.press = null;
      // The pointer may have moved since the release. During an event, Electron returns that event's own point.
      else if (type === 'mouseUp' && this.press) this.press.releasedAt = screen.getCursorScreenPoint();
    });
  }

  correct(gesture: Gesture): Gesture {
    if (gesture.kind !== 'dragMoved' && gesture.kind !== 'dragReleased') return gesture;
    this.schedulePoll();
    return { ...gesture, pointer: this.actualPoint() ?? gesture.pointer };
  }

  /** Returns null for a drag that does not move the real pointer, as with touch or a debugger's events. */
  private actualPoint(): Point | null {
    const press = this.press;
    if (!press) return null;
    const now = this.read();
    press.hasMoved ||= differ(now, press.at);
    return press.hasMoved ? (press.releasedAt ?? now) : null;
  }

  /** Chromium drops a move whose point equals the previous, wrong one. No event may follow, so this polls. */
  private schedulePoll(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const { drag } = this.store.state;
      const pointer = drag?.carrier && this.actualPoint();
      if (!pointer) return;
      if (differ(pointer, drag.pointer)) this.store.dispatch({ kind: 'dragMoved', pointer });
      this.schedulePoll();
    }, POLL_MS);
  }
}
