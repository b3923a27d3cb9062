/** Simulated time and randomness. The same seed gives the same run. */
export class Clock {
  now = 1000;
  private queue: { at: number; run: () => void }[] = [];

  constructor(private seed: number) {}

  /** From 0 up to, but not including, 1. */
  random() {
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) >>> 0;
    return (Math.imul(this.seed ^ (this.seed >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
  }

  chance = (probability: number) => this.random() < probability;
  between = (least: number, most: number) => least + Math.floor(this.random() * (most - least + 1));
  pick = <T>(items: readonly T[]) => items[this.between(0, items.length - 1)];

  after(ms: number, run: () => void) {
    const at = this.now + ms;
    this.queue.splice(this.queue.findLastIndex((event) => event.at <= at) + 1, 0, { at, run });
  }

  advance(ms: number) {
    const end = this.now + ms;
    while (this.queue.length > 0 && this.queue[0].at <= end) {
      const event = this.queue.shift()!;
      this.now = event.at;
      event.run();
    }
    this.now = end;
  }
}
