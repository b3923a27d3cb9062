import { globalShortcut } from 'electron';
import { toggleQuickLauncher } from '../../commands/app/palette';
import type { Host } from '../../commands/respond';
import { keyFor } from '../../shared/shortcuts';
import { setProblem } from '../store';

/** Registers the global shortcut, and again whenever the setting changes. */
export function registerQuickLauncherShortcut({ app }: Host): void {
  let registered: string | null = null;
  const apply = (): void => {
    const key =
      keyFor('quickLauncher', app.settings.current.shortcuts)?.replace(/(^|\+)\+$/, '$1Plus') ?? null;
    if (registered !== null && key === registered) return;
    if (registered !== null) globalShortcut.unregister(registered);
    // Electron throws for any other character.
    const isAscii = /^\p{ASCII}+$/u.test(key ?? '');
    registered = key && isAscii && globalShortcut.register(key, () => toggleQuickLauncher(app)) ? key : null;
    const cause = isAscii ? 'is taken by another program' : 'cannot be a global one';
    const problem = `The quick launcher's shortcut, ${key}, ${cause}. Choose another in Settings.`;
    setProblem(app.store, 'quick-launcher', registered === key ? null : problem);
  };
  apply();
  app.settings.onChange(apply);
}
