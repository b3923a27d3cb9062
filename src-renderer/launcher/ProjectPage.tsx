import { GitBranch, Play, X } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { LauncherProject } from '../../src-main/commands/projects/launcher-data';
import { lastSegment } from '../../src-main/model/queries';
import { counted } from '../../src-main/shared/counted';
import type { Preset, Presets } from '../../src-main/launch/presets';
import { messageOf } from '../../src-main/shared/errors';
import { attempt, run } from '../host/commands';
import { useSharedState, useSettings } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { setWindowState } from '../shell/window-state';
import { IconButton } from '../ui/IconButton';
import { NewTaskForm } from './NewTaskForm';
import { useDraft } from './draft';
import { startTask } from './pending-tasks';
import { shortPath } from '../ui/short-path';
import { TaskList } from './TaskList';

const SCRIPTS_SHOWN = 24;

/** Only the default shell is offered here; the quick launcher lists the others. */
const isForTasks = ({ kind, command }: Preset): boolean => kind === 'agent' || kind === 'custom' || !command;

/** Reloads when the window's focus changes, as the operator may have installed an agent or added a script. */
function usePresets(project: string): Presets | null {
  const [found, setFound] = useState<Presets | null>(null);
  const { id } = useFrame();
  const own = useSettings(({ presets }) => presets);
  const hasFocus = useSharedState(({ focus }) => focus.window === id);
  useEffect(() => {
    run('preset.list', { project }).then(setFound, (error: unknown) =>
      setFound({ presets: [], problems: [messageOf(error)] }),
    );
  }, [project, own, hasFocus]);
  return found;
}

function Scripts({ project, found }: { project: string; found: Presets | null }): ReactNode {
  const { id: window } = useFrame();
  const scripts = found?.presets.filter(({ kind }) => kind === 'script') ?? [];
  if (scripts.length === 0) return null;
  return (
    <section aria-label="Scripts">
      <h2>Scripts</h2>
      <div className="launcher-chips">
        {scripts.slice(0, SCRIPTS_SHOWN).map(({ id, name, detail }) => (
          <button
            key={id}
            type="button"
            className="launcher-chip launcher-script"
            title={detail}
            onClick={() => void attempt('preset.run', { preset: id, project, window, focus: true })}
          >
            <Play size={11} aria-hidden />
            <span className="launcher-clip">{name}</span>
          </button>
        ))}
        {scripts.length > SCRIPTS_SHOWN && (
          <small>and {scripts.length - SCRIPTS_SHOWN} more in the quick launcher</small>
        )}
      </div>
    </section>
  );
}

function KeptWorktrees({ root, kept, preset }: LauncherProject): ReactNode {
  const { id: window } = useFrame();
  if (kept.length === 0) return null;
  return (
    <section aria-label="Kept worktrees">
      <h2>Kept worktrees</h2>
      <div className="launcher-chips">
        {kept.map((path) => (
          <button
            key={path}
            type="button"
            className="launcher-chip"
            title={path}
            onClick={() =>
              startTask({
                name: lastSegment(path),
                project: root,
                preset: preset ?? undefined,
                reuse: true,
                window,
              })
            }
          >
            <GitBranch size={12} aria-hidden />
            <span className="launcher-clip">Continue with {lastSegment(path)}</span>
          </button>
        ))}
      </div>
    </section>
  );
}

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
      <NewTaskForm project={project} presets={found?.presets.filter(isForTasks)} />
      <TaskList project={project} isCurrent />
      {others.map((other) => (
        <TaskList key={other.root} project={other} isCurrent={false} />
      ))}
      <KeptWorktrees {...project} />
      <Scripts project={root} found={found} />
    </>
  );
}
