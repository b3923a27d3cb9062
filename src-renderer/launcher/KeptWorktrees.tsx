import { GitBranch, Trash2 } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { LauncherProject } from '../../src-main/commands/projects/launcher-data';
import { lastSegment } from '../../src-main/model/queries';
import type { UnsavedWork } from '../../src-main/projects/worktrees/unsaved';
import { messageOf } from '../../src-main/shared/errors';
import { attempt, run } from '../host/commands';
import { useFrame } from '../host/frame';
import { showNotice } from '../host/notices';
import { approveScripts } from '../scripts/approve';
import { useProjectScripts } from '../scripts/project-scripts';
import { Dialog } from '../ui/Dialog';
import { IconButton } from '../ui/IconButton';
import { ChangeList } from './ChangeList';
import { startTask } from './pending-tasks';

const MAX_LISTED = 100;

/** The worktrees that finished tasks left, to continue in or to remove. */
export function KeptWorktrees({ root, kept, preset }: LauncherProject): ReactNode {
  const { id: window, view } = useFrame();
  const [removing, setRemoving] = useState<string | null>(null);
  if (kept.length === 0) return null;
  const resume = (name: string): void =>
    startTask(view, { name, project: root, preset: preset ?? undefined, reuse: true, window });
  return (
    <section aria-label="Kept worktrees">
      <h2>Kept worktrees</h2>
      <ul className="launcher-chips">
        {kept.map((path) => {
          const name = lastSegment(path);
          return (
            <li key={path} className="launcher-kept">
              <button type="button" className="launcher-chip" title={path} onClick={() => resume(name)}>
                <GitBranch size={12} aria-hidden />
                <span className="launcher-clip">Continue with {name}</span>
              </button>
              <IconButton
                icon={Trash2}
                size={13}
                label={`Remove ${name}`}
                title="Remove…"
                onClick={() => setRemoving(name)}
              />
            </li>
          );
        })}
      </ul>
      {removing !== null && <RemoveDialog project={root} name={removing} onClose={() => setRemoving(null)} />}
    </section>
  );
}

function RemoveDialog({
  project,
  name,
  onClose,
}: {
  project: string;
  name: string;
  onClose: () => void;
}): ReactNode {
  const { view } = useFrame();
  const [unsaved, setUnsaved] = useState<UnsavedWork | null>(null);
  const [problem, setProblem] = useState('');
  const [consents, setConsents] = useState(false);
  const [tearsDown, setTearsDown] = useState(true);
  const { found, problem: unreadable } = useProjectScripts(project);
  useEffect(() => {
    run('project.unsaved', { project, name }).then(setUnsaved, (error: unknown) =>
      setProblem(messageOf(error)),
    );
  }, [project, name]);

  const { unmerged = [], uncommitted = [], unchecked = [], ignored = [] } = unsaved ?? {};
  const work = [...unmerged.map((path) => ({ path, status: 'unmerged' as const })), ...uncommitted];
  const needsConsent = work.length + unchecked.length > 0;
  const verdict = [
    work.length > 0 && 'It has work that is not merged anywhere:',
    unchecked.length > 0 && `Mullion cannot tell what would be lost: ${unchecked.join(' ')}`,
  ].find(Boolean);
  async function remove(): Promise<void> {
    onClose();
    if (tearsDown && !(await approveScripts(view, project, 'teardown'))) return;
    showNotice(`Removing ${name}…`);
    if (await attempt('project.remove-worktree', { project, name, discard: consents, teardown: tearsDown }))
      showNotice(`Removed ${name}.`);
  }

  return (
    <Dialog
      className="launcher-finish"
      title={`Remove the worktree ${name}?`}
      isLoading={!unsaved && !problem}
      onClose={onClose}
    >
      <p role="status">
        {problem ||
          (unsaved ? verdict || 'All of its work is committed and merged.' : 'Looking for unsaved work…')}
      </p>
      {work.length > 0 && (
        <ChangeList label="Work that would be lost" changes={work.slice(0, MAX_LISTED)} total={work.length} />
      )}
      {needsConsent && (
        <label className="launcher-check">
          <input type="checkbox" checked={consents} onChange={({ target }) => setConsents(target.checked)} />
          Delete this work for good
        </label>
      )}
      {(found?.scripts.teardown ?? unreadable) && (
        <label className="launcher-check">
          <input
            type="checkbox"
            checked={tearsDown}
            onChange={({ target }) => setTearsDown(target.checked)}
          />
          Run the project’s teardown script first
        </label>
      )}
      {ignored.length > 0 && (
        <p className="launcher-ignored">
          Ignored files go with it: {ignored.slice(0, MAX_LISTED).join(', ')}
        </p>
      )}
      <div className="dialog-buttons">
        <button type="button" className="button" data-autofocus onClick={onClose}>
          Cancel
        </button>
        <button
          type="button"
          className="button danger"
          disabled={!unsaved || (needsConsent && !consents)}
          onClick={() => void remove()}
        >
          Remove the worktree
        </button>
      </div>
    </Dialog>
  );
}
