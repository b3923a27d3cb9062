// Syncs the terminals, which live outside React, with the settings and the model.
import { clamp } from '../../src-main/model/geometry';
import { THEMES } from '../../src-main/shared/theme';
import { attempt } from '../host/commands';
import { useAppearance, useSharedState } from '../host/shared-state';
import { onMessage } from '../host/port';
import { shortcutOf } from '../shell/keys';
import { configureTerminals, terminals, type TerminalSettings } from '../terminal';

const ANSI_NAMES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];
const PALETTE_KEYS = [
  ...ANSI_NAMES.map((name) => name.toLowerCase()),
  ...ANSI_NAMES.map((name) => `bright${name}`),
];
const FALLBACK_FONTS = "'JetBrains Mono', 'DejaVu Sans Mono', 'Cascadia Mono', Consolas, monospace";
const FONT_SIZES = { min: 6, max: 48 };

/** An offset from the font size setting, in pixels. It is not saved. */
let zoom = 0;

function terminalTheme(name: keyof typeof THEMES): TerminalSettings['theme'] {
  const { background, foreground, cursor, selection, palette } = THEMES[name];
  return {
    background,
    foreground,
    cursor,
    cursorAccent: background,
    selectionBackground: selection,
    scrollbarSliderBackground: `${foreground}30`,
    scrollbarSliderHoverBackground: `${foreground}50`,
    scrollbarSliderActiveBackground: `${foreground}70`,
    ...Object.fromEntries(PALETTE_KEYS.map((key, index) => [key, palette[index]])),
  };
}

function configure(): void {
  const { settings, theme, hasGpu } = useAppearance.getState();
  const fontSize = clamp(settings.fontSize + zoom, FONT_SIZES.min, FONT_SIZES.max);
  // The name goes into a style sheet, so nothing in it may end the string.
  const families = settings.fontFamily
    .split(',')
    .map((name) => `'${name.replace(/['"\\\s\p{Cc}]+/gu, ' ').trim()}'`);
  zoom = fontSize - settings.fontSize;
  configureTerminals({
    fontFamily: [...families, FALLBACK_FONTS].join(', '),
    fontSize,
    scrollback: settings.scrollback,
    screenReaderMode: settings.screenReader,
    theme: terminalTheme(theme),
    hasGpu,
    isShortcut: (event) => shortcutOf(event) !== undefined,
    openLink: (url) => void attempt('ui.open-link', { url }),
  });
}

/** Null resets to the size in the settings. */
export function zoomFont(by: number | null): void {
  zoom = by === null ? 0 : zoom + by;
  configure();
}

export function syncTerminals(): void {
  useAppearance.subscribe(configure);
  onMessage('scrollToEnd', ({ pane }) => terminals.scrollToEnd(pane));
  useSharedState.subscribe(({ panes }, before) => {
    if (panes !== before.panes) terminals.retain(Object.keys(panes));
  });
}
