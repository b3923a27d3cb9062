import { BellRing, GitBranch, Maximize2, PanelLeft, Pin, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { activePaneIn, taskOf, terminalTabOf, waitingPanes, windowOf } from '../../src-main/model/queries';
import { canResume } from '../../src-main/model/resuming';
import type { Pane } from '../../src-main/model/state';
import { taskTitle, waitingTasks } from '../../src-main/model/task-status';
import { counted } from '../../src-main/shared/counted';
import { HealthLight } from '../dock/HealthLight';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { useBranch } from '../launcher/branch';
import { resumeAll } from '../panes/resume-all';
import { shortPath } from '../ui/short-path';
import { taskColour } from '../ui/task-colour';
import { keyOf } from './keys';

export function StatusBar(): ReactNode {
  const { id } = useFrame();
  const pane = useSharedState((state) => activePaneIn(state, windowOf(state, id)));
  const isPinned = useSharedState((state) => windowOf(state, id).pinned);
  const hasSidebar = useSharedState((state) => windowOf(state, id).sidebar ?? false);
  const waiting = useSharedState((state) => waitingPanes(state).length);
  const waitingTitles = useSharedState((state) =>
    waitingTasks(state)
      .map((task) => taskTitle(state, task))
      .join(', '),
  );
  const resumable = useSharedState(
    ({ panes }) => Object.values(panes).filter((each) => each.status === 'waiting' && canResume(each)).length,
  );
  return (
    // A click here must not take focus from the pane.
    <footer className="status-bar" onMouseDown={(event) => event.preventDefault()}>
      <button
        className="status-item"
        aria-label="Task sidebar"
        aria-pressed={hasSidebar}
        title={`${hasSidebar ? 'Hide' : 'Show'} the task sidebar (${keyOf('sidebar') ?? 'no key'})`}
        onClick={() => void attempt('window.sidebar', { id, hide: hasSidebar })}
      >
        <PanelLeft size={13} aria-hidden />
      </button>
      {pane && <PaneStatus pane={pane} />}
      <span className="status-gap" />
      {resumable > 0 && (
        <button
          className="status-item"
          title="Resume every paused pane that can continue"
          onClick={() => void resumeAll()}
        >
          <Play size={12} />
          Resume {counted(resumable, 'pane')}
        </button>
      )}
      {waiting > 0 && (
        <button
          className="status-item status-waiting"
          title={`Go to the one that has waited longest (${keyOf('nextAttention') ?? 'no key'})`}
          onClick={() => void attempt('attention.next', {})}
        >
          <BellRing size={12} />
          <span>
            {waiting} {waiting === 1 ? 'needs' : 'need'} you: {waitingTitles}
          </span>
        </button>
      )}
      {isPinned && (
        <button className="status-item" title="Unpin" onClick={() => void attempt('window.unpin', { id })}>
          <Pin size={12} />
          Pinned
        </button>
      )}
      <HealthLight />
    </footer>
  );
}

function PaneStatus({ pane }: { pane: Pane }): ReactNode {
  const tab = useSharedState((state) => terminalTabOf(state, pane.tab));
  const task = useSharedState((state) => taskOf(state, tab.task));
  const branch = useBranch(pane.cwd);
  return (
    <>
      <span className="status-item" title="The task, and the name that other agents know this pane by">
        <span className="task-dot" style={{ background: taskColour(task) }} />
        {!task.implicit && <b>{task.name}</b>}
        {pane.name}
      </span>
      {branch && (
        <span className="status-item status-branch" title={`On the branch ${branch}`}>
          <GitBranch size={12} />
          <span>{branch}</span>
        </span>
      )}
      <span className="status-item status-folder" title={pane.cwd}>
        <bdi>{shortPath(pane.cwd)}</bdi>
      </span>
      {tab.zoomed && (
        <button
          className="status-item"
          title="Show all panes"
          onClick={() => void attempt('pane.zoom', { id: pane.id })}
        >
          <Maximize2 size={12} />
          Zoomed
        </button>
      )}
    </>
  );
}
