import { Terminal } from '@xterm/xterm';
import type { ViewerRequest } from '../../src-main/keeper/protocol';
import { applySharedEmulation, conptyOptions } from '../../src-main/shared/emulation';
import { TerminalFeatures } from './features';
import { Fitter } from './fitter';
import { acquireGpu, releaseGpu } from './gpu';
import { rebindToDocument, observeOnlyWhileShown } from './internals';
import { TerminalSearch } from './search';
import type { TerminalSettings } from './settings';
import { TerminalStream } from './stream';

/** Create elements in the hidden host page: one created in a window would keep it in memory after it closes. */
const { document: hostDocument } = globalThis;

/** The preload script sets it, on Windows only. */
const { windowsVersion } = globalThis as { windowsVersion?: string };

/** Setting up WebGL takes several frames, which would delay a new window's first paint. */
const GPU_DELAY_MS = 400;

function createElement(className: string): HTMLElement {
  return Object.assign(hostDocument.createElement('div'), { className });
}

/** One pane's live xterm, and the container element that moves between windows. */
export class PaneTerminal {
  readonly xterm = new Terminal({
    allowProposedApi: true,
    documentOverride: hostDocument,
    logLevel: 'off',
    ...(windowsVersion && conptyOptions(windowsVersion)),
  });
  readonly search = new TerminalSearch(this.xterm);
  readonly stream: TerminalStream;
  readonly features: TerminalFeatures;
  private readonly container = createElement('terminal-frame');
  private readonly grid = this.container.appendChild(createElement('terminal-grid'));
  private fitter: Fitter | undefined;
  private slot: HTMLElement | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isDisposed = false;

  constructor(
    pane: string,
    private settings: TerminalSettings,
    post: (request: ViewerRequest) => void,
  ) {
    const { xterm } = this;
    this.stream = new TerminalStream(pane, xterm, post);
    applySharedEmulation(xterm);
    this.features = new TerminalFeatures(pane, xterm, this.container, settings);
    xterm.options.scrollback = settings.scrollback;
  }

  configure(settings: TerminalSettings): void {
    this.settings = settings;
    if (this.slot) this.useGpuSoon();
    this.features.configure(settings);
    this.xterm.options.scrollback = settings.scrollback;
  }

  /** Moves the terminal into `slot`. Returns a function that unmounts it. */
  mount(slot: HTMLElement): (() => void) | undefined {
    const view = slot.ownerDocument.defaultView;
    if (!view || this.isDisposed) return undefined;
    this.slot = slot;
    this.moveTo(slot);
    this.fitter ??= this.open();
    rebindToDocument(this.xterm, this.grid);
    this.fitter.observe(view);
    this.stream.attach();
    this.useGpuSoon();
    return () => this.unmount(slot);
  }

  dispose(): void {
    this.isDisposed = true;
    this.slot = undefined;
    clearTimeout(this.timer);
    this.fitter?.stop();
    this.stream.detach();
    releaseGpu(this.xterm);
    this.xterm.dispose();
    this.container.remove();
  }

  private open(): Fitter {
    this.xterm.open(this.grid);
    observeOnlyWhileShown(this.xterm);
    const fitter = new Fitter(this.xterm, this.grid, (size) => this.stream.resize(size));
    const size = fitter.measure();
    if (size) this.stream.resize(size);
    return fitter;
  }

  private unmount(slot: HTMLElement): void {
    // In a tear-off the new window may have mounted it already, or may be about to.
    if (this.slot !== slot) return;
    this.slot = undefined;
    this.fitter?.stop();
    this.moveTo(hostDocument.createDocumentFragment());
    this.schedule(0, () => {
      this.stream.detach();
      rebindToDocument(this.xterm, this.grid);
    });
  }

  private moveTo(parent: ParentNode): void {
    // Moving a focused element fires no blur event.
    this.xterm.blur();
    parent.append(this.container);
  }

  private useGpuSoon(): void {
    this.schedule(GPU_DELAY_MS, () => this.settings.hasGpu && void acquireGpu(this.xterm));
  }

  private schedule(delayMs: number, action: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, delayMs);
  }
}
