import type { ViewerRequest } from '../../src-main/keeper/protocol';
import { BusyRenderer } from './canvas/busy-renderer';
import { createEmulator } from './emulator';
import { TerminalFeatures } from './features';
import { Fitter } from './fitter';
import { acquireGpu, releaseGpu } from './gpu';
import { TerminalHistory } from './history';
import { blurWithoutDrawing, rebindToDocument, observeOnlyWhileShown } from './internals';
import { TerminalSearch } from './search';
import type { TerminalSettings } from './settings';
import { TerminalStream } from './stream';

/** Create elements in the hidden host page: one created in a window would keep it in memory after it closes. */
const { document: hostDocument } = globalThis;

/** How long a preloaded terminal goes on receiving output. */
const PRELOAD_MS = 1000;

function createElement(className: string): HTMLElement {
  return Object.assign(hostDocument.createElement('div'), { className });
}

export interface TerminalHost {
  post(request: ViewerRequest): void;
  /** It is in no window. */
  hidden(): void;
}

/** One pane's live xterm, and the container element that moves between windows. */
export class PaneTerminal {
  readonly xterm = createEmulator({ documentOverride: hostDocument });
  readonly history: TerminalHistory;
  readonly search: TerminalSearch;
  readonly stream: TerminalStream;
  readonly features: TerminalFeatures;
  private readonly container = createElement('terminal-frame');
  private readonly grid = this.container.appendChild(createElement('terminal-grid'));
  private fitter: Fitter | undefined;
  private busy: BusyRenderer | undefined;
  private slot: HTMLElement | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private preloadTimer: ReturnType<typeof setTimeout> | undefined;
  private isMeasured = false;
  private isDisposed = false;

  constructor(
    pane: string,
    settings: TerminalSettings,
    private readonly host: TerminalHost,
  ) {
    const { xterm } = this;
    this.history = new TerminalHistory(xterm, settings.scrollback, {
      request: () => host.post({ type: 'history', pane }),
      isNeeded: () => this.search.isOpen,
    });
    this.search = new TerminalSearch(xterm, this.history);
    this.stream = new TerminalStream(pane, xterm, this.history, (request) => host.post(request));
    this.features = new TerminalFeatures(pane, xterm, this.container, settings);
    xterm.onScroll(() => this.container.toggleAttribute('data-scrolled', this.history.isScrolledUp));
    // The scrollbar must have its true length before it is dragged.
    this.grid.addEventListener('pointerover', ({ target }) => {
      if ((target as Element).closest('.xterm-scrollbar')) this.history.load();
    });
  }

  configure(settings: TerminalSettings): void {
    this.features.configure(settings);
    this.history.limit = settings.scrollback;
  }

  /** Moves the terminal into `slot`. Returns a function that unmounts it. */
  mount(slot: HTMLElement): (() => void) | undefined {
    const view = slot.ownerDocument.defaultView;
    if (!view || this.isDisposed) return undefined;
    clearTimeout(this.timer);
    clearTimeout(this.preloadTimer);
    this.slot = slot;
    this.moveTo(slot);
    // The keeper makes the snapshot while xterm sets itself up, so that the first frame can have text.
    if (!this.fitter) this.stream.attach();
    this.fitter ??= this.open();
    rebindToDocument(this.xterm, this.grid);
    if (!this.isMeasured) this.fitter.measure();
    this.isMeasured = true;
    this.fitter.observe(view);
    return () => this.unmount(slot);
  }

  /** Brings a hidden terminal up to date without drawing it, so that its first frame is neither empty nor old. */
  preload(): void {
    if (this.slot) return;
    this.stream.attach();
    this.fitter ??= this.open();
    clearTimeout(this.preloadTimer);
    this.preloadTimer = setTimeout(() => this.stream.detach(), PRELOAD_MS);
    this.host.hidden();
  }

  /** A terminal that cannot be seen receives no output, and so draws nothing. */
  setVisible(isVisible: boolean): void {
    if (isVisible) {
      this.stream.attach();
      acquireGpu(this.xterm);
    } else {
      this.stream.detach();
      releaseGpu(this.xterm);
    }
  }

  dispose(): void {
    this.isDisposed = true;
    this.slot = undefined;
    clearTimeout(this.timer);
    clearTimeout(this.preloadTimer);
    this.fitter?.stop();
    this.setVisible(false);
    this.busy?.stop();
    this.history.dispose();
    this.xterm.dispose();
    this.container.remove();
  }

  private open(): Fitter {
    this.xterm.open(this.grid);
    observeOnlyWhileShown(this.xterm);
    this.busy = new BusyRenderer(this.xterm, this.container);
    return new Fitter(this.xterm, this.grid, (size) => this.stream.resize(size));
  }

  private unmount(slot: HTMLElement): void {
    // In a tear-off the new window may have mounted it already, or may be about to.
    if (this.slot !== slot) return;
    this.slot = undefined;
    this.fitter?.stop();
    this.moveTo(hostDocument.createDocumentFragment());
    this.timer = setTimeout(() => {
      this.setVisible(false);
      this.history.release();
      rebindToDocument(this.xterm, this.grid);
      this.host.hidden();
    });
  }

  private moveTo(parent: ParentNode): void {
    // Moving a focused element fires no blur event.
    blurWithoutDrawing(this.xterm);
    this.busy?.reset();
    parent.append(this.container);
  }
}
