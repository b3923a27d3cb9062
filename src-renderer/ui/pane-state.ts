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
  type LucideIcon,
} from 'lucide-react';
import type { Reason, TaskState } from '../../src-main/model/pane-state';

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
