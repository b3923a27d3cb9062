/** How long after a key the operator still counts as typing. */
const TYPING_MS = 1000;

/** Where the operator is typing. Other panes give way, so that the echo is not kept waiting. */
export class Typing {
  private pane = '';
  private at = -Infinity;

  noteIn(pane: string): void {
    this.pane = pane;
    this.at = performance.now();
  }

  isOutside(pane: string): boolean {
    return this.pane !== pane && performance.now() - this.at < TYPING_MS;
  }
}
