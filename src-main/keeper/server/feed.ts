import type { Pane } from '../panes/pane';
import type { Output, Position, ViewerEvent } from '../protocol';
import { Throttle } from '../throttle';
import type { Pacer } from './pacer';

/** How long the focused pane's output is batched. The first output after a pause is sent at once. */
const BATCH_MS = 4;
const PREVIEW_MS = 80;
/** A pane that has just appeared is probably being looked at. */
const NEW_MS = 1000;
/** One thread draws every window, so no pane may stream faster than this for longer than a burst. */
const CHARS_PER_MS = { urgent: 2000, paced: 400 };
const BURST_CHARS = 256 * 1024;
const MAX_UNACKED_MESSAGES = 128;
/** A flood is over after this many previews in a row with output below half the streaming limit. */
const QUIET_PREVIEWS = 2;

/**
 * Keeps one viewer's copy of one pane current. It streams output while the viewer keeps up. Otherwise it
 * sends previews of the screen alone, and a snapshot once the output slows down. It never queues.
 */
export class Feed {
  /** Where the viewer is, or null while it has only previews. */
  private position: Position | null;
  private readonly openedAt = performance.now();
  private tokens = BURST_CHARS;
  private refilledAt = this.openedAt;
  private sent = 0;
  private acked = 0;
  private previewedOffset = -1;
  private previewedAt = 0;
  private quietPreviews = 0;
  private wantsHistory = false;
  private readonly update = (): void => (this.position ? this.stream() : this.catchUp());
  private readonly updates = new Throttle(() => (this.position ? BATCH_MS : PREVIEW_MS), this.update);
  private readonly unsubscribe: () => void;

  constructor(
    private readonly pane: Pane,
    from: Position | null,
    private readonly pacer: Pacer,
    private readonly post: (event: Omit<ViewerEvent, 'pane' | 'ticket'>) => void,
  ) {
    this.position = from;
    this.unsubscribe = pane.log.subscribe(() => this.position && this.schedule());
    this.update();
  }

  ack(receipt: number): void {
    const wasWaiting = this.acked < this.sent;
    this.acked = Math.min(receipt, this.sent);
    if (wasWaiting && !this.position) this.schedule();
  }

  /** It is sent in order with the output, and after the end of a flood. */
  requestHistory(): void {
    this.wantsHistory = true;
    if (this.position) this.stream();
  }

  close(): void {
    this.unsubscribe();
    this.updates.cancel();
    this.pacer.cancel(this.update);
  }

  private get isUrgent(): boolean {
    return this.pane.isInUse || performance.now() - this.openedAt < NEW_MS;
  }

  private get charsPerMs(): number {
    return this.pane.isInUse ? CHARS_PER_MS.urgent : CHARS_PER_MS.paced;
  }

  private schedule(): void {
    if (this.isUrgent) this.updates.now();
    else this.pacer.request(this.update);
  }

  private stream(): void {
    if (!this.position) return;
    const { log, screen } = this.pane;
    const length = log.position.offset - this.position.offset;
    const keepsUp = this.sent - this.acked < MAX_UNACKED_MESSAGES && this.takeTokens(length);
    const parts = keepsUp ? log.since(this.position) : null;
    if (!parts) return this.startPreviews();
    if (parts.length > 0) this.send('output', parts, log.position);
    if (this.wantsHistory) this.send('history', [screen.scrollback()], log.position);
    this.wantsHistory = false;
  }

  private takeTokens(length: number): boolean {
    const now = performance.now();
    this.tokens = Math.min(BURST_CHARS, this.tokens + (now - this.refilledAt) * this.charsPerMs);
    this.refilledAt = now;
    if (length < 0 || length > this.tokens) return false;
    this.tokens -= length;
    return true;
  }

  private startPreviews(): void {
    this.position = null;
    this.previewedOffset = -1;
    this.quietPreviews = 0;
    this.catchUp();
  }

  private catchUp(): void {
    if (this.acked < this.sent) return;
    const { screen, log } = this.pane;
    const now = performance.now();
    // An acknowledgement can arrive sooner than output, which would look like a pause.
    if (this.previewedOffset >= 0 && now - this.previewedAt < PREVIEW_MS - BATCH_MS)
      return this.updates.later();
    const arrived = log.position.offset - this.previewedOffset;
    const isQuiet = this.previewedOffset >= 0 && arrived < ((now - this.previewedAt) * this.charsPerMs) / 2;
    this.quietPreviews = isQuiet ? this.quietPreviews + 1 : 0;
    this.previewedOffset = log.position.offset;
    this.previewedAt = now;

    // Parsing the end of a flood takes several frames, so it waits for a pause in typing.
    const isSnapshotDue = this.quietPreviews >= QUIET_PREVIEWS && !(screen.hasBacklog && this.pane.mustYield);
    if (isSnapshotDue || (this.sent === 0 && !screen.hasBacklog)) {
      this.send('snapshot', [screen.size, screen.snapshot()], log.position);
      this.stream();
    } else if (arrived > 0) {
      this.send('snapshot', [screen.size, screen.preview()], null);
    } else {
      this.updates.later();
    }
  }

  private send(type: ViewerEvent['type'], parts: Output[], position: Position | null): void {
    this.position = position;
    this.post({
      type,
      parts,
      position,
      receipt: ++this.sent,
      ...(type === 'snapshot' && { omitsHistory: true }),
    });
  }
}
