import { createRequire } from 'node:module';
import type { Koffi } from './koffi';
import type { Probe } from './probe';
import { openWin32Probe } from './win32/probe';
import { openX11Probe } from './x11/probe';

export type {
  ForeignProbe,
  NativeForeignWindow,
  NativeWindow,
  Panel,
  PixelRect,
  Probe,
  WindowSnapshot,
} from './probe';

/** Opens this platform's probe, or throws an error that says why it cannot work here. */
export function openProbe(display: string | undefined = process.env.DISPLAY): Probe {
  if (process.platform === 'win32') return openWin32Probe(loadKoffi());
  if (process.platform !== 'linux') throw new Error(`There is no native probe for ${process.platform}.`);
  if (!display) throw new Error('DISPLAY is not set, so there is no X server to ask.');
  return openX11Probe(loadKoffi(), display);
}

// Loaded on demand, so that a missing binary disables only the probe.
function loadKoffi(): Koffi {
  try {
    return createRequire(__filename)('koffi') as Koffi;
  } catch (cause) {
    throw new Error(`The koffi module did not load: ${(cause as Error).message}`, { cause });
  }
}
