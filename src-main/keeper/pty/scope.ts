import { setTimeout as sleep } from 'node:timers/promises';
import { processInfo, unlessGone } from '../../shared/linux-processes';
import { hasUserManager, startScope } from '../../shared/scopes';
import { closeDescriptorsOnExec, sessionMembers } from './linux';

const MAX_PAUSE_MS = 1000;

/** After a late answer, panes do not wait for the manager until it has been prompt again. */
let isManagerSlow = false;

const signal = (pid: number, name: NodeJS.Signals): unknown => unlessGone(() => process.kill(pid, name));

/**
 * Gives a new pane's program a systemd scope, if there is a user manager. It is paused meanwhile, or the children that
 * it started would stay behind. A wrapper such as `systemd-run` would not start the program at all if the manager failed.
 */
export async function moveToOwnScope(pid: number): Promise<void> {
  if (!hasUserManager()) return;
  // Only once it has its terminal would the keeper's death wake it.
  while ((processInfo(pid)?.session ?? pid) !== pid) await sleep(1);
  const pauses = !isManagerSlow;
  if (pauses) signal(-pid, 'SIGSTOP');
  try {
    const others = (await sessionMembers(pid)).map((member) => member.pid).filter((other) => other !== pid);
    if (!processInfo(pid)) return;
    closeDescriptorsOnExec();
    const moved = startScope('pane', pid, others).then(() => false);
    isManagerSlow = await Promise.race([moved, sleep(MAX_PAUSE_MS, true)]);
  } finally {
    if (pauses) signal(-pid, 'SIGCONT');
  }
}
