import { activePaneIn, find, recentWindows, type SharedState } from '../../src-main/model/queries';
import type { WindowId } from '../../src-main/model/state';
import { useLauncherData } from '../launcher/launcher-data';
import { shownProject, useDraft } from '../launcher/draft';

/** What the operator is looking at, which is the first answer to "which one?". */
export interface Here {
  window: WindowId;
  tab?: string;
  pane?: string;
  task?: string;
  project?: string;
  cwd?: string;
}

/** From the quick launcher, that is the window that was used last. */
export function hereIn(desk: SharedState, id: WindowId): Here {
  const own = find(desk.windows, id);
  const window = own && !own.overlay ? own : recentWindows(desk)[0];
  if (!window) return { window: id };
  const pane = activePaneIn(desk, window);
  const tab = find(desk.tabs, window.activeTab);
  const task = tab?.kind === 'terminal' ? tab.task : undefined;
  const inLauncher = tab?.kind === 'view' && tab.view === 'launcher';
  const project =
    pane?.project ??
    (inLauncher
      ? shownProject(useLauncherData.getState().board?.projects ?? [], useDraft.getState())?.root
      : undefined);
  return { window: window.id, tab: tab?.id, pane: pane?.id, task, project, cwd: pane?.cwd ?? project };
}
