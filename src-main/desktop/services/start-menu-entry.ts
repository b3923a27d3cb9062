import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { app, shell } from 'electron';
import type { Host } from '../../commands/respond';
import { WINDOWS_APP_ID } from '../../shared/flags';

/**
 * Windows shows notifications only for a program in the Start menu. For a clone, Electron adds an entry under its own
 * name that starts the bare runtime, unless it finds one. So one that starts Mullion is written just before.
 */
export function prepareStartMenuEntry({ app: { store, settings } }: Host): void {
  if (process.platform !== 'win32' || app.isPackaged) return;
  let isWritten = false;
  store.subscribe(({ effects }) => {
    if (isWritten || !settings.current.notifications || !effects.some(({ kind }) => kind === 'notify'))
      return;
    isWritten = true;
    const file = join(app.getPath('appData'), 'Microsoft/Windows/Start Menu/Programs/Electron.lnk');
    shell.writeShortcutLink(file, 'create', {
      target: process.execPath,
      args: `"${app.getAppPath()}"`,
      cwd: homedir(),
      description: 'Mullion',
      appUserModelId: WINDOWS_APP_ID,
      // Electron takes this over from the entry, and replaces an entry that has none.
      toastActivatorClsid: `{${randomUUID()}}`,
    });
  });
}
