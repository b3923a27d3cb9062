import { Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { attempt } from '../host/commands';
import { useFrame } from '../host/frame';
import { useSharedState } from '../host/shared-state';
import { approveScripts } from '../scripts/approve';
import { reloadScripts, useProjectScripts } from '../scripts/project-scripts';
import { usePresets } from './presets';

const SCRIPTS_SHOWN = 24;

/** The package scripts and make targets of the project, or of the chosen task, which they then run in. */
export function Scripts({ project }: { project: string }): ReactNode {
  const { id: window } = useFrame();
  const tasks = useSharedState(
    useShallow((state) =>
      Object.values(state.tasks).filter((each) => each.project === project && !each.implicit),
    ),
  );
  const [chosen, setChosen] = useState('');
  const task = tasks.find(({ id }) => id === chosen)?.id;
  const scripts = usePresets(project, task)?.presets.filter(({ kind }) => kind === 'script') ?? [];
  if (scripts.length === 0 && !task) return null;
  return (
    <section aria-label="Scripts">
      <div className="launcher-bar">
        <h2>Scripts</h2>
        {tasks.length > 0 && (
          <select
            className="input launcher-branch"
            aria-label="Where scripts run"
            value={task ?? ''}
            onChange={({ target }) => setChosen(target.value)}
          >
            <option value="">In the project's folder</option>
            {tasks.map(({ id, name }) => (
              <option key={id} value={id}>
                In {name}
              </option>
            ))}
          </select>
        )}
      </div>
      <div className="launcher-chips">
        {scripts.slice(0, SCRIPTS_SHOWN).map(({ id, name, detail }) => (
          <button
            key={id}
            type="button"
            className="launcher-chip launcher-script"
            title={detail}
            onClick={() => void attempt('preset.run', { preset: id, project, task, window, focus: true })}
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

/** Offers to import another tool's scripts, or to approve the project's own. It shows nothing once they are approved. */
export function ScriptsOffer({ project }: { project: string }): ReactNode {
  const { view } = useFrame();
  const { found, problem } = useProjectScripts(project);
  if (problem) {
    return (
      <p className="launcher-note" role="status">
        {problem}
      </p>
    );
  }
  if (!found) return null;
  const { importable, unapproved } = found;
  const [from] = importable;
  if (!from && unapproved.length === 0) return null;
  async function act(): Promise<void> {
    if (from && !(await attempt('project.import', { project, from }))) return;
    await approveScripts(view, project);
    await reloadScripts(project);
  }
  return (
    <p className="launcher-offer">
      <span>
        {from
          ? `This project has scripts in ${from}. Importing writes them to .mullion.json, and runs nothing.`
          : `This project has scripts that wait for your approval: ${unapproved.join(', ')}.`}
      </span>
      <button type="button" className="button" onClick={() => void act()}>
        {from ? 'Import…' : 'Show the scripts…'}
      </button>
    </p>
  );
}
