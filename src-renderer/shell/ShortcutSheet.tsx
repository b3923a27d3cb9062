import type { ReactNode } from 'react';
import { joinWords } from '../../src-main/shared/shell-words';
import { SHORTCUTS, SHORTCUT_NAMES, keyFor, normaliseKey } from '../../src-main/shared/shortcuts';
import { useSettings } from '../host/shared-state';
import { Dialog } from '../ui/Dialog';
import type { OverlayProps } from './window-state';

export function ShortcutSheet({ onClose }: OverlayProps): ReactNode {
  const custom = useSettings(({ shortcuts }) => shortcuts);
  const bindings = useSettings((settings) => settings.bindings);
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
        {Object.entries(bindings).map(([key, line]) => (
          <div key={key}>
            <dt>{typeof line === 'string' ? line : joinWords(line)}</dt>
            <dd>
              <kbd>{normaliseKey(key)}</kbd>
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
