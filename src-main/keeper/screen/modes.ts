import type { Terminal } from '@xterm/headless';
import { GRAPHEME_MODE, joinsClusters } from '../../shared/emulation';
import { coreOf } from './internals';

const MOUSE_TRACKING = { none: '', x10: '?9h', vt200: '?1000h', drag: '?1002h', any: '?1003h' };
const MOUSE_ENCODING = { DEFAULT: '', SGR: '?1006h', SGR_PIXELS: '?1016h' };
const BLINKING_CURSOR = { block: 1, underline: 3, bar: 5 };

/** Private members of xterm, beyond those in `internals.ts`. */
interface ModeState {
  decPrivateModes: { colorSchemeUpdates: boolean };
  kittyKeyboard: {
    flags: number;
    mainFlags: number;
    altFlags: number;
    mainStack: number[];
    altStack: number[];
  };
}

const stateOf = (terminal: Terminal): ModeState => coreOf(terminal).coreService as unknown as ModeState;

export function usesKittyKeyboard(terminal: Terminal): boolean {
  return stateOf(terminal).kittyKeyboard.flags !== 0;
}

/** The program is told when the theme changes. */
export const THEME_MODE = 2031;

export function reportsTheme(terminal: Terminal): boolean {
  return stateOf(terminal).decPrivateModes.colorSchemeUpdates;
}

/** As DECSCUSR numbers it. Undefined until a program has chosen one. */
export function cursorStyleOf(terminal: Terminal): number | undefined {
  const { cursorStyle, cursorBlink } = coreOf(terminal).coreService.decPrivateModes;
  return cursorStyle && BLINKING_CURSOR[cursorStyle] + (cursorBlink ? 0 : 1);
}

/** Each screen has its own stack of kitty keyboard flags. This restores both, so it must come before any drawing. */
export function restoreKeyboard(terminal: Terminal): string {
  const { flags, mainFlags, altFlags, mainStack, altStack } = stateOf(terminal).kittyKeyboard;
  const isAlternate = terminal.buffer.active.type === 'alternate';
  const restore = (stack: number[]): string =>
    stack.map((each, depth) => (depth > 0 ? `\x1b[>${each}u` : each ? `\x1b[=${each}u` : '')).join('');
  const alternate = restore([...altStack, isAlternate ? flags : altFlags]);
  return (
    (alternate && `\x1b[?47h${alternate}\x1b[?47l`) + restore([...mainStack, isAlternate ? mainFlags : flags])
  );
}

/** The end of a snapshot: the text that gives a terminal, just reset and redrawn, this one's modes. */
export function restoreModes(terminal: Terminal): string {
  return modes(terminal) + characterSets(terminal);
}

function modes(terminal: Terminal): string {
  const { modes } = terminal;
  const { coreService, mouseStateService } = coreOf(terminal);
  const cursorStyle = cursorStyleOf(terminal);
  return [
    modes.applicationCursorKeysMode && '?1h',
    modes.applicationKeypadMode && '?66h',
    modes.bracketedPasteMode && '?2004h',
    modes.insertMode && '4h',
    modes.reverseWraparoundMode && '?45h',
    modes.sendFocusMode && '?1004h',
    !modes.wraparoundMode && '?7l',
    terminal.options.convertEol && '20h',
    coreService.isCursorHidden && '?25l',
    cursorStyle && `${cursorStyle} q`,
    joinsClusters(terminal) && `?${GRAPHEME_MODE}h`,
    reportsTheme(terminal) && `?${THEME_MODE}h`,
    MOUSE_TRACKING[modes.mouseTrackingMode],
    MOUSE_ENCODING[mouseStateService.activeEncoding],
  ]
    .map((sequence) => (sequence ? `\x1b[${sequence}` : ''))
    .join('');
}

/** Restores line drawing, the one national character set that programs still select. */
function characterSets(terminal: Terminal): string {
  const { _charsets: sets, glevel } = coreOf(terminal)._charsetService;
  const designations = [...'()*+'].map((slot, level) => (sets[level]?.q === '─' ? `\x1b${slot}0` : ''));
  return designations.join('') + (['', '\x0e', '\x1bn', '\x1bo'][glevel] ?? '');
}
