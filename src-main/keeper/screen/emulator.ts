import { release } from 'node:os';
import { Terminal } from '@xterm/headless';
import { GRAPHEME_MODE, applySharedEmulation, conptyOptions } from '../../shared/emulation';
import { trackLineMarks } from '../../shared/line-marks';
import { pinSavedCursor } from '../../shared/scrollback';
import type { Size } from '../protocol';
import { coreOf } from './internals';

/** A headless xterm that treats output as the renderer's does. */
export function createEmulator(size: Size, scrollback: number): Terminal {
  const terminal = new Terminal({
    ...size,
    scrollback,
    allowProposedApi: true,
    logLevel: 'off',
    windowOptions: {
      getWinSizeChars: true,
      getWinSizePixels: true,
      getCellSizePixels: true,
      pushTitle: true,
      popTitle: true,
    },
    ...(process.platform === 'win32' && conptyOptions(release())),
  });
  applySharedEmulation(terminal);
  trackLineMarks(terminal);
  pinSavedCursor(terminal);
  coreOf(terminal)._inputHandler.parse(`\x1b[?${GRAPHEME_MODE}l`);
  return terminal;
}
