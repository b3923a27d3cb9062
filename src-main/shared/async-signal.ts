/** Lets readers sleep until the writer has something new. The writer never waits for them. */
export class AsyncSignal {
  private readonly sleepers = new Set<() => void>();

  notify(): void {
    for (const wake of this.sleepers) wake();
  }

  /** Resolves at the next ring, or when the signal fires. */
  next(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = (): void => {
        this.sleepers.delete(wake);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      this.sleepers.add(wake);
      signal.addEventListener('abort', wake);
    });
  }
}
