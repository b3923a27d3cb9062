import type { CSSProperties, ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { lastSegment, ownerOf, windowOf } from '../../src-main/model/queries';
import type { Task } from '../../src-main/model/state';
import { statusOf, taskTitle } from '../../src-main/model/task-status';
import { attempt } from '../host/commands';
import { useFrame } from '../host/frame';
import { useSharedState } from '../host/shared-state';
import { PortLinks } from '../launcher/PortLinks';
import { ReviewButton } from '../launcher/ReviewButton';
import { preloadPane } from '../panes/preload';
import { ChangeCounts, ConflictLines } from '../review/Progress';
import { focusContent, openView } from '../shell/actions';
import { Elapsed } from '../ui/Elapsed';
import { REASON_LABELS, isTimed, stateLabelOf } from '../ui/pane-state';
import { taskColour } from '../ui/task-colour';

export function SidebarRow({ task, showsProject }: { task: Task; showsProject: boolean }): ReactNode {
  const { id } = task;
  const { id: window } = useFrame();
  const title = useSharedState((state) => taskTitle(state, task));
  const status = useSharedState(useShallow((state) => statusOf(state, id)));
  const isCurrent = useSharedState((state) => {
    const owner = ownerOf(state, windowOf(state, window));
    return owner.kind === 'task' && owner.task === id;
  });
  const { state, reason, message, pane } = status;
  const { icon: Icon, label } = reason ? REASON_LABELS[reason] : stateLabelOf(status);

  async function go(): Promise<void> {
    // Its row in the Launcher can start it again.
    if (!pane) return void (await openView('launcher', window));
    await attempt('task.select', { id, focus: true });
    focusContent(window);
  }

  return (
    <li
      className="sidebar-task"
      data-state={state}
      data-reason={reason}
      style={{ '--task': taskColour(task) } as CSSProperties}
    >
      <button
        type="button"
        className="sidebar-link"
        aria-current={isCurrent}
        aria-describedby={`sidebar-${id}`}
        title={message ? `${title}\n${message}` : title}
        onPointerEnter={() => pane && preloadPane(pane.id)}
        onClick={() => void go()}
      >
        {title}
      </button>
      <span id={`sidebar-${id}`} className="sidebar-state">
        <Icon size={12} aria-hidden />
        {label}
        {isTimed(status) && <Elapsed since={status.since} />}
      </span>
      <div className="sidebar-facts">
        {showsProject && <span className="sidebar-project">{lastSegment(task.project)}</span>}
        <ChangeCounts task={id} />
        <PortLinks task={id} />
        <ReviewButton task={id} title={title} />
      </div>
      {reason && message && <p className="sidebar-message">{message}</p>}
      <ConflictLines task={id} />
    </li>
  );
}
