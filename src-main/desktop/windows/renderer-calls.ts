import type { Reply } from '../../shared/wire';
import type { Responder } from '../../surfaces/socket/server';

/** The commands that the renderer has running. They run as the operator. */
export class RendererCalls {
  private readonly running = new Map<number, AbortController>();

  constructor(
    private readonly respond: Responder,
    private readonly send: (call: number, reply: Reply) => void,
  ) {}

  async start(call: number, command: string, input: unknown): Promise<void> {
    const stop = new AbortController();
    this.running.set(call, stop);
    for await (const reply of this.respond({ v: 1, command, input }, 'window', stop.signal)) {
      // A new page counts its calls from the start again.
      if (stop.signal.aborted) return;
      this.send(call, reply);
    }
    if (!stop.signal.aborted) this.running.delete(call);
  }

  cancel(call: number): void {
    this.running.get(call)?.abort();
    this.running.delete(call);
  }

  cancelAll(): void {
    for (const call of this.running.keys()) this.cancel(call);
  }
}
