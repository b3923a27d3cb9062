import type { Terminal } from '@xterm/xterm';
import { safeToPaste } from '../../src-main/shared/paste';
import { joinEmojiSequences } from './emoji';
import './fonts.css';
import { sendComposedText } from './input-method';
import { correctKeys } from './keyboard';
import { enableLinks } from './links';
import { Prompts } from './prompts';
import type { TerminalSettings } from './settings';

/** What one xterm offers besides showing its pane: keys, pasting, links, prompts and the options from the settings. */
export class TerminalFeatures {
  readonly prompts: Prompts;
  private appliedTheme = '';

  constructor(
    readonly pane: string,
    private readonly xterm: Terminal,
    private readonly container: HTMLElement,
    private settings: TerminalSettings,
  ) {
    this.prompts = new Prompts(xterm);
    this.configure(settings);
    // The keeper reports a change of theme, also while no window shows the pane.
    xterm.options.vtExtensions = { ...xterm.options.vtExtensions, colorSchemeQuery: false };
    correctKeys(xterm, (event) => this.settings.isShortcut(event));
    sendComposedText(xterm, container);
    joinEmojiSequences(xterm);
    enableLinks(xterm, container, {
      resolve: (target) => this.settings.resolveLink(pane, target),
      open: (target) => this.settings.openLink(pane, target),
    });
    xterm.buffer.onBufferChange(({ type }) => (container.dataset.screen = type));
    xterm.onDimensionsChange(({ device }) => this.settings.cellMeasured(device.cell));
    // xterm's own handler would pass the text on unchecked.
    container.addEventListener('paste', (event) => this.receive(event, event.clipboardData), {
      capture: true,
    });
    container.addEventListener('dragover', (event) => event.preventDefault());
    container.addEventListener('drop', (event) => this.receive(event, event.dataTransfer));
  }

  configure(settings: TerminalSettings): void {
    this.settings = settings;
    const { fontFamily, fontSize, minimumContrastRatio, screenReaderMode, theme } = settings;
    this.xterm.options = { fontFamily, fontSize, minimumContrastRatio, screenReaderMode };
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

  private receive(event: Event, data: DataTransfer | null): void {
    event.preventDefault();
    event.stopPropagation();
    if (data) this.settings.receive(this.pane, data, event.type === 'drop');
  }
}
