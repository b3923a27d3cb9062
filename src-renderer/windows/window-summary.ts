// What the map and the list say about one window.
import type { CSSProperties } from 'react';
import type { Rect } from '../../src-main/model/geometry';
import {
  currentBoundsOf,
  frameOf,
  needsAttention,
  tabOf,
  taskOf,
  titleOf,
  type SharedState,
} from '../../src-main/model/queries';
import type { Tab, Window } from '../../src-main/model/state';
import { taskColour } from '../ui/task-colour';

interface WindowSummary {
  /** The owning task's name, or for a tab without one its title. */
  name: string;
  owner: 'task' | 'hub' | 'overlay';
  bounds: Rect;
  isFocused: boolean;
  needsYou: boolean;
  hiddenReason: 'minimised' | 'on another desktop' | null;
}

export function windowSummaryOf(state: SharedState, window: Window): WindowSummary {
  const tab = tabOf(state, window.activeTab);
  const task = tab.kind === 'terminal' ? taskOf(state, tab.task) : null;
  const { lastObserved } = frameOf(state, window);
  return {
    name: task && !task.implicit ? task.name : titleOf(state, tab),
    owner: task ? 'task' : window.overlay ? 'overlay' : 'hub',
    bounds: currentBoundsOf(state, window),
    isFocused: state.focus.window === window.id,
    needsYou: window.tabs.some((id) => needsAttention(state, tabOf(state, id))),
    hiddenReason: lastObserved?.minimised
      ? 'minimised'
      : lastObserved?.onCurrentDesktop === false
        ? 'on another desktop'
        : null,
  };
}

/** Sets `--tint` to the colour of a tab's task. */
export function tintOf(state: SharedState, tab: Tab): CSSProperties {
  const tint = tab.kind === 'terminal' ? taskColour(taskOf(state, tab.task)) : 'var(--text-dim)';
  return { '--tint': tint } as CSSProperties;
}
