import { closeSync, openSync } from 'node:fs';
import { app } from 'electron';
import { LOCK_EX, flock } from '../shared/flock';
import type { LaunchRequest } from './launch-request';

/**
 * False if another app runs, which is then sent the request. On Linux launches take turns, since two that find the
 * lock of a killed app may each remove it and make their own.
 */
export function becomeOnlyInstance(request: LaunchRequest): boolean {
  if (process.platform !== 'linux') return app.requestSingleInstanceLock(request);
  const folder = openSync(app.getPath('userData'), 'r');
  try {
    flock(folder, LOCK_EX);
    return app.requestSingleInstanceLock(request);
  } finally {
    closeSync(folder);
  }
}
