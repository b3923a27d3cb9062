import type { Pane } from '../../src-main/model/state';
import { taskOfPane } from '../../src-main/model/task-status';
import { attempt } from '../host/commands';
import type { DomWindow } from '../host/frame';
import { sharedState } from '../host/shared-state';
import { repeatSetup } from '../scripts/task-scripts';
import { restartChoicesOf } from './restart-choices';

/** What Enter does in an ended pane. A set-up is read again, since it may have been corrected. */
export function restartPane(view: DomWindow, pane: Pane): void {
  if (pane.script?.name === 'setup') void repeatSetup(view, taskOfPane(sharedState(), pane));
  else void attempt('pane.restart', { id: pane.id, ...restartChoicesOf(pane)[0].flags });
}
