import { useShallow } from 'zustand/react/shallow';
import { useSharedState } from '../host/shared-state';
import { windowSummaryOf } from '../windows/window-summary';
import type { Names } from './rows';

/** What the open windows are called. The log holds no terminal text, so a closed one has only its id. */
export function useWindowNames(): Names {
  return useSharedState(
    useShallow((desk) =>
      Object.fromEntries(
        Object.values(desk.windows).map((window) => [window.id, windowSummaryOf(desk, window).name]),
      ),
    ),
  );
}
