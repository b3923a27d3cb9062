import type { ReactNode } from 'react';
import { SHORTCUTS, SHORTCUT_NAMES, keyFor } from '../../src-main/shared/shortcuts';
import { useSettings } from '../host/shared-state';
import { Dialog } from '../ui/Dialog';
import type { OverlayProps } from './window-state';

export function ShortcutSheet({ onClose }: OverlayProps): ReactNode {
  const custom = useSettings(({ shortcuts }) => shortcuts);
  return (
    <Dialog title="Keyboard shortcuts" className="shortcut-sheet" onClose={onClose}>
      <dl>
        {SHORTCUT_NAMES.map((name) => (
          <div key={name}>
            <dt>{SHORTCUTS[name].title}</dt>
            <dd>
              <kbd>{keyFor(name, custom) ?? 'none'}</kbd>
            </dd>
          </div>
        ))}
      </dl>
      <div className="dialog-buttons">
        <span>Change them in Settings.</span>
        <button className="button" onClick={onClose}>
          Close
        </button>
      </div>
    </Dialog>
  );
}
