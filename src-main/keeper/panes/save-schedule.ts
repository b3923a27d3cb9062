import type { Pane } from './pane';

/** Rounds are at least this far apart, and further when they would take more than this share of the time. */
const MIN_PAUSE_MS = 1000;
const TIME_SHARE = 0.003;
const MAX_PAUSE_MS = 30_000;
const SLICE_MS = 10;
/** A pane that wrote this much since the last round is flooding: its text would be stale at once. */
const FLOOD_CHARS = 1024 * 1024;

/** Decides when changed text is saved. Saving blocks every pane, so it is rate-limited. No timer runs while idle. */
export class SaveSchedule {
  private readonly unsaved = new Map<Pane, { since: number; offset: number }>();
  private timer: NodeJS.Timeout | undefined;
  private pauseMs = MIN_PAUSE_MS;

  constructor(private readonly save: (pane: Pane) => void) {}

  add(pane: Pane): void {
    if (this.unsaved.has(pane)) return;
    this.unsaved.set(pane, { since: performance.now(), offset: pane.log.position.offset });
    this.scheduleRound();
  }

  remove(pane: Pane): void {
    this.unsaved.delete(pane);
  }

  flush(): void {
    for (const pane of [...this.unsaved.keys()]) this.saveNow(pane);
  }

  private scheduleRound(): void {
    this.timer ??= setTimeout(() => this.saveSlice([...this.unsaved.keys()], 0), this.pauseMs);
  }

  /** A round is time-sliced, so that input is handled in between. */
  private saveSlice(round: Pane[], spentMs: number): void {
    const start = performance.now();
    for (let pane; performance.now() - start < SLICE_MS && (pane = round.shift());) {
      if (this.isDue(pane)) this.saveNow(pane);
    }
    const totalMs = spentMs + performance.now() - start;
    if (round.length > 0) {
      this.timer = setTimeout(() => this.saveSlice(round, totalMs), SLICE_MS);
      return;
    }
    this.pauseMs = Math.min(MAX_PAUSE_MS, Math.max(MIN_PAUSE_MS, totalMs / TIME_SHARE));
    this.timer = undefined;
    if (this.unsaved.size > 0) this.scheduleRound();
  }

  private isDue(pane: Pane): boolean {
    const change = this.unsaved.get(pane);
    if (!change) return false;
    const { offset } = pane.log.position;
    const isFlooding = offset - change.offset > FLOOD_CHARS;
    change.offset = offset;
    const mayWait = isFlooding || (pane.mustYield && (pane.screen.hasBacklog || pane.screen.hasHistory));
    return !mayWait || performance.now() - change.since > MAX_PAUSE_MS;
  }

  saveNow(pane: Pane): void {
    this.unsaved.delete(pane);
    this.save(pane);
  }
}
