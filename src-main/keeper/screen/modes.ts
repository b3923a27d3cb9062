import type { Terminal } from '@xterm/headless';
import { coreOf } from './internals';

const MOUSE_TRACKING = { none: '', x10: '?9h', vt200: '?1000h', drag: '?1002h', any: '?1003h' };
const MOUSE_ENCODING = { DEFAULT: '', SGR: '?1006h', SGR_PIXELS: '?1016h' };
const BLINKING_CURSOR = { block: 1, underline: 3, bar: 5 };

/** The end of a snapshot: the text that gives a terminal, just reset and redrawn, this one's modes. */
export function restoreModes(terminal: Terminal): string {
  return modes(terminal) + characterSets(terminal);
}

function modes(terminal: Terminal): string {
  const { modes } = terminal;
  const { coreService, mouseStateService } = coreOf(terminal);
  const { cursorStyle, cursorBlink } = coreService.decPrivateModes;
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
    cursorStyle && `${BLINKING_CURSOR[cursorStyle] + (cursorBlink ? 0 : 1)} q`,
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
