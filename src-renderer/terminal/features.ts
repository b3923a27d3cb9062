import type { Terminal } from '@xterm/xterm';
import { safeToPaste } from '../../src-main/shared/paste';
import { enableLinks } from './links';
import type { TerminalSettings } from './settings';

/** What one xterm offers besides showing its pane: keys, pasting, links and the options from the settings. */
export class TerminalFeatures {
  private appliedTheme = '';

  constructor(
    readonly pane: string,
    private readonly xterm: Terminal,
    private readonly container: HTMLElement,
    private settings: TerminalSettings,
  ) {
    this.configure(settings);
    enableLinks(xterm, container, (url) => this.settings.openLink(url));
    xterm.attachCustomKeyEventHandler((event) => this.shouldXtermHandle(event));
    // A middle click pastes through the browser, and xterm's own handler would pass the text on unchecked.
    container.addEventListener('paste', (event) => this.pasteFromBrowser(event), { capture: true });
  }

  configure(settings: TerminalSettings): void {
    this.settings = settings;
    const { fontFamily, fontSize, screenReaderMode, theme } = settings;
    this.xterm.options = { fontFamily, fontSize, screenReaderMode };
    // Setting a theme, even an equal one, restyles the window and undoes colours that the program has set.
    if (JSON.stringify(theme) === this.appliedTheme) return;
    this.appliedTheme = JSON.stringify(theme);
    this.xterm.options.theme = { ...theme };
    this.container.style.background = theme.background ?? '';
  }

  paste(text: string): void {
    const safe = safeToPaste(text);
    if (safe && this.xterm.element) this.xterm.paste(safe);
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
