import { globalShortcut } from 'electron';
import { toggleQuickLauncher } from '../../commands/app/palette';
import type { Host } from '../../commands/respond';
import { keyFor } from '../../shared/shortcuts';
import { setProblem } from '../store';

/** Holds the quick launcher's key for the whole desktop, and follows the setting. */
export function registerQuickLauncherShortcut({ app }: Host): void {
  let held: string | null = null;
  const apply = (): void => {
    const key = keyFor('quickLauncher', app.settings.current.shortcuts);
    if (held !== null && key === held) return;
    if (held !== null) globalShortcut.unregister(held);
    held = key !== null && globalShortcut.register(key, () => toggleQuickLauncher(app)) ? key : null;
    const taken = `The quick launcher's shortcut, ${key}, is taken by another program. Choose another in Settings.`;
    setProblem(app.store, 'quick-launcher', held === key ? null : taken);
  };
  apply();
  app.settings.onChange(apply);
}
