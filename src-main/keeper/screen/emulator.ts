import { release } from 'node:os';
import { Terminal } from '@xterm/headless';
import { applySharedEmulation, conptyOptions } from '../../shared/emulation';
import type { Size } from '../protocol';

/** A headless xterm that treats output as the renderer's does. */
export function createEmulator(size: Size, scrollback: number): Terminal {
  const terminal = new Terminal({
    ...size,
    scrollback,
    allowProposedApi: true,
    logLevel: 'off',
    windowOptions: { getWinSizeChars: true, pushTitle: true, popTitle: true },
    ...(process.platform === 'win32' && conptyOptions(release())),
  });
  applySharedEmulation(terminal);
  return terminal;
}
