// How each state looks, wherever it is shown.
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

interface Look {
  label: string;
  icon: LucideIcon;
}

export const STATE_LOOKS: Record<TaskState, Look> = {
  'needs-you': { label: 'Needs you', icon: BellRing },
  working: { label: 'Working', icon: Activity },
  paused: { label: 'Paused', icon: CirclePause },
  idle: { label: 'Idle', icon: CircleDashed },
  exited: { label: 'Exited', icon: CircleStop },
};

export const REASON_LOOKS: Record<Reason, Look> = {
  permission: { label: 'Permission', icon: ShieldQuestionMark },
  question: { label: 'Question', icon: MessageCircleQuestionMark },
  done: { label: 'Done', icon: CircleCheck },
  failed: { label: 'Failed', icon: TriangleAlert },
  notice: { label: 'Notice', icon: BellRing },
  reservation: { label: 'Waits for a file', icon: Hourglass },
};
