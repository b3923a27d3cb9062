import { FolderLock, OctagonAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../src-main/shared/counted';
import { useNow } from '../ui/use-now';
import { Agents } from './Agents';
import { chooseProject, useViewState } from './view-state';
import { Contention } from './Contention';
import { FileTree } from './FileTree';
import { useOverview, type ProjectOverview } from './overview';
import { SelectionBar } from './SelectionBar';
import { useRows } from './use-rows';
import './reservations.css';

export function ReservationsView(): ReactNode {
  const all = useOverview(({ projects }) => projects);
  const error = useOverview((overview) => overview.error);
  const chosen = useViewState(({ project }) => project);
  if (error) {
    return (
      <p className="empty" role="alert">
        {error}
      </p>
    );
  }
  if (!all) return <p className="empty">Reading reservations…</p>;

  const projects = all.filter(
    (each) => each.name === chosen || each.reservations.length + each.agents.length > 0,
  );
  const project = projects.find(({ name }) => name === chosen) ?? mostActive(projects);
  if (project) return <Project key={project.name} project={project} projects={projects} />;
  return (
    <div className="empty">
      <FolderLock size={26} strokeWidth={1.5} />
      No agent is active. Open a terminal in a repository, and it appears here with the files that it
      reserves.
    </div>
  );
}

/** The first project with reservations, or else the one whose agents were active last. */
function mostActive(projects: ProjectOverview[]): ProjectOverview | undefined {
  const lastActiveAt = ({ agents }: ProjectOverview): number => agents[0]?.lastActiveAt ?? 0;
  return (
    projects.find((project) => project.reservations.length > 0) ??
    projects.toSorted((a, b) => lastActiveAt(b) - lastActiveAt(a))[0]
  );
}

function Project({
  project,
  projects,
}: {
  project: ProjectOverview;
  projects: ProjectOverview[];
}): ReactNode {
  const now = useNow();
  const { rows, changes, error } = useRows(project);
  const { search, onlyReserved, selected: key } = useViewState();
  const selected = rows.findIndex((row) => row.key === key);
  const shared = project.reservations.filter((reservation) => !reservation.exclusive).length;
  const breaches = changes.filter(({ reserved_by }) => reserved_by).length;
  // After any interaction, stop following the most active project.
  const pinProject = (): void => useViewState.setState({ project: project.name });

  return (
    <div className="reservations" onPointerDown={pinProject} onKeyDown={pinProject}>
      <div className="view-bar">
        <select
          className="input"
          aria-label="Project"
          title={project.root ?? undefined}
          value={project.name}
          onChange={({ target }) => chooseProject(target.value)}
        >
          {projects.map((each) => (
            <option key={each.name} value={each.name}>
              {each === project || each.reservations.length === 0
                ? each.name
                : `${each.name} (${counted(each.reservations.length, 'reservation')})`}
            </option>
          ))}
        </select>
        <input
          className="input reservations-search"
          type="search"
          aria-label="Filter reservations and changes"
          placeholder="Filter"
          title="By path, agent or reason"
          value={search}
          onChange={({ target }) => useViewState.setState({ search: target.value })}
        />
        <button
          type="button"
          className="view-chip"
          aria-pressed={onlyReserved}
          onClick={() => useViewState.setState({ onlyReserved: !onlyReserved })}
        >
          Only reserved or changed
        </button>
        <span className="view-spacer" />
        <p className="reservations-totals">
          <span>
            <span className="reservation-mark" data-exclusive />
            {project.reservations.length - shared} exclusive
          </span>
          <span>
            <span className="reservation-mark" data-exclusive={false} />
            {shared} shared
          </span>
          {breaches > 0 && (
            <span className="tree-breach" role="alert">
              <OctagonAlert size={12} />
              {breaches} changed under another's reservation
            </span>
          )}
          {changes.length > breaches && (
            <span className="tree-unreserved">
              <TriangleAlert size={12} />
              {changes.length - breaches} unreserved
            </span>
          )}
        </p>
      </div>
      <div className="reservations-files">
        {error && <p role="alert">{error}</p>}
        {rows.length > 0 ? (
          <FileTree rows={rows} selected={selected} now={now} />
        ) : (
          <p className="empty">
            {search ? 'No reservation or change matches.' : 'No file is reserved or changed.'}
          </p>
        )}
        <SelectionBar row={rows[selected]} project={project} now={now} />
        <Contention project={project} now={now} />
      </div>
      <Agents project={project} now={now} />
    </div>
  );
}
