import type { ITheme } from '@xterm/xterm';
import type { LinkTarget } from './find-links';

export interface TerminalSettings {
  fontFamily: string;
  fontSize: number;
  scrollback: number;
  minimumContrastRatio: number;
  screenReaderMode: boolean;
  theme: ITheme;
  /** Whether the key is an app shortcut, which the terminal must ignore. */
  isShortcut(event: KeyboardEvent): boolean;
  /** Gives a file its absolute path. Undefined for one that does not exist. */
  resolveLink(pane: string, target: LinkTarget): Promise<LinkTarget | undefined>;
  openLink(pane: string, target: LinkTarget): void;
  /** Something was pasted into the pane, or dropped on it. */
  receive(pane: string, data: DataTransfer, isDrop: boolean): void;
  /** In device pixels. */
  cellMeasured(cell: { width: number; height: number }): void;
}

export const DEFAULT_SETTINGS: TerminalSettings = {
  fontFamily: 'monospace',
  fontSize: 13,
  scrollback: 10_000,
  minimumContrastRatio: 1,
  screenReaderMode: false,
  theme: {},
  isShortcut: () => false,
  resolveLink: () => Promise.resolve(undefined),
  openLink: () => undefined,
  receive: () => undefined,
  cellMeasured: () => undefined,
};
