import { Undo2 } from 'lucide-react';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { SHORTCUTS, SHORTCUT_NAMES, keyFor, type ShortcutName } from '../../src-main/shared/shortcuts';
import type { Settings } from '../../src-main/settings/schema';
import { showNotice } from '../host/notices';
import { chordOf } from '../shell/keys';
import { IconButton } from '../ui/IconButton';
import { changeSetting } from './change';

export function Shortcuts({ custom }: { custom: Settings['shortcuts'] }): ReactNode {
  const [recording, setRecording] = useState<ShortcutName | null>(null);

  const record = (name: ShortcutName, event: KeyboardEvent): void => {
    const chord = recording === name ? chordOf(event.nativeEvent) : null;
    if (!chord) return;
    event.preventDefault();
    setRecording(null);
    if (chord === 'Escape') return;
    if (chord === 'Backspace') return void changeSetting(`shortcuts.${name}`, null);
    const conflict = SHORTCUT_NAMES.find((other) => other !== name && keyFor(other, custom) === chord);
    if (conflict)
      showNotice(`${chord} is taken by "${SHORTCUTS[conflict].title}". Change that one first.`, 'error');
    else if (!/Ctrl|Alt|Super|F\d|^Shift\+(Insert|Delete)$/.test(chord))
      showNotice(`${chord} is needed for typing. Add Ctrl or Alt.`, 'error');
    else void changeSetting(`shortcuts.${name}`, chord);
  };

  return (
    <>
      <p>Choose one, then press its new keys. Backspace removes them, and Escape keeps them.</p>
      {SHORTCUT_NAMES.map((name) => {
        const { title } = SHORTCUTS[name];
        const label = recording === name ? 'Press keys…' : (keyFor(name, custom) ?? 'None');
        return (
          <div key={name} className="settings-row settings-shortcut">
            <span>{title}</span>
            {name in custom && (
              <IconButton
                icon={Undo2}
                label={`Reset: ${title}`}
                onClick={() => void changeSetting(`shortcuts.${name}`, undefined)}
              />
            )}
            <button
              className="button"
              aria-label={`${title}: ${label}`}
              data-recording-shortcut={recording === name || undefined}
              onClick={() => setRecording(name)}
              onBlur={() => setRecording(null)}
              onKeyDown={(event) => record(name, event)}
            >
              {label}
            </button>
          </div>
        );
      })}
    </>
  );
}
