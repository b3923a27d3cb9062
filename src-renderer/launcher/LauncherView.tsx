import type { ReactNode } from 'react';
import { useLauncherData, useFollowLauncherData } from './launcher-data';
import { shownProject, useDraft } from './draft';
import { OpenProject } from './OpenProject';
import { ProjectList } from './ProjectList';
import { ProjectPage } from './ProjectPage';
import './launcher.css';
import './open-project.css';
import './project.css';
import './tasks.css';
import './compact.css';

export function LauncherView(): ReactNode {
  useFollowLauncherData();
  const projects = useLauncherData(({ data }) => data?.projects);
  const chosen = useDraft(({ project }) => project);
  const opening = useDraft((draft) => draft.opening);
  if (!projects) return null;

  const open = projects.filter(({ state }) => state === 'open');
  const project = shownProject(projects, { project: chosen, opening });
  return (
    <div className="launcher">
      {open.length > 0 && <ProjectList projects={projects} current={project?.root} />}
      <div className="launcher-page">
        {project ? (
          <ProjectPage
            key={project.root}
            project={project}
            others={open.filter((other) => other !== project)}
          />
        ) : (
          <OpenProject isFirst={projects.length === 0} />
        )}
      </div>
    </div>
  );
}
