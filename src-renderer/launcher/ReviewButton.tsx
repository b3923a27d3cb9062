import { FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskId } from '../../src-main/model/state';
import { attempt } from '../host/commands';
import { useFrame } from '../host/frame';
import { useProgress } from '../review/use-progress';
import { IconButton } from '../ui/IconButton';

/** Only a task in a repository has one. */
export function ReviewButton({ task, title }: { task: TaskId; title: string }): ReactNode {
  const { id: window } = useFrame();
  if (!useProgress(task)) return null;
  return (
    <IconButton
      icon={FileDiff}
      label={`Review ${title}`}
      title="Review"
      onClick={() => void attempt('task.review', { id: task, window, focus: true })}
    />
  );
}
