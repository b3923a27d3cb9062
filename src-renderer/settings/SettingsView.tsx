import { FileJson } from 'lucide-react';
import type { ReactNode } from 'react';
import { attempt } from '../host/commands';
import { useAppearance, useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { ChoiceField, CommandField, NumberField, Row, SwitchField, TextField } from './fields';
import { Grants } from './Grants';
import { Presets } from './Presets';
import './settings.css';
import { Shortcuts } from './Shortcuts';

/** Every change is written to the settings file, and comes back from there as any other edit of it does. */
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

        <Section title="Look">
          <Row label="Theme">
            <ChoiceField
              name="theme"
              value={settings.theme}
              choices={{ system: 'As the system', dark: 'Dark', light: 'Light' }}
            />
          </Row>
          <Row label="Font">
            <TextField name="fontFamily" value={settings.fontFamily} />
          </Row>
          <Row label="Font size" hint="In pixels.">
            <NumberField name="fontSize" value={settings.fontSize} />
          </Row>
        </Section>

        <Section title="Terminals">
          <Row label="Shell" hint="For new panes.">
            <CommandField name="shell" value={settings.shell} placeholder="Your login shell" />
          </Row>
          <Row label="Scrollback" hint="Lines kept for each pane.">
            <NumberField name="scrollback" value={settings.scrollback} />
          </Row>
          <Row label="Screen reader" hint="Lets one read terminal output. Drawing is slower.">
            <SwitchField name="screenReader" value={settings.screenReader} />
          </Row>
          <Row label="Desktop notifications" hint="When a pane outside the focused task needs you.">
            <SwitchField name="notifications" value={settings.notifications} />
          </Row>
        </Section>

        <Section title="Windows">
          <Row label="Spare windows" hint="Kept hidden and ready, so that a tab tears off at once.">
            <NumberField name="poolSize" value={settings.poolSize} />
          </Row>
          <Row label="Start with the Launcher" hint="When there is no desk to restore.">
            <SwitchField name="welcome" value={settings.welcome} />
          </Row>
          <Row label="On Wayland" hint="Native windows cannot be placed or follow a drag. Takes a restart.">
            <ChoiceField
              name="wayland"
              value={settings.wayland}
              choices={{ xwayland: 'XWayland', native: 'Native' }}
            />
          </Row>
        </Section>

        <Section title="Presets">
          <Presets presets={settings.presets} />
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
