// Syncs the terminals, which live outside React, with the settings and the model.
import { clamp } from '../../src-main/model/geometry';
import { PALETTE_NAMES, terminalColours } from '../../src-main/shared/colour-schemes';
import type { Theme } from '../../src-main/shared/theme';
import { fontList, missingFontsMessage, onFallbackLoaded } from '../host/fonts';
import { showNotice } from '../host/notices';
import { useAppearance, useSharedState } from '../host/shared-state';
import { onMessage } from '../host/port';
import { shortcutOf } from '../shell/keys';
import { configureTerminals, terminals, type TerminalSettings } from '../terminal';
import { reportCellSize } from './cell-size';
import { openLink, resolveLink } from './open-links';
import { receiveTransfer } from './pasting';

const FONT_SIZES = { min: 6, max: 48 };

/** An offset from the font size setting, in pixels. It is not saved. */
let zoom = 0;
let checkedFonts: string | undefined;

function terminalTheme({
  background,
  foreground,
  cursor,
  selection,
  palette,
}: Theme): TerminalSettings['theme'] {
  return {
    background,
    foreground,
    cursor,
    cursorAccent: background,
    selectionBackground: selection,
    scrollbarSliderBackground: `${foreground}30`,
    scrollbarSliderHoverBackground: `${foreground}50`,
    scrollbarSliderActiveBackground: `${foreground}70`,
    ...Object.fromEntries(PALETTE_NAMES.map((key, index) => [key, palette[index]])),
  };
}

function configure(): void {
  const { settings, theme } = useAppearance.getState();
  const fontSize = clamp(settings.fontSize + zoom, FONT_SIZES.min, FONT_SIZES.max);
  zoom = fontSize - settings.fontSize;
  configureTerminals({
    fontFamily: fontList(settings.fontFamily),
    fontSize,
    scrollback: settings.scrollback,
    screenReaderMode: settings.screenReader,
    theme: terminalTheme(terminalColours(settings, theme)),
    minimumContrastRatio: settings.minimumContrast,
    isShortcut: (event) => shortcutOf(event) !== undefined,
    resolveLink,
    openLink,
    receive: receiveTransfer,
    cellMeasured: reportCellSize,
  });
}

/** Null resets to the size in the settings. */
export function zoomFont(by: number | null): void {
  zoom = by === null ? 0 : zoom + by;
  configure();
}

/** Once for each value of the setting, as soon as there is a window to say it in. */
function warnOfMissingFonts(): void {
  const { fontFamily } = useAppearance.getState().settings;
  if (fontFamily === checkedFonts || !useSharedState.getState().focus.recent[0]) return;
  checkedFonts = fontFamily;
  const message = missingFontsMessage(fontFamily);
  if (message) showNotice(message, 'error');
}

export function syncTerminals(): void {
  onFallbackLoaded(configure);
  useAppearance.subscribe(warnOfMissingFonts);
  useSharedState.subscribe(warnOfMissingFonts);
  onMessage('notice', ({ text }) => showNotice(text));
  useAppearance.subscribe(configure);
  onMessage('scrollToEnd', ({ pane }) => terminals.scrollToEnd(pane));
  useSharedState.subscribe(({ panes }, before) => {
    if (panes !== before.panes) terminals.retain(Object.keys(panes));
  });
}
