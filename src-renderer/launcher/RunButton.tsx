import { CircleStop, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Task } from '../../src-main/model/state';
import { panesOfTask } from '../../src-main/model/task-status';
import { attempt } from '../host/commands';
import { useFrame } from '../host/frame';
import { useSharedState } from '../host/shared-state';
import { useProjectScripts } from '../scripts/project-scripts';
import { startRunScript } from '../scripts/task-scripts';
import { IconButton } from '../ui/IconButton';

/** Starts or stops the project's run script in a task. */
export function RunButton({ task, title }: { task: Task; title: string }): ReactNode {
  const { view } = useFrame();
  const commands = useProjectScripts(task.project).found?.scripts.run;
  const isRunning = useSharedState((state) =>
    panesOfTask(state, task.id).some(({ script, pid }) => script?.name === 'run' && pid !== null),
  );
  if (!isRunning && (!commands || task.implicit)) return null;
  return (
    <IconButton
      icon={isRunning ? CircleStop : Play}
      style={isRunning ? { color: 'var(--accent)' } : undefined}
      label={`${isRunning ? 'Stop the run script of' : 'Run'} ${title}`}
      title={isRunning ? 'Stop the run script' : `Run: ${commands?.join(' && ')}`}
      onClick={() =>
        void (isRunning ? attempt('task.run', { id: task.id, stop: true }) : startRunScript(view, task))
      }
    />
  );
}
