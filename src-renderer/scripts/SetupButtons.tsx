import type { ReactNode } from 'react';
import { isSettingUp } from '../../src-main/model/pane-state';
import type { Pane } from '../../src-main/model/state';
import { taskOfPane } from '../../src-main/model/task-status';
import { attempt } from '../host/commands';
import { useFrame } from '../host/frame';
import { useSharedState } from '../host/shared-state';
import { repeatSetup } from './task-scripts';

/** What can be done about the set-up in a pane: while it runs, and once it has failed. */
export function SetupButtons({ pane, retryKey }: { pane: Pane; retryKey?: string }): ReactNode {
  const { view } = useFrame();
  const task = useSharedState((state) => (state.tabs[pane.tab] ? taskOfPane(state, pane) : undefined));
  if (!task || pane.exitCode === 0) return null;
  const { id } = task;
  if (isSettingUp(pane)) {
    return (
      <button
        type="button"
        className="button"
        onClick={() => void attempt('task.setup', { id, cancel: true })}
      >
        Cancel set-up
      </button>
    );
  }
  return (
    <>
      <button type="button" className="button primary" onClick={() => void repeatSetup(view, task)}>
        Try again{retryKey && ` (${retryKey})`}
      </button>
      {pane.next && (
        <button
          type="button"
          className="button"
          onClick={() => void attempt('task.setup', { id, skip: true })}
        >
          Start without set-up
        </button>
      )}
    </>
  );
}
