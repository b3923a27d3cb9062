import { useShallow } from 'zustand/react/shallow';
import { useSharedState } from '../host/shared-state';
import { windowSummaryOf } from '../windows/window-summary';
import type { WindowNames } from './rows';

/** The names of the open windows. The log has no terminal text, so a closed window has only its id. */
export function useWindowNames(): WindowNames {
  return useSharedState(
    useShallow((state) =>
      Object.fromEntries(
        Object.values(state.windows).map((window) => [window.id, windowSummaryOf(state, window).name]),
      ),
    ),
  );
}
