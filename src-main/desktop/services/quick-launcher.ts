import { globalShortcut } from 'electron';
import { toggleQuickLauncher } from '../../commands/app/palette';
import type { Host } from '../../commands/respond';
import { keyFor } from '../../shared/shortcuts';
import { setProblem } from '../store';

/** Registers the global shortcut, and again whenever the setting changes. */
export function registerQuickLauncherShortcut({ app }: Host): void {
  let registered: string | null = null;
  const apply = (): void => {
    const key = keyFor('quickLauncher', app.settings.current.shortcuts);
    if (registered !== null && key === registered) return;
    if (registered !== null) globalShortcut.unregister(registered);
    registered = key !== null && globalShortcut.register(key, () => toggleQuickLauncher(app)) ? key : null;
    const taken = `The quick launcher's shortcut, ${key}, is taken by another program. Choose another in Settings.`;
    setProblem(app.store, 'quick-launcher', registered === key ? null : taken);
  };
  apply();
  app.settings.onChange(apply);
}
