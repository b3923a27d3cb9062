import { Check, FilePen, GitBranch, Lock, RotateCw, StepForward, Unplug } from 'lucide-react';
import { useState, type CSSProperties, type ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { describeExit } from '../../src-main/model/exit-text';
import { lastSegment } from '../../src-main/model/queries';
import { resumeStartOf } from '../../src-main/model/resuming';
import { leavesOf } from '../../src-main/model/splits';
import type { Task } from '../../src-main/model/state';
import { mainPanesOf, panesOfTask, statusOf, taskTitle } from '../../src-main/model/task-status';
import { counted } from '../../src-main/shared/counted';
import { attempt } from '../host/commands';
import { sharedState, useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { restartChoicesOf, resumeChoicesOf, type RestartChoice } from '../panes/restart-choices';
import { useOverview } from '../reservations/overview';
import { ChangeCounts, ConflictLines } from '../review/Progress';
import { SetupButtons } from '../scripts/SetupButtons';
import { setWindowState } from '../shell/window-state';
import { IconButton } from '../ui/IconButton';
import { taskColour } from '../ui/task-colour';
import { useLauncherData } from './launcher-data';
import { ChangeList } from './ChangeList';
import { FinishDialog } from './FinishDialog';
import { PortLinks } from './PortLinks';
import { ReservationBreach } from './ReservationBreach';
import { ReviewButton } from './ReviewButton';
import { RunButton } from './RunButton';
import { TaskStateLabel } from './TaskStateLabel';

export function TaskRow({ task }: { task: Task }): ReactNode {
  const { id } = task;
  const { id: window } = useFrame();
  const title = useSharedState((state) => taskTitle(state, task));
  const status = useSharedState(useShallow((state) => statusOf(state, id)));
  const { state, reason, message, pane } = status;
  const panes = useSharedState(useShallow((state) => panesOfTask(state, id).map((each) => each.id)));
  const allRunning = useSharedState((state) => mainPanesOf(state, id).every(({ pid }) => pid !== null));
  const { checkout, lastLine } = useLauncherData(({ data }) => data?.tasks[id]) ?? {};
  const reservations =
    useOverview(({ projects }) => projects)
      ?.flatMap((project) => project.reservations)
      .filter(({ owner }) => panes.includes(owner.windowKey ?? '')) ?? [];
  const [showsChanges, setShowsChanges] = useState(false);
  const [finishing, setFinishing] = useState(false);

  const isSetup = pane?.script?.name === 'setup' && pane.exitCode !== 0;
  const resumes = pane?.status === 'waiting' && pane.resume !== null;
  const branch = checkout?.branch ?? task.worktree?.branch;
  const patterns = reservations.map(({ pattern }) => pattern).join(', ');
  const restartWith = (flags: RestartChoice['flags']): void => void attempt('task.restart', { id, ...flags });
  const restart = (): void => {
    const ask = (heading: string, detail: string, choices: RestartChoice[]): void => {
      const answers = choices.map(({ label, flags }) => ({
        label,
        danger: allRunning,
        act: () => restartWith(flags),
      }));
      setWindowState(window, { question: { title: heading, detail, answers } });
    };
    if (pane && allRunning) {
      const detail =
        'This ends what is running. It keeps its name, mail and reservations, and no file is touched.';
      const withResume = pane.agent?.session
        ? [{ label: 'Restart and resume', flags: { resume: true } }]
        : [];
      return ask(`Restart ${title}?`, detail, [
        { label: pane.agent?.hasFirstPrompt ? 'Start afresh' : 'Restart', flags: {} },
        ...withResume,
      ]);
    }
    const closed = pane ? undefined : sharedState().closedTabs.findLast((tab) => tab.task === id);
    const prompted = closed && leavesOf(closed.splits).find(({ agent }) => agent?.hasFirstPrompt);
    if (prompted) return ask(`How should ${title} start?`, 'Its tab was closed.', resumeChoicesOf(prompted));
    const choices = pane ? restartChoicesOf(pane) : [];
    const isPlain = choices.length < 2 || (resumes && pane && resumeStartOf(pane));
    if (!pane || isPlain) return restartWith({});
    ask(`How should ${title} start?`, `${describeExit(pane)}.`, choices);
  };
  const goToTask = (): void => void attempt('task.select', { id, focus: true });

  return (
    <li
      className="launcher-task"
      data-state={state}
      data-reason={reason}
      style={{ '--task': taskColour(task) } as CSSProperties}
    >
      <div className="launcher-task-head">
        <button
          type="button"
          className="launcher-task-link launcher-clip"
          aria-label={`Go to ${title}`}
          onClick={goToTask}
        >
          {title}
        </button>
        {!task.implicit && pane && (
          <span className="launcher-detail">{lastSegment((pane.next ?? pane).command?.[0] ?? 'shell')}</span>
        )}
        {pane?.agent && (!pane.agent.wired || pane.agent.obstacle) && (
          <span className="launcher-detail launcher-unwired" title={pane.agent.obstacle}>
            <Unplug size={12} aria-hidden />
            Not wired
          </span>
        )}
        {branch && (
          <span className="launcher-detail launcher-shrinks">
            <GitBranch size={12} aria-label="Branch" />
            <span className="launcher-clip">{branch}</span>
          </span>
        )}
        <ChangeCounts task={id} />
        {checkout && checkout.changeCount > 0 && (
          <button
            type="button"
            className="launcher-detail"
            aria-expanded={showsChanges}
            onClick={() => setShowsChanges(!showsChanges)}
          >
            <FilePen size={12} aria-hidden />
            {checkout.changeCount} changed
          </button>
        )}
        <PortLinks task={id} />
        {reservations.length > 0 && (
          <span
            className="launcher-detail launcher-shrinks"
            title={`${counted(reservations.length, 'reservation')}: ${patterns}`}
          >
            <Lock size={12} aria-label="Reservations" />
            <span className="launcher-clip">{patterns}</span>
          </span>
        )}
      </div>
      <TaskStateLabel {...status} />
      <div className="launcher-actions">
        {!isSetup && <RunButton task={task} title={title} />}
        <ReviewButton task={id} title={title} />
        {!isSetup && (
          <IconButton
            icon={resumes ? StepForward : RotateCw}
            label={`${resumes ? 'Resume' : 'Restart'} ${title}`}
            title={resumes ? 'Resume' : 'Restart'}
            onClick={restart}
          />
        )}
        <IconButton
          icon={Check}
          size={15}
          label={`Finish ${title}`}
          title="Finish…"
          onClick={() => setFinishing(true)}
        />
      </div>
      <p className="launcher-line launcher-clip" title={message ?? undefined}>
        {message ?? (pane ? lastLine : 'Its tabs are closed.')}
      </p>
      {isSetup && (
        <div className="launcher-setup">
          <SetupButtons pane={pane} />
        </div>
      )}
      <ConflictLines task={id} />
      {checkout && <ReservationBreach task={task} checkout={checkout} />}
      {showsChanges && checkout && checkout.changeCount > 0 && (
        <ChangeList
          label={`Changed files of ${title}`}
          changes={checkout.changes}
          total={checkout.changeCount}
        />
      )}
      {finishing && <FinishDialog task={task} title={title} onClose={() => setFinishing(false)} />}
    </li>
  );
}
