import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';

/** Must run before Electron is ready. */
export function chooseRendering(): void {
  // By default a window that has moved draws nothing until its page has made a new frame. Now it draws the last one.
  app.commandLine.appendSwitch('deadline-to-synchronize-surfaces', '0');
  // The first is for src-renderer/host/garbage.ts. The second is as in services/small-heap.ts.
  app.commandLine.appendSwitch('js-flags', '--expose-gc --memory-reducer-gc-count=1');

  // A runtime without its GL libraries would start the GPU process three times before it gave up on it.
  if (process.platform !== 'linux' || existsSync(join(dirname(process.execPath), 'libGLESv2.so'))) return;
  app.disableHardwareAcceleration();
  app.commandLine.appendSwitch('disable-software-rasterizer');
}
