import { LayoutGrid, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { LauncherProject } from '../../src-main/commands/projects/launcher-data';
import { resumeStartOf } from '../../src-main/model/resuming';
import { listedTasks, mainPanesOf, statusOf } from '../../src-main/model/task-status';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { useReloadScripts } from '../scripts/project-scripts';
import { PendingTaskRow } from './PendingTaskRow';
import { usePendingTasks } from './pending-tasks';
import { TaskRow } from './TaskRow';

export function TaskList({
  project,
  isCurrent,
}: {
  project: LauncherProject;
  isCurrent: boolean;
}): ReactNode {
  const { root, name } = project;
  // Named tasks come before the programs that were started without one.
  const tasks = useSharedState(
    useShallow((state) =>
      listedTasks(state)
        .filter((task) => task.project === root)
        .sort((a, b) => Number(a.implicit) - Number(b.implicit)),
    ),
  );
  const states = useSharedState(useShallow((state) => tasks.map(({ id }) => statusOf(state, id).state)));
  const resumable = useSharedState(
    useShallow((state) =>
      tasks.filter(({ id }) => {
        const waiting = mainPanesOf(state, id).filter(({ status }) => status === 'waiting');
        return waiting.length > 0 && waiting.every((pane) => pane.resume && resumeStartOf(pane));
      }),
    ),
  );
  useReloadScripts(root);
  const monitors = useSharedState((state) => state.monitors.length);
  const pendingTasks = usePendingTasks().filter(
    ({ request, failure }) =>
      request.project === root && (failure ?? !tasks.some((task) => task.name === request.name)),
  );
  const waiting = states.filter((state) => state === 'needs-you').length;
  const named = tasks.filter(({ implicit }) => !implicit);
  const title = isCurrent ? 'Tasks' : `Tasks in ${name}`;
  if (tasks.length + pendingTasks.length === 0) return null;

  return (
    <section aria-label={title}>
      <div className="launcher-bar">
        <h2 className="launcher-clip">{title}</h2>
        <span className="launcher-waiting" role="status">
          {waiting > 0 && `${waiting} ${waiting === 1 ? 'needs' : 'need'} you`}
        </span>
        {resumable.length > 1 && (
          <button
            type="button"
            className="button primary"
            onClick={() => resumable.forEach(({ id }) => void attempt('task.restart', { id }))}
          >
            <Play size={13} aria-hidden /> Resume all
          </button>
        )}
        {named.length > 1 && (
          <button
            type="button"
            className="button"
            title="Give each task of every project a window, and tile the windows"
            onClick={() => void attempt('task.spread', {})}
          >
            <LayoutGrid size={13} aria-hidden /> {monitors > 1 ? 'Spread over monitors' : 'Spread out'}
          </button>
        )}
      </div>
      <ul className="launcher-tasks">
        {named.map((task) => (
          <TaskRow key={task.id} task={task} />
        ))}
        {pendingTasks.map((pending) => (
          <PendingTaskRow key={pending.id} {...pending} />
        ))}
        {tasks.slice(named.length).map((task) => (
          <TaskRow key={task.id} task={task} />
        ))}
      </ul>
    </section>
  );
}
