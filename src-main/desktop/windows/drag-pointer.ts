// While the pointer is over a window that follows it, the page's screen points are wrong: Chromium works them
// out from where that window was last asked to go, not from where it is. So main reads the pointer itself.
import { screen, type WebContents } from 'electron';
import type { Point } from '../../model/geometry';
import type { Store } from '../../model/store';
import type { Gesture } from '../bridge';

const CATCH_UP_MS = 30;

const differ = (a: Point, b: Point): boolean => a.x !== b.x || a.y !== b.y;

export class DragPointer {
  private press: { at: Point; releasedAt: Point | null; hasMoved: boolean } | null = null;
  private catchUp: NodeJS.Timeout | undefined;

  constructor(
    private readonly store: Store,
    private readonly read: () => Point,
  ) {}

  watch(contents: WebContents): void {
    contents.on('input-event', (_, { type }) => {
      if (type === 'mouseDown') this.press = { at: this.read(), releasedAt: null, hasMoved: false };
      else if (type === 'touchStart') this.press = null;
      // The hand may have moved on since, and during an event Electron answers with that event's own point.
      else if (type === 'mouseUp' && this.press) this.press.releasedAt = screen.getCursorScreenPoint();
    });
  }

  correct(gesture: Gesture): Gesture {
    if (gesture.kind !== 'dragMoved' && gesture.kind !== 'dragReleased') return gesture;
    this.catchUpSoon();
    return { ...gesture, pointer: this.truePoint() ?? gesture.pointer };
  }

  /** Null for a drag that the real pointer takes no part in, as with a touch or a debugger's events. */
  private truePoint(): Point | null {
    const press = this.press;
    if (!press) return null;
    const now = this.read();
    press.hasMoved ||= differ(now, press.at);
    return press.hasMoved ? (press.releasedAt ?? now) : null;
  }

  /** When a wrong point happens to be the next true one, Chromium drops that as a repeat. It may be the last. */
  private catchUpSoon(): void {
    clearTimeout(this.catchUp);
    this.catchUp = setTimeout(() => {
      const { drag } = this.store.state;
      const pointer = drag?.carrier && this.truePoint();
      if (!pointer) return;
      if (differ(pointer, drag.pointer)) this.store.dispatch({ kind: 'dragMoved', pointer });
      this.catchUpSoon();
    }, CATCH_UP_MS);
  }
}
