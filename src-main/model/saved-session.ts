import { NOT_RUNNING, specOf } from './actions/lifecycle';
import type { SavedAttached } from './foreign/state';
import type { KeptTiling, Pane, PaneSpec, State, Tab, TabSpec, Task, Window, WindowId } from './state';

export type SavedWindow = Omit<Window, 'frame' | 'overlay' | 'firstShown'>;

export type SavedPane = PaneSpec &
  Pick<
    Pane,
    | 'id'
    | 'tab'
    | 'name'
    | 'exitCode'
    | 'attention'
    | 'lastAttentionAt'
    | 'queued'
    | 'lostWithKeeper'
    | 'lostJob'
  > & {
    /** It is paused, whatever exit code the keeper has for it. */
    interrupted?: boolean;
  };

/** The part of the state that outlives the app. */
export interface SavedSession {
  windows: SavedWindow[];
  tabs: Tab[];
  panes: SavedPane[];
  tasks: Task[];
  recent: WindowId[];
  closedTabs: TabSpec[];
  tilings?: KeptTiling[];
  /** Absent from what earlier releases saved. */
  attached?: SavedAttached[];
}

export const EMPTY_SESSION: SavedSession = {
  windows: [],
  tabs: [],
  panes: [],
  tasks: [],
  recent: [],
  closedTabs: [],
  tilings: [],
  attached: [],
};

function savedPane(pane: Pane): SavedPane {
  const { id, tab, name, status, exitCode, attention, lastAttentionAt, queued, lostWithKeeper, lostJob } =
    pane;
  const saved = { id, tab, name, lastAttentionAt, queued, lostJob, ...specOf(pane) };
  const interrupted = status === 'waiting' || undefined;
  if (pane.unconfirmedEndAt === undefined)
    return { ...saved, exitCode, attention, lostWithKeeper, interrupted };
  // This is read only if the app ends before it is confirmed, which makes it a logout.
  return { ...saved, exitCode: null, attention: null, interrupted: status === 'exited' || interrupted };
}

export function savedSession(state: State): SavedSession {
  const windows = Object.values(state.windows).filter((window) => !window.overlay);
  return {
    windows: windows.map(({ frame, overlay, firstShown, ...saved }) => saved),
    tabs: windows.flatMap((window) => window.tabs.flatMap((id) => state.tabs[id] ?? [])),
    panes: Object.values(state.panes).map(savedPane),
    tasks: Object.values(state.tasks),
    recent: state.focus.recent.filter((id) => !state.windows[id]?.overlay),
    closedTabs: state.closedTabs,
    tilings: state.tilings ?? [],
    attached: Object.values(state.foreign.attached).map(({ markedAt, request, ...saved }) => saved),
  };
}

/** Loads a saved session into an empty state. Its windows have no frames yet. */
export function loadSession(state: State, saved: SavedSession, now = 0): void {
  for (const window of saved.windows)
    state.windows[window.id] = { ...window, frame: '', overlay: false, firstShown: 0 };
  for (const tab of saved.tabs) state.tabs[tab.id] = tab;
  for (const task of saved.tasks) state.tasks[task.id] = task;
  for (const { interrupted, ...pane } of saved.panes) {
    const status = interrupted ? 'waiting' : pane.exitCode === null ? 'starting' : 'exited';
    state.panes[pane.id] = { ...NOT_RUNNING, ...pane, status, changedAt: now };
  }
  state.focus.recent = [...saved.recent];
  state.closedTabs = saved.closedTabs;
  if (saved.tilings?.length) state.tilings = saved.tilings;
  // An earlier release may have removed a task since.
  for (const attached of saved.attached?.filter(({ task }) => task in state.tasks) ?? [])
    state.foreign.attached[attached.id] = { ...attached, markedAt: null, request: null };
}
