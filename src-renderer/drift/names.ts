import { useShallow } from 'zustand/react/shallow';
import { attachedWindows } from '../../src-main/model/foreign/queries';
import type { WindowMove } from '../../src-main/model/moves';
import { find } from '../../src-main/model/queries';
import { useSharedState } from '../host/shared-state';
import { windowSummaryOf } from '../windows/window-summary';
import type { WindowNames } from './rows';

/** The names of the open windows. The log has no titles, so a closed window has only its id. */
export function useWindowNames(): WindowNames {
  return useSharedState(
    useShallow((state) =>
      Object.fromEntries([
        ...Object.values(state.windows).map(
          (window) => [window.id, windowSummaryOf(state, window).name] as const,
        ),
        ...attachedWindows(state).map(({ id, nativeId, task }) => {
          const app = state.foreign.windows[nativeId]?.app || 'Another program';
          const owner = find(state.tasks, task);
          return [id, owner && !owner.implicit ? `${app} (${owner.name})` : app] as const;
        }),
      ]),
    ),
  );
}

export type NameOf = (window: Pick<WindowMove, 'window' | 'task' | 'foreign'>) => string;

/** A closed window is named after its task, while that exists. */
export function useNameOf(): NameOf {
  const names = useWindowNames();
  const tasks = useSharedState((state) => state.tasks);
  return ({ window, task: id, foreign }) => {
    if (foreign) return names[window] ?? "Another program's window";
    const task = find(tasks, id);
    return names[window] ?? (task && !task.implicit ? `${task.name} (closed)` : 'A closed window');
  };
}
