/** Runs an action soon after each request, at most once per interval. It holds a timer only while a request waits. */
export class Throttle {
  private timer: NodeJS.Timeout | undefined;
  private readyAt = 0;

  constructor(
    private readonly intervalMs: number | (() => number),
    private readonly action: () => void,
  ) {}

  /** Runs at once, or at the end of the interval if it has just run. */
  now(): void {
    if (this.timer) return;
    if (performance.now() < this.readyAt) this.later();
    else this.run();
  }

  /** Runs at the end of the interval. */
  later(): void {
    if (this.timer) return;
    const leftMs = this.readyAt - performance.now();
    this.timer = setTimeout(() => this.run(), leftMs > 0 ? leftMs : this.nextIntervalMs());
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.readyAt = 0;
  }

  private nextIntervalMs(): number {
    return typeof this.intervalMs === 'number' ? this.intervalMs : this.intervalMs();
  }

  private run(): void {
    this.timer = undefined;
    this.readyAt = performance.now() + this.nextIntervalMs();
    this.action();
  }
}
