import { basename } from 'node:path';
import { test as base, type TestInfo } from '@playwright/test';
import { App, type AppOptions } from './app';
import { type Desktop, startDesktop, type WindowManager } from './desktop';
import { saveFailureArtifacts } from './failure-artifacts';

export { expect } from '@playwright/test';
export { App, type AppOptions } from './app';
export type { Desktop, WindowManager } from './desktop';
export * from './geometry';
export { pointOf, rectOf } from './pages';
export { isAlive } from './processes';
export * from './state';
export { until } from './wait';

interface TestFixtures {
  /** Set with `test.use({ appOptions: { settings: { poolSize: 0 } } })`. */
  appOptions: AppOptions;
  /** Put back as it was after each test. */
  desktop: Desktop;
  /** Not started yet, for a test that must prepare the home or the desktop first. */
  stoppedApp: App;
  /** Started, with one painted window that holds one shell. */
  app: App;
}

export interface WorkerFixtures {
  windowManager: WindowManager;
  sharedDesktop: Desktop;
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  windowManager: ['openbox', { scope: 'worker', option: true }],
  appOptions: [{}, { option: true }],

  sharedDesktop: [
    async ({ windowManager }, use) => {
      const desktop = await startDesktop(windowManager);
      await use(desktop);
      await desktop.stop();
    },
    { scope: 'worker' },
  ],

  desktop: async ({ sharedDesktop }, use) => {
    await use(sharedDesktop);
    await sharedDesktop.reset();
  },

  stoppedApp: async ({ desktop, appOptions }, use, testInfo) => {
    const app = new App(desktop, appOptions);
    await use(app);
    try {
      if (testInfo.status !== testInfo.expectedStatus) attachEvidence(app, desktop, testInfo);
    } finally {
      await app.dispose();
    }
  },

  app: async ({ stoppedApp }, use) => {
    await stoppedApp.start();
    await use(stoppedApp);
  },
});

function attachEvidence(app: App, desktop: Desktop, testInfo: TestInfo): void {
  for (const path of saveFailureArtifacts(testInfo.outputDir, desktop, app)) {
    const contentType = path.endsWith('.png') ? 'image/png' : 'text/plain';
    testInfo.attachments.push({ name: basename(path), path, contentType });
  }
}
