import { specOf } from './actions/lifecycle';
import { find } from './queries';
import type { Pane, PaneSpec, State } from './state';
import { emit, type Step } from './step';
import { taskOfPane } from './task-status';

/** What the keeper stores for each pane, so that the pane can be adopted if the saved session is lost. */
export interface RecoveryInfo extends PaneSpec {
  name: string;
  task?: string;
  /** For checking the task's grants while the app is closed. */
  taskId?: string;
  /** The first of its task's ports. */
  port?: number;
}

export function recoveryInfoOf(state: State, pane: Pane): RecoveryInfo {
  const { id, name, implicit, port } = taskOfPane(state, pane);
  return { ...specOf(pane), name: pane.name, task: implicit ? undefined : name, taskId: id, port };
}

/** Those that have moved into another task, or have been renamed. */
function panesWithNewIdentity(before: State, after: State): Pane[] {
  if (before.panes === after.panes && before.tabs === after.tabs) return [];
  return Object.values(after.panes).filter((pane) => {
    const was = find(before.panes, pane.id);
    return was && (was.name !== pane.name || taskOfPane(before, was).id !== taskOfPane(after, pane).id);
  });
}

export function updateRecoveryInfo(step: Step, before: State, after: State): void {
  for (const { id } of panesWithNewIdentity(before, after))
    emit(step, { kind: 'updateRecoveryInfo', pane: id });
}
