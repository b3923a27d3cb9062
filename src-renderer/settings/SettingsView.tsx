import { FileJson } from 'lucide-react';
import type { ReactNode } from 'react';
import { COLOUR_SCHEMES } from '../../src-main/shared/colour-schemes';
import { attempt } from '../host/commands';
import { missingFontsMessage } from '../host/fonts';
import { useAppearance, useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { ChoiceField, CommandField, NumberField, SettingRow, SwitchField, TextField } from './fields';
import { Grants } from './Grants';
import { PresetSettings } from './PresetSettings';
import './settings.css';
import { Shortcuts } from './Shortcuts';

const SCHEME_TITLES = Object.fromEntries(
  Object.entries(COLOUR_SCHEMES).map(([name, { title }]) => [name, title]),
);

/** Every change is written to the settings file, and read back like any other edit of it. */
export function SettingsView(): ReactNode {
  const settings = useAppearance((appearance) => appearance.settings);
  const problem = useSharedState(({ problems }) => problems.settings);
  return (
    <div className="settings">
      <div className="settings-page">
        <div className="settings-heading">
          <h2>Settings</h2>
          <EditFile />
        </div>
        {problem && (
          <p className="settings-problem" role="alert">
            {problem}
          </p>
        )}

        <Section title="Appearance">
          <SettingRow label="Theme">
            <ChoiceField
              name="theme"
              value={settings.theme}
              choices={{ system: 'As the system', dark: 'Dark', light: 'Light' }}
            />
          </SettingRow>
          <SettingRow label="Terminal colours" hint="Change single colours with palette, in the file.">
            <ChoiceField name="colourScheme" value={settings.colourScheme} choices={SCHEME_TITLES} />
          </SettingRow>
          <SettingRow label="Minimum contrast" hint="Of terminal text, from 1 (unchanged) to 21.">
            <NumberField name="minimumContrast" value={settings.minimumContrast} />
          </SettingRow>
          <SettingRow label="Font" hint={missingFontsMessage(settings.fontFamily)}>
            <TextField name="fontFamily" value={settings.fontFamily} />
          </SettingRow>
          <SettingRow label="Font size" hint="In pixels.">
            <NumberField name="fontSize" value={settings.fontSize} />
          </SettingRow>
        </Section>

        <Section title="Terminals">
          <SettingRow label="Shell" hint="For new panes.">
            <CommandField name="shell" value={settings.shell} placeholder="Your login shell" />
          </SettingRow>
          <SettingRow label="Editor" hint="Opens files that you click, such as code, or nvim.">
            <CommandField name="editor" value={settings.editor} placeholder="VISUAL or EDITOR" />
          </SettingRow>
          <SettingRow label="Scrollback" hint="Lines kept for each pane.">
            <NumberField name="scrollback" value={settings.scrollback} />
          </SettingRow>
          <SettingRow
            label="Programs may copy"
            hint="The focused pane may set the clipboard, but not read it."
          >
            <SwitchField name="programsMayCopy" value={settings.programsMayCopy} />
          </SettingRow>
          <SettingRow label="Renderer" hint="Automatic uses WebGL where there is a GPU.">
            <ChoiceField
              name="renderer"
              value={settings.renderer}
              choices={{ auto: 'Automatic', webgl: 'WebGL', dom: 'DOM' }}
            />
          </SettingRow>
          <SettingRow label="Screen reader" hint="Lets one read terminal output. Drawing is slower.">
            <SwitchField name="screenReader" value={settings.screenReader} />
          </SettingRow>
          <SettingRow label="Desktop notifications" hint="When a pane outside the focused task needs you.">
            <SwitchField name="notifications" value={settings.notifications} />
          </SettingRow>
        </Section>

        <Section title="Windows">
          <SettingRow label="Spare windows" hint="Kept hidden and ready, so that a tab tears off at once.">
            <NumberField name="poolSize" value={settings.poolSize} />
          </SettingRow>
          <SettingRow label="Start with the Launcher" hint="When there is no saved session to restore.">
            <SwitchField name="welcome" value={settings.welcome} />
          </SettingRow>
          <SettingRow
            label="On Wayland"
            hint="Native windows cannot be placed or follow a drag. Takes a restart."
          >
            <ChoiceField
              name="wayland"
              value={settings.wayland}
              choices={{ xwayland: 'XWayland', native: 'Native' }}
            />
          </SettingRow>
        </Section>

        <Section title="Presets">
          <PresetSettings presets={settings.presets} />
        </Section>
        <Section title="Grants">
          <Grants />
        </Section>
        <Section title="Shortcuts">
          <Shortcuts custom={settings.shortcuts} />
        </Section>
      </div>
    </div>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

function EditFile(): ReactNode {
  const { id: window } = useFrame();
  return (
    <button className="button" onClick={() => void attempt('ui.edit-settings', { window })}>
      <FileJson size={14} />
      Edit the file
    </button>
  );
}
