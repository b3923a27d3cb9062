import type { ReactNode } from 'react';
import type { LayoutSummary } from '../../src-main/commands/windows/layout';
import { counted } from '../../src-main/shared/counted';
import { Dialog } from '../ui/Dialog';
import './layouts.css';

interface Props {
  layout: LayoutSummary;
  onAnswer: (agreed: boolean) => void;
}

export function ConsentDialog({ layout: { name, commands }, onAnswer }: Props): ReactNode {
  return (
    <Dialog
      title={`Run the commands in “${name}”?`}
      className="layout-consent"
      onClose={() => onAnswer(false)}
    >
      <p>This layout comes from elsewhere, or has changed. Its commands would run as you.</p>
      <ul aria-label="Commands" tabIndex={0}>
        {commands.map(({ command, resume, cwd }, index) => (
          <li key={index}>
            <code>{command}</code>
            <small>in {cwd}</small>
            {resume && (
              <small>
                resumed with <code>{resume}</code>
              </small>
            )}
          </li>
        ))}
      </ul>
      <div className="dialog-buttons">
        <button type="button" className="button primary" onClick={() => onAnswer(true)}>
          Run {counted(commands.length, 'command')}
        </button>
        {/* The Enter that chose the layout must not also give consent. */}
        <button type="button" className="button" data-autofocus onClick={() => onAnswer(false)}>
          Cancel
        </button>
      </div>
    </Dialog>
  );
}
