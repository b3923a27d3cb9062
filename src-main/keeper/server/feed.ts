import type { Pane } from '../panes/pane';
import type { Output, Position, ViewerEvent } from '../protocol';
import { Throttle } from '../throttle';

/** How long output is batched into one message. The first output after a pause is sent at once. */
const NORMAL_INTERVALS = { batchMs: 4, previewMs: 80 };
/** Drawing a screen takes most of a frame, which the echo of a key typed in another pane would wait for. */
const YIELDING_INTERVALS = { batchMs: 100, previewMs: 300 };
/** One thread draws every window, so no pane may stream faster than this for longer than a burst. */
const STREAM_CHARS_PER_MS = 2000;
const BURST_CHARS = 256 * 1024;
const MAX_UNACKED_MESSAGES = 128;
/** A flood is over after this many previews in a row with output below half the streaming limit. */
const QUIET_PREVIEWS = 2;

/**
 * Keeps one viewer's copy of one pane current. It streams output while the viewer keeps up. Otherwise it
 * sends previews of the screen alone, and a whole snapshot once the output slows down. It never queues.
 */
export class Feed {
  /** Where the viewer is, or null while it has only previews. */
  private position: Position | null;
  private tokens = BURST_CHARS;
  private refilledAt = performance.now();
  private sent = 0;
  private acked = 0;
  private previewedOffset = -1;
  private previewedAt = 0;
  private quietPreviews = 0;
  private readonly batches = new Throttle(
    () => this.intervals.batchMs,
    () => this.stream(),
  );
  private readonly previews = new Throttle(
    () => this.intervals.previewMs,
    () => this.catchUp(),
  );
  private readonly unsubscribe: () => void;

  constructor(
    private readonly pane: Pane,
    from: Position | null,
    private readonly post: (event: Omit<ViewerEvent, 'pane' | 'ticket'>) => void,
  ) {
    this.position = from;
    this.unsubscribe = pane.log.subscribe(() => this.position && this.batches.now());
    if (from) this.stream();
    else this.startPreviews();
  }

  ack(receipt: number): void {
    const wasWaiting = this.acked < this.sent;
    this.acked = Math.min(receipt, this.sent);
    if (wasWaiting && !this.position) this.previews.now();
  }

  close(): void {
    this.unsubscribe();
    this.batches.cancel();
    this.previews.cancel();
  }

  private get intervals(): typeof NORMAL_INTERVALS {
    return this.pane.mustYield ? YIELDING_INTERVALS : NORMAL_INTERVALS;
  }

  private stream(): void {
    if (!this.position) return;
    const { log } = this.pane;
    const length = log.position.offset - this.position.offset;
    const keepsUp = this.sent - this.acked < MAX_UNACKED_MESSAGES && this.takeTokens(length);
    const parts = keepsUp ? log.since(this.position) : null;
    if (!parts) this.startPreviews();
    else if (parts.length > 0) this.send('output', parts, log.position);
  }

  private takeTokens(length: number): boolean {
    const now = performance.now();
    this.tokens = Math.min(BURST_CHARS, this.tokens + (now - this.refilledAt) * STREAM_CHARS_PER_MS);
    this.refilledAt = now;
    if (length < 0 || length > this.tokens) return false;
    this.tokens -= length;
    return true;
  }

  private startPreviews(): void {
    this.position = null;
    this.previewedOffset = -1;
    this.quietPreviews = 0;
    this.previews.now();
  }

  private catchUp(): void {
    if (this.position || this.acked < this.sent) return;
    const { screen, log } = this.pane;
    const now = performance.now();
    const arrived = log.position.offset - this.previewedOffset;
    const isQuiet =
      this.previewedOffset >= 0 && arrived < ((now - this.previewedAt) * STREAM_CHARS_PER_MS) / 2;
    this.quietPreviews = isQuiet ? this.quietPreviews + 1 : 0;
    this.previewedOffset = log.position.offset;
    this.previewedAt = now;

    // A whole scrollback takes several frames to write and to read, so it waits for a pause in typing.
    const isSnapshotDue = this.quietPreviews >= QUIET_PREVIEWS && (screen.isSmall || !this.pane.mustYield);
    if (isSnapshotDue || (this.sent === 0 && screen.isSmall)) {
      this.send('snapshot', [screen.size, screen.snapshot()], log.position);
    } else if (arrived > 0) {
      this.send('snapshot', [screen.size, screen.preview()], null);
    } else {
      this.previews.later();
    }
  }

  private send(type: ViewerEvent['type'], parts: Output[], position: Position | null): void {
    this.position = position;
    this.post({ type, parts, position, receipt: ++this.sent });
  }
}
