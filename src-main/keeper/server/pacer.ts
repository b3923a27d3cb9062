import type { TypingTracker } from '../panes/typing-tracker';
import { Throttle } from '../throttle';

const FRAME_MS = 16;
/** Each further busy pane slows them all by this much, down to a little over five updates a second. */
const STEP_MS = 45;
const SLOWEST_MS = 185;
/** The echo of a key would wait for another pane's drawing. */
const WHILE_TYPING_MS = 100;
const BUSY_MS = 1000;

/** Updates the panes that lack focus together, so that one message and one frame serve them all. */
export class Pacer {
  private readonly due = new Set<() => void>();
  private readonly updatedAt = new Map<() => void, number>();
  private readonly ticks = new Throttle(
    () => this.intervalMs(),
    () => this.tick(),
  );

  constructor(private readonly typing: TypingTracker) {}

  request(update: () => void): void {
    if (this.due.has(update)) return;
    this.due.add(update);
    this.ticks.now();
  }

  cancel(update: () => void): void {
    this.due.delete(update);
    this.updatedAt.delete(update);
  }

  private intervalMs(): number {
    const now = performance.now();
    for (const update of this.due) this.updatedAt.set(update, now);
    for (const [update, at] of this.updatedAt) if (now - at > BUSY_MS) this.updatedAt.delete(update);
    const paced = Math.min(SLOWEST_MS, FRAME_MS + STEP_MS * Math.max(0, this.updatedAt.size - 1));
    return this.typing.isTyping ? Math.max(paced, WHILE_TYPING_MS) : paced;
  }

  private tick(): void {
    const updates = [...this.due];
    this.due.clear();
    for (const update of updates) update();
  }
}
