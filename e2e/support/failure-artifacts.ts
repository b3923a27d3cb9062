import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from './app';
import type { Desktop } from './desktop';

/** Saves the screen and the app's logs after a failure, and returns the files. */
export function saveFailureArtifacts(folder: string, desktop: Desktop, app?: App): string[] {
  const files = ['screen.png', 'output.log', 'launcher-events.log'].map((name) => join(folder, name));
  const [screen, output, events] = files;
  mkdirSync(folder, { recursive: true });
  desktop.screen.capture().save(screen);
  if (app) {
    writeFileSync(output, app.output());
    const log = join(app.home, 'launcher-events.log');
    if (existsSync(log)) copyFileSync(log, events);
  }
  return files.filter(existsSync);
}
