// The label and icon of each state.
import {
  Activity,
  BellRing,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleStop,
  Hourglass,
  MessageCircleQuestionMark,
  ShieldQuestionMark,
  TriangleAlert,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import { isSettingUp, type Reason, type TaskState } from '../../src-main/model/pane-state';
import type { TaskStatus } from '../../src-main/model/task-status';

interface StateLabel {
  label: string;
  icon: LucideIcon;
}

export const STATE_LABELS: Record<TaskState, StateLabel> = {
  'needs-you': { label: 'Needs you', icon: BellRing },
  working: { label: 'Working', icon: Activity },
  paused: { label: 'Paused', icon: CirclePause },
  idle: { label: 'Idle', icon: CircleDashed },
  exited: { label: 'Exited', icon: CircleStop },
};

export const REASON_LABELS: Record<Reason, StateLabel> = {
  permission: { label: 'Permission', icon: ShieldQuestionMark },
  question: { label: 'Question', icon: MessageCircleQuestionMark },
  done: { label: 'Done', icon: CircleCheck },
  failed: { label: 'Failed', icon: TriangleAlert },
  notice: { label: 'Notice', icon: BellRing },
  reservation: { label: 'Waits for a file', icon: Hourglass },
};

export function stateLabelOf({ state, pane }: TaskStatus): StateLabel {
  if (state === 'working' && pane && isSettingUp(pane)) return { label: 'Setting up', icon: Wrench };
  if (state === 'exited' && pane?.exitCode)
    return { ...STATE_LABELS.exited, label: `Exited with ${pane.exitCode}` };
  return STATE_LABELS[state];
}

/** A timer on every idle shell would rerender its list each second for no benefit. */
export function isTimed(status: TaskStatus): status is TaskStatus & { since: number } {
  const { state, reason, since, pane } = status;
  return since !== null && (reason !== null || (state === 'working' && Boolean(pane?.programStatus)));
}
