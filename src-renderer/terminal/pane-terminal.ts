import { Terminal } from '@xterm/xterm';
import type { ViewerRequest } from '../../src-main/keeper/protocol';
import { applySharedEmulation } from '../../src-main/shared/emulation';
import { safeToPaste } from '../../src-main/shared/paste';
import { Fitter } from './fitter';
import { acquireGpu, releaseGpu } from './gpu';
import { followElement, observeOnlyWhileShown } from './internals';
import { enableLinks } from './links';
import { Search } from './search';
import type { TerminalSettings } from './settings';
import { Stream } from './stream';

/** Elements are made in the hidden host page: made in a window, they would keep it in memory once it closed. */
const { document: hostDocument, navigator: hostNavigator } = globalThis;

/** Setting up WebGL takes several frames, which a window that has just appeared cannot spare. */
const GPU_DELAY_MS = 400;

function createElement(className: string): HTMLElement {
  return Object.assign(hostDocument.createElement('div'), { className });
}

/** One pane's live xterm, and the element that carries it from window to window. */
export class PaneTerminal {
  readonly xterm = new Terminal({
    allowProposedApi: true,
    documentOverride: hostDocument,
    logLevel: 'off',
    // ConPTY repaints after a resize, so it must not be reflowed as on Linux. The keeper does the same.
    ...(hostNavigator.userAgent.includes('Windows') && { windowsPty: { backend: 'conpty' } }),
  });
  readonly search = new Search(this.xterm);
  readonly stream: Stream;
  private readonly frame = createElement('terminal-frame');
  private readonly grid = this.frame.appendChild(createElement('terminal-grid'));
  private fitter: Fitter | undefined;
  private slot: HTMLElement | undefined;
  private afterMove: ReturnType<typeof setTimeout> | undefined;
  private appliedTheme = '';
  private isDisposed = false;

  constructor(
    pane: string,
    private settings: TerminalSettings,
    post: (request: ViewerRequest) => void,
  ) {
    const { xterm } = this;
    this.stream = new Stream(pane, xterm, post);
    this.configure(settings);
    applySharedEmulation(xterm);
    enableLinks(xterm, this.grid, (url) => this.settings.openLink(url));
    xterm.attachCustomKeyEventHandler((event) => this.leavesToXterm(event));
    // A middle click pastes through the browser, and xterm's own handler would pass the text on unchecked.
    this.frame.addEventListener('paste', (event) => this.pasteFromBrowser(event), { capture: true });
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
    this.frame.style.background = theme.background ?? '';
  }

  /** Shows the terminal in `slot`, taking it from wherever it is. Returns the function that hides it again. */
  mount(slot: HTMLElement): (() => void) | undefined {
    const view = slot.ownerDocument.defaultView;
    if (!view || this.isDisposed) return undefined;
    this.slot = slot;
    this.moveTo(slot);
    this.fitter ??= this.open();
    followElement(this.xterm, this.grid);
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
    clearTimeout(this.afterMove);
    this.fitter?.stop();
    this.stream.detach();
    releaseGpu(this.xterm);
    this.xterm.dispose();
    this.frame.remove();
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
    this.whenSettled(0, () => {
      this.stream.detach();
      followElement(this.xterm, this.grid);
    });
  }

  private moveTo(parent: ParentNode): void {
    // An element that loses the focus by being moved is not told so.
    this.xterm.blur();
    parent.append(this.frame);
  }

  private useGpuSoon(): void {
    this.whenSettled(GPU_DELAY_MS, () => this.settings.hasGpu && void acquireGpu(this.xterm));
  }

  private whenSettled(delayMs: number, action: () => void): void {
    clearTimeout(this.afterMove);
    this.afterMove = setTimeout(action, delayMs);
  }

  private leavesToXterm(event: KeyboardEvent): boolean {
    if (this.settings.isShortcut(event)) return false;
    const { key, shiftKey, ctrlKey, altKey, metaKey, isComposing } = event;
    if (key !== 'Enter' || !shiftKey || ctrlKey || altKey || metaKey || isComposing) return true;
    // Agents take a line feed for a new line in the prompt, and shells and editors for Enter.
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
