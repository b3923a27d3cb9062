import type { Terminal } from '@xterm/xterm';
import { createStore } from 'zustand';
import type { Position, Size, ViewerEvent, ViewerRequest } from '../../src-main/keeper/protocol';
import type { TerminalHistory } from './history';
import { writeNow } from './internals';

/** Keeps each message of a large paste far below the keeper's limit. */
const INPUT_CHUNKS = /[^]{1,65536}/gu;
/** Erasing the screen or the scrollback, or a reset. */
const ERASURE = /\x1b(?:\[[23]J|c)/;
const START_OF_ERASURE = /\x1b(?:\[[23]?)?$/;

/** Shared by all streams, because a disposed terminal's events may still be on their way. */
let lastTicket = 0;

/** Connects an xterm to its pane in the keeper. The keeper is the source of truth, even for the size. */
export class TerminalStream {
  /** Output that would erase what a reader has scrolled up to waits until they are back at the end. */
  readonly store = createStore(() => ({ isPaused: false }));
  private isRunning = false;
  private isWanted = false;
  private isAttached = false;
  private isParsing = false;
  private position: Position | null = null;
  private wantedSize: Size | null = null;
  private ticket = 0;
  private unfinished = '';

  constructor(
    private readonly pane: string,
    private readonly xterm: Terminal,
    private readonly history: TerminalHistory,
    private readonly post: (request: ViewerRequest) => void,
  ) {
    xterm.onData((text) => this.input(text, false));
    xterm.onBinary((text) => this.input(text, true));
    xterm.onScroll(() => this.isPaused && !history.isScrolledUp && this.setPaused(false));
  }

  /** Input is dropped while nothing runs. */
  setRunning(isRunning: boolean): void {
    this.isRunning = isRunning;
  }

  attach(): void {
    this.isWanted = true;
    this.update();
  }

  detach(): void {
    this.isWanted = false;
    this.update();
  }

  reconnect(): void {
    if (!this.isAttached) return;
    this.ticket = ++lastTicket;
    this.post({
      type: 'attach',
      pane: this.pane,
      ticket: this.ticket,
      size: this.wantedSize,
      from: this.position,
    });
    this.history.requestAgain();
  }

  resize(size: Size): void {
    if (size.cols === this.wantedSize?.cols && size.rows === this.wantedSize.rows) return;
    this.wantedSize = size;
    if (this.isWanted) this.post({ type: 'resize', pane: this.pane, size });
    if (this.isPaused) this.fitWhilePaused();
  }

  receive(event: ViewerEvent): void {
    if (!this.isAttached || event.ticket !== this.ticket) return;
    if (this.position && this.history.isScrolledUp && this.erases(event)) return this.setPaused(true);
    if (event.type === 'history') this.history.receive(event.parts.filter(isText).join(''));
    else this.apply(event);
    if (event.type === 'snapshot') this.history.afterSnapshot({ isPreview: !event.position });
    this.post({ type: 'ack', pane: this.pane, receipt: event.receipt });
  }

  private get isPaused(): boolean {
    return this.store.getState().isPaused;
  }

  private setPaused(isPaused: boolean): void {
    this.store.setState({ isPaused });
    this.update();
    if (isPaused) this.fitWhilePaused();
  }

  private fitWhilePaused(): void {
    const { wantedSize: size, xterm } = this;
    if (!size || (size.cols === xterm.cols && size.rows === xterm.rows)) return;
    // The keeper resizes at another point in the output.
    this.position = null;
    this.history.resize(size);
  }

  private update(): void {
    const shouldAttach = this.isWanted && !this.isPaused;
    if (shouldAttach === this.isAttached) return;
    this.isAttached = shouldAttach;
    if (shouldAttach) this.reconnect();
    else this.post({ type: 'detach', pane: this.pane });
  }

  private erases({ type, parts }: ViewerEvent): boolean {
    if (type !== 'output') return type === 'snapshot';
    return ERASURE.test(this.unfinished + parts.filter(isText).join(''));
  }

  private apply({ type, parts, position, omitsHistory = false }: ViewerEvent): void {
    this.isParsing = true;
    try {
      if (type === 'snapshot') this.history.beforeSnapshot(omitsHistory);
      for (const part of parts) {
        if (!isText(part)) this.history.resize(part);
        else {
          writeNow(this.xterm, part);
          this.unfinished = START_OF_ERASURE.exec(this.unfinished + part.slice(-3))?.[0] ?? '';
        }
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

function isText(part: unknown): part is string {
  return typeof part === 'string';
}
