import { attachmentOf } from '../../src-main/model/foreign/queries';
import type { ForeignWindow } from '../../src-main/model/foreign/state';
import type { Point } from '../../src-main/model/geometry';
import type { WindowId } from '../../src-main/model/state';
import { taskTitle } from '../../src-main/model/task-status';
import { attempt } from '../host/commands';
import { sharedState } from '../host/shared-state';
import { SEPARATOR, showMenu } from '../ui/menu';

export const nameOf = ({ title, app }: ForeignWindow): string => title || app || 'Untitled window';

/** What can be done with another program's window. Named tasks come first. */
export function showForeignMenu(window: WindowId, nativeId: number, at?: Point): void {
  const state = sharedState();
  const attached = attachmentOf(state, nativeId);
  const tasks = Object.values(state.tasks)
    .sort((a, b) => Number(a.implicit) - Number(b.implicit))
    .map((task) => ({
      label: `Attach to ${taskTitle(state, task)}`,
      enabled: task.id !== attached?.task,
      act: () => attempt('window.attach', { nativeId, task: task.id }),
    }));
  const detach = { label: 'Detach', act: () => attempt('window.detach', { nativeId }) };
  const go = { label: 'Switch to it', act: () => attempt('window.switch', { nativeId }) };
  void showMenu(window, [...tasks, SEPARATOR, ...(attached ? [detach] : []), go], at);
}
