/**
 * Turns a burst of native events into one callback. It runs from Node's own loop, because promises
 * settled inside a native callback would wait for some unrelated event.
 */
export class Notifier {
  private listener: (() => void) | undefined;
  private pending: NodeJS.Immediate | undefined;

  listen(listener: () => void): void {
    this.listener = listener;
  }

  notify(): void {
    this.pending ??= setImmediate(() => {
      this.pending = undefined;
      this.listener?.();
    });
  }

  close(): void {
    clearImmediate(this.pending);
    this.listener = undefined;
  }
}
