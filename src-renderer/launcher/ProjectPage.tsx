import { GitBranch, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LauncherProject } from '../../src-main/commands/projects/launcher-data';
import { counted } from '../../src-main/shared/counted';
import type { Preset } from '../../src-main/launch/presets';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { setWindowState } from '../shell/window-state';
import { IconButton } from '../ui/IconButton';
import { NewTaskForm } from './NewTaskForm';
import { useDraft } from './draft';
import { KeptWorktrees } from './KeptWorktrees';
import { usePresets } from './presets';
import { Scripts, ScriptsOffer } from './Scripts';
import { shortPath } from '../ui/short-path';
import { TaskList } from './TaskList';

/** Only the default shell is offered here; the quick launcher lists the others. */
const isForTasks = ({ kind, command }: Preset): boolean => kind === 'agent' || kind === 'custom' || !command;

export function ProjectPage({
  project,
  others,
}: {
  project: LauncherProject;
  others: LauncherProject[];
}): ReactNode {
  const { root, name, branch } = project;
  const found = usePresets(root);
  const notes = useDraft((draft) => (draft.project === root ? draft.notes : undefined));
  const panes = useSharedState(
    (state) => Object.values(state.panes).filter((pane) => pane.project === root).length,
  );
  const { id: window } = useFrame();
  const askToClose = (): void => {
    const detail = `This ends its ${counted(panes, 'pane')} and releases their reservations. No file or worktree is deleted.`;
    const answers = [
      { label: 'Close the project', danger: true, act: () => attempt('project.close', { project: root }) },
    ];
    setWindowState(window, { question: { title: `Close ${name}?`, detail, answers } });
  };
  return (
    <>
      <header className="launcher-heading">
        <h1 className="launcher-clip">{name}</h1>
        {branch && (
          <span className="launcher-detail">
            <GitBranch size={13} aria-label="Branch" />
            <span className="launcher-clip">{branch}</span>
          </span>
        )}
        <span className="launcher-clip launcher-path" title={root}>
          {shortPath(root)}
        </span>
        <IconButton icon={X} size={15} label="Close the project" onClick={askToClose} />
      </header>
      {[...(notes ?? []), ...(found?.problems ?? [])].map((note) => (
        <p key={note} className="launcher-note" role="status">
          {note}
        </p>
      ))}
      <ScriptsOffer project={root} />
      <NewTaskForm project={project} presets={found?.presets.filter(isForTasks)} />
      <TaskList project={project} isCurrent />
      {others.map((other) => (
        <TaskList key={other.root} project={other} isCurrent={false} />
      ))}
      <KeptWorktrees {...project} />
      <Scripts project={root} />
    </>
  );
}
