import { useEffect, useState, type ReactNode } from 'react';
import type { Task } from '../../src-main/model/state';
import { messageOf } from '../../src-main/shared/errors';
import type { RemovalReport } from '../../src-main/commands/projects/task-finish';
import { attempt, run } from '../host/commands';
import { useFrame } from '../host/frame';
import { showNotice } from '../host/notices';
import { MergeDialog } from '../review/MergeDialog';
import { useProgress } from '../review/use-progress';
import { approveScripts } from '../scripts/approve';
import { Dialog } from '../ui/Dialog';
import { ChangeList } from './ChangeList';
import './finish-dialog.css';

const MAX_LISTED = 100;

function Warning({ title, lines }: { title: string; lines: string[] }): ReactNode {
  return (
    <div className="finish-warning" role="alert">
      {title}
      <ul tabIndex={0}>
        {lines.map((line, index) => (
          <li key={index}>{line}</li>
        ))}
      </ul>
    </div>
  );
}

export function FinishDialog({
  task,
  title,
  onClose,
}: {
  task: Task;
  title: string;
  onClose: () => void;
}): ReactNode {
  const { id } = task;
  const [unsaved, setUnsaved] = useState<RemovalReport | null>(null);
  const [problem, setProblem] = useState('');
  const [consents, setConsents] = useState(false);
  const [isMerging, setIsMerging] = useState(false);
  const [tearsDown, setTearsDown] = useState(true);
  const { view } = useFrame();
  const progress = useProgress(id);
  useEffect(() => {
    if (isMerging) return;
    run('task.unsaved', { id }).then(setUnsaved, (error: unknown) => setProblem(messageOf(error)));
  }, [id, isMerging]);
  if (isMerging) {
    const back = (): void => {
      setUnsaved(null);
      setConsents(false);
      setIsMerging(false);
    };
    return <MergeDialog task={task} title={title} onClose={back} onFinish={back} />;
  }

  // Git may know of a worktree that the task's record does not.
  const worktree = unsaved ? unsaved.worktree : task.worktree;
  const { hasTeardown = false, unchecked = [], usedBy = [], obstacle = null } = unsaved ?? {};
  const work = [
    ...(unsaved?.unmerged.map((path) => ({ path, status: 'unmerged' as const })) ?? []),
    ...(unsaved?.uncommitted ?? []),
  ];
  const needsConsent = work.length > 0 || unchecked.length > 0;
  const isBlocked = usedBy.length > 0 || obstacle !== null;
  const finish = async (removeWorktree: boolean): Promise<void> => {
    const teardown = removeWorktree && hasTeardown && tearsDown;
    if (teardown && !(await approveScripts(view, task.project, 'teardown'))) return;
    onClose();
    if (removeWorktree) showNotice(`Removing the worktree of ${title}…`);
    const discard = removeWorktree && consents;
    const finished = await attempt('task.finish', { id, removeWorktree, discard, teardown });
    if (finished?.removed) showNotice(`Removed the worktree of ${title}.`);
  };

  return (
    <Dialog
      className="launcher-finish"
      title={`Finish ${title}?`}
      isLoading={!unsaved && !problem}
      onClose={onClose}
    >
      <p>This ends its panes and releases its reservations.</p>
      {worktree && (
        <p role="status">
          {problem || (!unsaved && 'Looking for unsaved work…')}
          {unsaved &&
            (work.length > 0
              ? `Its worktree, on ${worktree.branch}, has work that is not merged anywhere:`
              : unchecked.length === 0 && 'All of its work is committed and merged.')}
        </p>
      )}
      {work.length > 0 && (
        <ChangeList label="Work that would be lost" changes={work.slice(0, MAX_LISTED)} total={work.length} />
      )}
      {unchecked.length > 0 && <Warning title="Mullion cannot tell what would be lost:" lines={unchecked} />}
      {usedBy.length > 0 && (
        <Warning
          title="Its worktree cannot be removed while other tasks work in it:"
          lines={usedBy.map(({ task: user, program }) =>
            program && program !== user ? `${user}, running ${program}` : user,
          )}
        />
      )}
      {obstacle && <Warning title="Its worktree cannot be removed:" lines={[obstacle]} />}
      {needsConsent && !isBlocked && (
        <label className="launcher-check">
          <input type="checkbox" checked={consents} onChange={({ target }) => setConsents(target.checked)} />
          Delete this work for good
        </label>
      )}
      {hasTeardown && !isBlocked && (
        <label className="launcher-check">
          <input
            type="checkbox"
            checked={tearsDown}
            onChange={({ target }) => setTearsDown(target.checked)}
          />
          Run the project’s teardown script before a removal
        </label>
      )}
      {unsaved && unsaved.ignored.length > 0 && (
        <p className="launcher-ignored">
          Ignored files go with the worktree: {unsaved.ignored.slice(0, MAX_LISTED).join(', ')}
        </p>
      )}
      <div className="dialog-buttons">
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
        {worktree && progress && progress.files > 0 && (
          <button type="button" className="button" onClick={() => setIsMerging(true)}>
            Merge…
          </button>
        )}
        {worktree && (
          <button
            type="button"
            className={`button ${needsConsent ? 'danger' : ''}`}
            disabled={!unsaved || isBlocked || (needsConsent && !consents)}
            onClick={() => void finish(true)}
          >
            Finish and remove worktree
          </button>
        )}
        <button type="button" className="button primary" data-autofocus onClick={() => void finish(false)}>
          {worktree ? 'Finish and keep it' : 'Finish'}
        </button>
      </div>
    </Dialog>
  );
}
