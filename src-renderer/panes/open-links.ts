import { terminalTabOf, windowOfTab } from '../../src-main/model/queries';
import type { PaneId } from '../../src-main/model/state';
import { attempt, run } from '../host/commands';
import { sharedState } from '../host/shared-state';
import type { LinkTarget } from '../terminal';

export async function resolveLink(pane: PaneId, target: LinkTarget): Promise<LinkTarget | undefined> {
  if ('url' in target) return target;
  // The pointer only passes over most of these, so a failure is not worth a notice.
  const found = await run('ui.find-file', { pane, path: target.path }).catch(() => undefined);
  return found?.path ? { ...target, path: found.path } : undefined;
}

export function openLink(pane: PaneId, target: LinkTarget): void {
  if ('url' in target) return void attempt('ui.open-link', target);
  const state = sharedState();
  const tab = state.panes[pane]?.tab;
  const beside = tab && { window: windowOfTab(state, tab).id, task: terminalTabOf(state, tab).task };
  void attempt('editor.open', { ...target, ...beside, focus: true });
}
