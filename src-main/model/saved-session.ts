import { NOT_RUNNING, specOf } from './actions/lifecycle';
import type { Pane, PaneSpec, State, Tab, TabSpec, Task, Window, WindowId } from './state';

export type SavedWindow = Omit<Window, 'frame' | 'overlay' | 'firstShown'>;

export type SavedPane = PaneSpec &
  Pick<Pane, 'id' | 'tab' | 'name' | 'exitCode' | 'attention' | 'lastAttentionAt'>;

/** The part of the state that outlives the app. */
export interface SavedSession {
  windows: SavedWindow[];
  tabs: Tab[];
  panes: SavedPane[];
  tasks: Task[];
  recent: WindowId[];
  closedTabs: TabSpec[];
}

export const EMPTY_SESSION: SavedSession = {
  windows: [],
  tabs: [],
  panes: [],
  tasks: [],
  recent: [],
  closedTabs: [],
};

export function savedSession(state: State): SavedSession {
  const windows = Object.values(state.windows).filter((window) => !window.overlay);
  return {
    windows: windows.map(({ frame, overlay, firstShown, ...saved }) => saved),
    tabs: windows.flatMap((window) => window.tabs.flatMap((id) => state.tabs[id] ?? [])),
    panes: Object.values(state.panes).map((pane) => {
      const { id, tab, name, exitCode, attention, lastAttentionAt } = pane;
      return { id, tab, name, exitCode, attention, lastAttentionAt, ...specOf(pane) };
    }),
    tasks: Object.values(state.tasks),
    recent: state.focus.recent.filter((id) => !state.windows[id]?.overlay),
    closedTabs: state.closedTabs,
  };
}

/** Loads a saved session into an empty state. Its windows have no frames yet. */
export function loadSession(state: State, saved: SavedSession, now = 0): void {
  for (const window of saved.windows)
    state.windows[window.id] = { ...window, frame: '', overlay: false, firstShown: 0 };
  for (const tab of saved.tabs) state.tabs[tab.id] = tab;
  for (const task of saved.tasks) state.tasks[task.id] = task;
  for (const pane of saved.panes) {
    const status = pane.exitCode === null ? 'starting' : 'exited';
    state.panes[pane.id] = { ...NOT_RUNNING, ...pane, status, changedAt: now };
  }
  state.focus.recent = [...saved.recent];
  state.closedTabs = saved.closedTabs;
}
