import type { ReactNode } from 'react';
import type { TaskStatus } from '../../src-main/model/task-status';
import { Elapsed } from '../ui/Elapsed';
import { REASON_LABELS, isTimed, stateLabelOf } from '../ui/pane-state';

export function TaskStateLabel(status: TaskStatus): ReactNode {
  const { reason } = status;
  const { icon, label } = stateLabelOf(status);
  const Icon = reason ? REASON_LABELS[reason].icon : icon;
  return (
    <>
      <span className="launcher-state">
        <Icon size={13} aria-hidden />
        {label}
      </span>
      <span className="launcher-reason">
        {reason && `${REASON_LABELS[reason].label} · `}
        {isTimed(status) && <Elapsed since={status.since} />}
      </span>
    </>
  );
}
