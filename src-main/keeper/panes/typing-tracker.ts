/** How long after a key the operator still counts as typing. */
const TYPING_MS = 1000;

/** Tracks which pane the operator is typing in. Other panes are throttled, to keep echo latency low. */
export class TypingTracker {
  private pane = '';
  private at = -Infinity;

  get isTyping(): boolean {
    return performance.now() - this.at < TYPING_MS;
  }

  recordKey(pane: string): void {
    this.pane = pane;
    this.at = performance.now();
  }

  isTypingIn(pane: string): boolean {
    return this.pane === pane && this.isTyping;
  }

  isTypingElsewhere(pane: string): boolean {
    return this.pane !== pane && this.isTyping;
  }
}
