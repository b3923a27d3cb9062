// What the map and the list say about one window.
import type { CSSProperties } from 'react';
import type { Rect } from '../../src-main/model/geometry';
import {
  coveredBy,
  frameOf,
  needsAttention,
  tabOf,
  taskOf,
  titleOf,
  type SharedState,
} from '../../src-main/model/queries';
import type { Tab, Window } from '../../src-main/model/state';
import { taskColour } from '../ui/task-colour';

export interface WindowSummary {
  /** The owning task's name, or for a tab without one its title. */
  name: string;
  owner: 'task' | 'hub' | 'overlay';
  bounds: Rect;
  isFocused: boolean;
  needsYou: boolean;
  away: 'minimised' | 'on another desktop' | null;
}

export function windowSummaryOf(desk: SharedState, window: Window): WindowSummary {
  const tab = tabOf(desk, window.activeTab);
  const task = tab.kind === 'terminal' ? taskOf(desk, tab.task) : null;
  const { lastObserved: seen } = frameOf(desk, window);
  return {
    name: task && !task.implicit ? task.name : titleOf(desk, tab),
    owner: task ? 'task' : window.overlay ? 'overlay' : 'hub',
    bounds: coveredBy(desk, window),
    isFocused: desk.focus.window === window.id,
    needsYou: window.tabs.some((id) => needsAttention(desk, tabOf(desk, id))),
    away: seen?.minimised ? 'minimised' : seen?.onCurrentDesktop === false ? 'on another desktop' : null,
  };
}

/** Sets `--tint` to the colour of a tab's task. */
export function tintOf(desk: SharedState, tab: Tab): CSSProperties {
  const tint = tab.kind === 'terminal' ? taskColour(taskOf(desk, tab.task)) : 'var(--text-dim)';
  return { '--tint': tint } as CSSProperties;
}
