import { activePaneIn, find, recentWindows, type SharedState } from '../../src-main/model/queries';
import type { WindowId } from '../../src-main/model/state';
import { useLauncherData } from '../launcher/launcher-data';
import { shownProject, useDraft } from '../launcher/draft';

/** The active window, tab and so on, which pickers offer first. */
export interface ActiveContext {
  window: WindowId;
  tab?: string;
  pane?: string;
  task?: string;
  project?: string;
  cwd?: string;
}

/** For the quick launcher, uses the most recently used window. */
export function activeContextOf(state: SharedState, id: WindowId): ActiveContext {
  const own = find(state.windows, id);
  const window = own && !own.overlay ? own : recentWindows(state)[0];
  if (!window) return { window: id };
  const pane = activePaneIn(state, window);
  const tab = find(state.tabs, window.activeTab);
  const task = tab?.kind === 'terminal' ? tab.task : undefined;
  const inLauncher = tab?.kind === 'view' && tab.view === 'launcher';
  const project =
    pane?.project ??
    (inLauncher
      ? shownProject(useLauncherData.getState().data?.projects ?? [], useDraft.getState())?.root
      : undefined);
  return { window: window.id, tab: tab?.id, pane: pane?.id, task, project, cwd: pane?.cwd ?? project };
}
