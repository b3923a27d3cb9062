import type { ReactNode } from 'react';
import type { TaskStatus } from '../../src-main/model/task-status';
import { REASON_LABELS, STATE_LABELS } from '../ui/pane-state';
import { roundedDuration, shortTime } from '../ui/time';
import { useNow } from '../ui/use-now';

function Elapsed({ since }: { since: number }): ReactNode {
  return <time title={`Since ${shortTime(since)}`}>{roundedDuration(useNow() - since)}</time>;
}

export function TaskStateLabel({ state, reason, since, pane }: TaskStatus): ReactNode {
  const { icon: Icon } = reason ? REASON_LABELS[reason] : STATE_LABELS[state];
  // A timer on every idle shell would rerender the list each second for no benefit.
  const isTimed = since !== null && (reason !== null || (state === 'working' && pane?.programStatus));
  return (
    <>
      <span className="launcher-state">
        <Icon size={13} aria-hidden />
        {state === 'exited' && pane?.exitCode ? `Exited with ${pane.exitCode}` : STATE_LABELS[state].label}
      </span>
      <span className="launcher-reason">
        {reason && `${REASON_LABELS[reason].label} · `}
        {isTimed && <Elapsed since={since} />}
      </span>
    </>
  );
}
