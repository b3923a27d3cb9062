import type { ReactNode } from 'react';
import { lastSegment } from '../../src-main/model/queries';
import type { ProjectScripts } from '../../src-main/projects/scripts';
import { attempt } from '../host/commands';
import type { DomWindow } from '../host/frame';
import { ask } from '../ui/ask';
import { Dialog } from '../ui/Dialog';
import { shortPath } from '../ui/short-path';
import { reloadScripts } from './project-scripts';
import { ScriptList } from './ScriptList';

interface Props {
  project: string;
  found: ProjectScripts;
  onAnswer: (agreed: boolean) => void;
}

function ApprovalDialog({ project, found, onAnswer }: Props): ReactNode {
  return (
    <Dialog
      title={`Run the scripts of ${lastSegment(project)}?`}
      className="script-approval"
      onClose={() => onAnswer(false)}
    >
      <p>
        They come from {shortPath(found.file ?? project)}, and would run as you. Mullion asks again whenever
        one changes.
      </p>
      <ScriptList {...found} />
      <div className="dialog-buttons">
        <button type="button" className="button primary" onClick={() => onAnswer(true)}>
          Approve
        </button>
        {/* The Enter that led here must not also give consent. */}
        <button type="button" className="button" data-autofocus onClick={() => onAnswer(false)}>
          Cancel
        </button>
      </div>
    </Dialog>
  );
}

/** Whether a script, or else every script, may run. It asks only if one is new or changed. A failure is shown as a notice. */
export async function approveScripts(
  view: DomWindow,
  project: string,
  name?: keyof ProjectScripts['scripts'],
): Promise<boolean> {
  const found = await attempt('project.scripts', { project });
  if (!found) return false;
  if (name ? !found.unapproved.includes(name) : found.unapproved.length === 0) return true;
  const agreed = await ask(view, false, (answer) => (
    <ApprovalDialog project={project} found={found} onAnswer={answer} />
  ));
  // The fingerprint ties the consent to what was shown, even if the file has changed since.
  const approved = agreed && (await attempt('project.approve', { project, fingerprint: found.fingerprint }));
  void reloadScripts(project);
  return Boolean(approved);
}
