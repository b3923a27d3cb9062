import type { Terminal } from '@xterm/xterm';
import type { Position, Size, ViewerEvent, ViewerRequest } from '../../src-main/keeper/protocol';
import { writeNow } from './internals';

/** Keeps each message of a large paste far below the keeper's limit. */
const INPUT_CHUNKS = /[^]{1,65536}/gu;

/** Connects an xterm to its pane in the keeper. The keeper is the source of truth, even for the size. */
export class TerminalStream {
  private isRunning = false;
  private isAttached = false;
  private isParsing = false;
  private ticket = 0;
  private position: Position | null = null;
  private wantedSize: Size | null = null;

  constructor(
    private readonly pane: string,
    private readonly xterm: Terminal,
    private readonly post: (request: ViewerRequest) => void,
  ) {
    xterm.onData((text) => this.input(text, false));
    xterm.onBinary((text) => this.input(text, true));
  }

  /** Input is dropped while nothing runs. */
  setRunning(isRunning: boolean): void {
    this.isRunning = isRunning;
  }

  attach(): void {
    if (this.isAttached) return;
    this.isAttached = true;
    this.reconnect();
  }

  reconnect(): void {
    if (!this.isAttached) return;
    this.post({
      type: 'attach',
      pane: this.pane,
      ticket: ++this.ticket,
      size: this.wantedSize,
      from: this.position,
    });
  }

  detach(): void {
    if (this.isAttached) this.post({ type: 'detach', pane: this.pane });
    this.isAttached = false;
  }

  resize(size: Size): void {
    if (size.cols === this.wantedSize?.cols && size.rows === this.wantedSize.rows) return;
    this.wantedSize = size;
    if (this.isAttached) this.post({ type: 'resize', pane: this.pane, size });
  }

  receive(event: ViewerEvent): void {
    if (!this.isAttached || event.ticket !== this.ticket) return;
    this.apply(event);
    this.post({ type: 'ack', pane: this.pane, receipt: event.receipt });
  }

  private apply({ parts, position }: ViewerEvent): void {
    this.isParsing = true;
    try {
      for (const part of parts) {
        if (typeof part === 'string') writeNow(this.xterm, part);
        else this.xterm.resize(part.cols, part.rows);
      }
      this.position = position;
    } finally {
      this.isParsing = false;
    }
  }

  private input(all: string, binary: boolean): void {
    // Data that xterm emits while parsing is a reply to a query, which the keeper has already answered.
    if (this.isParsing || !this.isRunning) return;
    for (const text of all.match(INPUT_CHUNKS) ?? [])
      this.post({ type: 'input', pane: this.pane, text, binary });
  }
}
