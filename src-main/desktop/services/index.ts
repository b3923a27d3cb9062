import type { Host } from '../../commands/respond';
import { endLeftoverSessions } from '../panes/remote-sessions';
import { coordinateAgents } from './coordination';
import { warnOfNetworkFolder } from './network-folder';
import { notifyOperator } from './notifications';
import { reportPaneFocus } from './pane-focus';
import { registerQuickLauncherShortcut } from './quick-launcher';
import { prepareStartMenuEntry } from './start-menu-entry';
import { assignMissingPorts } from './task-ports';
import { trackTasks } from './task-tracking';
import { restartAfterTrustAnswers } from './trust-answers';

/** Each is started once the session is restored, and runs for as long as the app does. */
export const SERVICES: ((host: Host) => void)[] = [
  coordinateAgents,
  endLeftoverSessions,
  // Before the notifications, so that it sees each change first.
  prepareStartMenuEntry,
  notifyOperator,
  reportPaneFocus,
  restartAfterTrustAnswers,
  registerQuickLauncherShortcut,
  assignMissingPorts,
  trackTasks,
  warnOfNetworkFolder,
];
