import { SHUTDOWN_EXIT_CODES, SHUTDOWN_WINDOW_MS } from '../../shared/shutdown';

interface Verdicts<Pane> {
  /** The program ended by itself. */
  confirmed(pane: Pane): void;
  /** It ended with the operator's login. */
  interrupted(pane: Pane): void;
}

/** Holds each exit until it is known whether a logout caused it. */
export class RecentExits<Pane> {
  private readonly timers = new Map<Pane, NodeJS.Timeout>();
  private apps = 0;
  private shutdownAt = -Infinity;

  constructor(private readonly verdicts: Verdicts<Pane>) {}

  get isEmpty(): boolean {
    return this.timers.size === 0;
  }

  add(pane: Pane, exitCode: number): void {
    this.timers.set(
      pane,
      setTimeout(() => this.decide(pane, 'confirmed'), SHUTDOWN_WINDOW_MS),
    );
    if (this.apps > 0) return;
    if (SHUTDOWN_EXIT_CODES.includes(exitCode)) this.shutDown();
    else if (performance.now() - this.shutdownAt < SHUTDOWN_WINDOW_MS) this.decide(pane, 'interrupted');
  }

  remove(pane: Pane): void {
    clearTimeout(this.timers.get(pane));
    this.timers.delete(pane);
  }

  appAttached(): void {
    this.apps++;
    this.shutdownAt = -Infinity;
  }

  /** `lost`: it was signalled or killed, where `quit` is the operator's choice. */
  appDetached(how: 'quit' | 'lost'): void {
    if (--this.apps > 0) return;
    if (how === 'lost') this.shutDown();
    else for (const pane of this.timers.keys()) this.decide(pane, 'confirmed');
  }

  private shutDown(): void {
    this.shutdownAt = performance.now();
    for (const pane of this.timers.keys()) this.decide(pane, 'interrupted');
  }

  private decide(pane: Pane, verdict: keyof Verdicts<Pane>): void {
    this.remove(pane);
    this.verdicts[verdict](pane);
  }
}
