import { Terminal } from '@xterm/xterm';
import type { ViewerRequest } from '../../src-main/keeper/protocol';
import { applySharedEmulation, conptyOptions } from '../../src-main/shared/emulation';
import { safeToPaste } from '../../src-main/shared/paste';
import { Fitter } from './fitter';
import { acquireGpu, releaseGpu } from './gpu';
import { rebindToDocument, observeOnlyWhileShown } from './internals';
import { enableLinks } from './links';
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
  private readonly container = createElement('terminal-frame');
  private readonly grid = this.container.appendChild(createElement('terminal-grid'));
  private fitter: Fitter | undefined;
  private slot: HTMLElement | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private appliedTheme = '';
  private isDisposed = false;

  constructor(
    pane: string,
    private settings: TerminalSettings,
    post: (request: ViewerRequest) => void,
  ) {
    const { xterm } = this;
    this.stream = new TerminalStream(pane, xterm, post);
    this.configure(settings);
    applySharedEmulation(xterm);
    enableLinks(xterm, this.grid, (url) => this.settings.openLink(url));
    xterm.attachCustomKeyEventHandler((event) => this.shouldXtermHandle(event));
    // A middle click pastes through the browser, and xterm's own handler would pass the text on unchecked.
    this.container.addEventListener('paste', (event) => this.pasteFromBrowser(event), { capture: true });
  }

  configure(settings: TerminalSettings): void {
    this.settings = settings;
    if (this.slot) this.useGpuSoon();
    const { fontFamily, fontSize, scrollback, screenReaderMode, theme } = settings;
    this.xterm.options = { fontFamily, fontSize, scrollback, screenReaderMode };
    // Setting a theme, even an equal one, restyles the window and undoes colours that the program has set.
    if (JSON.stringify(theme) === this.appliedTheme) return;
    this.appliedTheme = JSON.stringify(theme);
    this.xterm.options.theme = { ...theme };
    this.container.style.background = theme.background ?? '';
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

  paste(text: string): void {
    const safe = safeToPaste(text);
    if (safe && this.xterm.element) this.xterm.paste(safe);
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

  private shouldXtermHandle(event: KeyboardEvent): boolean {
    if (this.settings.isShortcut(event)) return false;
    const { key, shiftKey, ctrlKey, altKey, metaKey, isComposing } = event;
    if (key !== 'Enter' || !shiftKey || ctrlKey || altKey || metaKey || isComposing) return true;
    // Agents treat a line feed as a new line in the prompt; shells and editors treat it as Enter.
    if (event.type === 'keydown') this.xterm.input('\n');
    event.preventDefault();
    return false;
  }

  private pasteFromBrowser(event: ClipboardEvent): void {
    event.preventDefault();
    event.stopPropagation();
    this.paste(event.clipboardData?.getData('text/plain') ?? '');
  }
}
