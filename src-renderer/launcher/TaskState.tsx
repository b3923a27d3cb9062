import type { ReactNode } from 'react';
import type { TaskStatus } from '../../src-main/model/task-status';
import { REASON_LOOKS, STATE_LOOKS } from '../ui/pane-state';
import { roughly, shortTime } from '../ui/time';
import { useNow } from '../ui/use-now';

function Elapsed({ since }: { since: number }): ReactNode {
  return <time title={`Since ${shortTime(since)}`}>{roughly(useNow() - since)}</time>;
}

export function TaskState({ state, reason, since, pane }: TaskStatus): ReactNode {
  const { icon: Icon } = reason ? REASON_LOOKS[reason] : STATE_LOOKS[state];
  // A clock on every quiet shell would redraw the list each second, and tell nothing.
  const isTimed = since !== null && (reason !== null || (state === 'working' && pane?.programStatus));
  return (
    <>
      <span className="launcher-state">
        <Icon size={13} aria-hidden />
        {state === 'exited' && pane?.exitCode ? `Exited with ${pane.exitCode}` : STATE_LOOKS[state].label}
      </span>
      <span className="launcher-reason">
        {reason && `${REASON_LOOKS[reason].label} · `}
        {isTimed && <Elapsed since={since} />}
      </span>
    </>
  );
}
