import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { activePaneIn, find } from '../../model/queries';
import type { WindowId } from '../../model/state';
import { RecentProjects } from '../../projects/recent';
import { isFolder } from '../../shared/user-paths';
import type { AppContext } from '../app-context';

/**
 * Where a file dialog opens: in the project of the window's pane, the latest project, or the home. Without a
 * folder, Electron 43 and later open every dialog in Downloads.
 */
export function dialogPath({ store: { state }, paths }: AppContext, id: WindowId, name = ''): string {
  const window = find(state.windows, id);
  const projects = [window && activePaneIn(state, window)?.project, RecentProjects.of(paths).list[0]?.root];
  return resolve(projects.find((folder) => folder && isFolder(folder)) ?? homedir(), name);
}
