import type { ReactNode } from 'react';
import { leavesOf } from '../../src-main/model/splits';
import type { TerminalTab } from '../../src-main/model/state';
import { useSharedState } from '../host/shared-state';

/** What a program reports with OSC 9;4: that of the active pane, or else of the first that has any. */
export function TabProgress({ tab }: { tab: TerminalTab }): ReactNode {
  const progress = useSharedState(({ panes }) =>
    [tab.activePane, ...leavesOf(tab.splits)].map((id) => panes[id]?.progress).find(Boolean),
  );
  if (!progress) return null;
  const { state, percent } = progress;
  return (
    <span
      className="tab-meter"
      data-state={state}
      role="progressbar"
      aria-label={state}
      aria-valuenow={percent ?? undefined}
    >
      <span style={{ width: `${percent ?? 100}%` }} />
    </span>
  );
}
