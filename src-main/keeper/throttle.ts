/** Runs an action soon after each request, at most once per interval. Holds no timer while idle. */
export class Throttle {
  private timer: NodeJS.Timeout | undefined;
  private isRequested = false;

  constructor(
    private readonly intervalMs: number | (() => number),
    private readonly action: () => void,
  ) {}

  /** Runs at once, or at the end of the interval if it has just run. */
  now(): void {
    if (this.timer) return this.later();
    this.wait();
    this.action();
  }

  /** Runs at the end of the interval. */
  later(): void {
    this.isRequested = true;
    if (!this.timer) this.wait();
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.isRequested = false;
  }

  private wait(): void {
    const intervalMs = typeof this.intervalMs === 'number' ? this.intervalMs : this.intervalMs();
    this.timer = setTimeout(() => {
      const isDue = this.isRequested;
      this.cancel();
      if (isDue) this.now();
    }, intervalMs);
  }
}
