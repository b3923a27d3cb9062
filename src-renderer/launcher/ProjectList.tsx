import { Folder, FolderGit2, FolderPlus, Server, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LauncherProject } from '../../src-main/commands/projects/launcher-data';
import { waitingPanes } from '../../src-main/model/queries';
import { isRemote } from '../../src-main/shared/is-remote';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { IconButton } from '../ui/IconButton';
import { showProject, useDraft } from './draft';

function ProjectItem({ project, isCurrent }: { project: LauncherProject; isCurrent: boolean }): ReactNode {
  const { root, name, state, isRepository } = project;
  const { id: window } = useFrame();
  const waiting = useSharedState(
    (state) => waitingPanes(state).filter((pane) => pane.project === root).length,
  );
  const Icon = isRemote(root) ? Server : isRepository ? FolderGit2 : Folder;
  const show = async (): Promise<void> => {
    if (state === 'open') return showProject(root);
    const opened = await attempt('open', { folder: root, window });
    if (opened) showProject(opened.project, opened.notes);
  };
  return (
    <li data-state={state}>
      <button type="button" title={root} aria-current={isCurrent} onClick={() => void show()}>
        <Icon size={15} aria-hidden />
        <span className="launcher-clip">{name}</span>
        {state === 'missing' && <small>missing</small>}
        {waiting > 0 && (
          <span className="launcher-count">
            {waiting}
            <span className="visually-hidden"> waiting for you</span>
          </span>
        )}
      </button>
      {state !== 'open' && (
        <IconButton
          icon={X}
          size={13}
          label={`Forget ${name}`}
          title="Take it off this list"
          onClick={() => void attempt('project.forget', { project: root })}
        />
      )}
    </li>
  );
}

export function ProjectList({
  projects,
  current,
}: {
  projects: LauncherProject[];
  current?: string;
}): ReactNode {
  const groups = {
    Open: projects.filter(({ state }) => state === 'open').sort((a, b) => a.name.localeCompare(b.name)),
    Recent: projects.filter(({ state }) => state !== 'open'),
  };
  return (
    <nav className="launcher-projects" aria-label="Projects">
      {Object.entries(groups).map(
        ([title, members]) =>
          members.length > 0 && (
            <div key={title} data-group={title}>
              <h2>{title}</h2>
              <ul aria-label={`${title} projects`}>
                {members.map((project) => (
                  <ProjectItem key={project.root} project={project} isCurrent={project.root === current} />
                ))}
              </ul>
            </div>
          ),
      )}
      <button
        type="button"
        aria-current={current === undefined}
        onClick={() => useDraft.setState({ opening: true })}
      >
        <FolderPlus size={15} aria-hidden />
        Open a folder…
      </button>
    </nav>
  );
}
