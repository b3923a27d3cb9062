import { Trash2 } from 'lucide-react';
import { useRef, type ReactNode, type SubmitEvent } from 'react';
import { joinWords, splitWords } from '../../src-main/shared/shell-words';
import type { Settings } from '../../src-main/settings/schema';
import { IconButton } from '../ui/IconButton';
import { changeSetting } from './change';

export function PresetSettings({ presets }: Pick<Settings, 'presets'>): ReactNode {
  // Presets are removed by index, so a second click on a stale list would remove the wrong one.
  const stale = useRef<Settings['presets']>(undefined);
  const remove = async (index: number): Promise<void> => {
    if (stale.current === presets) return;
    stale.current = presets;
    if (!(await changeSetting(`presets.${index}`, undefined))) stale.current = undefined;
  };

  const add = async (event: SubmitEvent<HTMLFormElement>): Promise<void> => {
    event.preventDefault();
    const form = event.currentTarget;
    const typed = (field: string): string =>
      (form.elements.namedItem(field) as HTMLInputElement).value.trim();
    const resume = typed('resume') ? splitWords(typed('resume')) : undefined;
    const name = typed('preset');
    const index = presets.findIndex((preset) => preset.name.toLowerCase() === name.toLowerCase());
    // Write only this entry, so that the others keep their comments and this one keeps its `prompt`.
    const preset = { ...presets[index], name, command: splitWords(typed('command')), resume };
    if (await changeSetting(`presets.${index < 0 ? presets.length : index}`, preset)) form.reset();
  };

  return (
    <>
      <p>Programs that the Launcher offers besides the shells and agents that it finds.</p>
      {presets.map((preset, index) => (
        <div key={index} className="settings-row">
          <span>
            {preset.name}
            <small>
              <code>{joinWords(preset.command)}</code>
            </small>
          </span>
          <IconButton
            icon={Trash2}
            label={`Remove ${preset.name}`}
            onClick={({ detail: clicks }) => clicks < 2 && void remove(index)}
          />
        </div>
      ))}
      <form className="settings-form" onSubmit={(event) => void add(event)}>
        <input className="input" name="preset" aria-label="Preset name" placeholder="Name" required />
        <input className="input" name="command" aria-label="Preset command" placeholder="Command" required />
        <input
          className="input"
          name="resume"
          aria-label="Resume command"
          placeholder="Resume with (optional)"
        />
        <button className="button">Add preset</button>
      </form>
    </>
  );
}
