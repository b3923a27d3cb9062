import type { ITheme } from '@xterm/xterm';

export interface TerminalSettings {
  fontFamily: string;
  fontSize: number;
  scrollback: number;
  screenReaderMode: boolean;
  theme: ITheme;
  hasGpu: boolean;
  /** Whether the key is an app shortcut, which the terminal must ignore. */
  isShortcut(event: KeyboardEvent): boolean;
  /** Only ever called with an http or https address. */
  openLink(url: string): void;
}

export const DEFAULT_SETTINGS: TerminalSettings = {
  fontFamily: 'monospace',
  fontSize: 13,
  scrollback: 10_000,
  screenReaderMode: false,
  theme: {},
  hasGpu: false,
  isShortcut: () => false,
  openLink: () => undefined,
};
