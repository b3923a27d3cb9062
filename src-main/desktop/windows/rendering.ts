import { app } from 'electron';
import { runsOnCondaCopy } from '../../runtime/version';
import type { Settings } from '../../settings/schema';

/** Must run before Electron is ready. Whether there is a GPU is left to Chromium, which tries it. */
export function chooseRendering(renderer: Settings['renderer']): void {
  // By default a window that has moved draws nothing until its page has made a new frame. Now it draws the last one.
  app.commandLine.appendSwitch('deadline-to-synchronize-surfaces', '0');
  // Or a covered window would make no frames, for a screenshot or to report its first. `Visibility` stops its terminals.
  app.commandLine.appendSwitch('disable-backgrounding-occluded-windows');
  // Or a reset of the GPU would cost the page WebGL until the app restarts.
  app.disableDomainBlockingFor3DAPIs();
  if (renderer === 'webgl') {
    // A GPU is still preferred. Without one these allow the system's software driver, or else Chromium's own.
    app.commandLine.appendSwitch('ignore-gpu-blocklist');
    app.commandLine.appendSwitch('enable-unsafe-swiftshader');
  } else if (runsOnCondaCopy()) {
    // Its GPU process would fail at every start.
    app.disableHardwareAcceleration();
    app.commandLine.appendSwitch('disable-software-rasterizer');
  }
}

/** Whether a page can have WebGL, in software too. It is known after the first `gpu-info-update`. */
export function offersWebgl(): boolean {
  return /^enabled|^unavailable_software$/.test(app.getGPUFeatureStatus().webgl);
}
