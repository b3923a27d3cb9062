import { LayoutGrid, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { LauncherProject } from '../../src-main/commands/projects/launcher-data';
import { resumeStartOf } from '../../src-main/model/resuming';
import { mainPanesOf, statusOf } from '../../src-main/model/task-status';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { StartRow } from './StartRow';
import { useStarts } from './starts';
import { TaskRow } from './TaskRow';

export function TaskList({
  project,
  isCurrent,
}: {
  project: LauncherProject;
  isCurrent: boolean;
}): ReactNode {
  const { root, name } = project;
  // A project's own shells come after the work that has a name.
  const tasks = useSharedState(
    useShallow((desk) =>
      Object.values(desk.tasks)
        .filter((task) => task.project === root)
        .sort((a, b) => Number(a.implicit) - Number(b.implicit)),
    ),
  );
  const states = useSharedState(useShallow((desk) => tasks.map(({ id }) => statusOf(desk, id).state)));
  const resumable = useSharedState(
    useShallow((desk) =>
      tasks.filter(({ id }) => {
        const waiting = mainPanesOf(desk, id).filter(({ status }) => status === 'waiting');
        return waiting.length > 0 && waiting.every((pane) => pane.resume && resumeStartOf(pane));
      }),
    ),
  );
  const monitors = useSharedState((desk) => desk.monitors.length);
  const starts = useStarts().filter(
    ({ request, failure }) =>
      request.project === root && (failure ?? !tasks.some((task) => task.name === request.name)),
  );
  const waiting = states.filter((state) => state === 'needs-you').length;
  const named = tasks.filter(({ implicit }) => !implicit);
  const title = isCurrent ? 'Tasks' : `Tasks in ${name}`;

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
            title="Give each task a window, and tile the windows"
            onClick={() => void attempt('task.spread', { project: root })}
          >
            <LayoutGrid size={13} aria-hidden /> {monitors > 1 ? 'Spread over monitors' : 'Spread out'}
          </button>
        )}
      </div>
      <ul className="launcher-tasks">
        {named.map((task) => (
          <TaskRow key={task.id} task={task} />
        ))}
        {starts.map((start) => (
          <StartRow key={start.id} {...start} />
        ))}
        {tasks.slice(named.length).map((task) => (
          <TaskRow key={task.id} task={task} />
        ))}
      </ul>
    </section>
  );
}
