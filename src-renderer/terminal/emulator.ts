import { Terminal, type ITerminalInitOnlyOptions, type ITerminalOptions } from '@xterm/xterm';
import { applySharedEmulation, conptyOptions } from '../../src-main/shared/emulation';
import { trackLineMarks } from '../../src-main/shared/line-marks';

/** The preload script sets it, on Windows only. */
const { windowsVersion } = globalThis as { windowsVersion?: string };

/** An xterm that treats output as the keeper's does. */
export function createEmulator(options: ITerminalOptions & ITerminalInitOnlyOptions): Terminal {
  const xterm = new Terminal({
    allowProposedApi: true,
    logLevel: 'off',
    ...(windowsVersion && conptyOptions(windowsVersion)),
    ...options,
  });
  applySharedEmulation(xterm);
  trackLineMarks(xterm);
  return xterm;
}
