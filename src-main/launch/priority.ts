import { getPriority, setPriority } from 'node:os';
import { unlessGone } from '../shared/linux-processes';

/**
 * Where it may, as under root, Chromium raises its main thread to nice -8 before any script runs. On Linux each
 * process and worker that the thread starts inherits that. This returns it to the priority of what started the app.
 */
export function restoreUserPriority(): void {
  if (process.platform !== 'linux' || getPriority() >= 0) return;
  const starter = unlessGone(() => getPriority(process.ppid)) ?? 0;
  // A starter as high as this thread has it from Chromium too, as a pane of an older keeper does.
  setPriority(starter === getPriority() ? 0 : Math.max(starter, getPriority()));
}
