import {
  Menu,
  clipboard,
  dialog,
  nativeTheme,
  shell,
  type BrowserWindow,
  type MenuItemConstructorOptions,
} from 'electron';
import { preferDarkGtkTheme } from '../../native/gtk-theme';
import type { ElectronServices, MenuItem } from '../commands/app-context';
import { windowOf } from '../model/queries';
import type { WindowId } from '../model/state';
import type { Store } from '../model/store';
import { MullionError } from '../shared/errors';
import { installedApplications } from './applications';
import type { Windowing } from './windows/windowing';

/** A click may be reported just after the menu has closed, and no event says that none is coming. */
const LATE_CLICK_MS = 50;

let themedPopups = 0;
let restoreGtk = (): void => undefined;

export function electronServices(store: Store, windowing: Windowing): ElectronServices {
  const { frames, page, observer } = windowing;
  const nativeWindow = (id: WindowId): BrowserWindow => {
    const window = frames.get(windowOf(store.state, id).frame);
    if (!window) throw new MullionError('not-open', `Window "${id}" is still opening.`);
    return window;
  };
  return {
    pids: () => ({ main: process.pid, renderer: page.pid }),
    probe: () => observer.inspector.status(),
    rendering: () => windowing.rendering,
    pointer: () => observer.pointer(),
    applications: installedApplications,
    screenshot: (id) =>
      windowing.visibility.whileDrawn(windowOf(store.state, id).frame, async () =>
        (await nativeWindow(id).webContents.capturePage()).toPNG(),
      ),
    paste: (id) => nativeWindow(id).webContents.paste(),
    // The clipboard is synchronous in older versions of Electron, and returns a promise in newer ones.
    writeClipboard: (text) => Promise.resolve(clipboard.writeText(text)),
    openLink: (url) => shell.openExternal(url),

    showMenu: (id, items, at) =>
      inAppTheme(
        () =>
          new Promise((choose) => {
            const callback = (): void => void setTimeout(choose, LATE_CLICK_MS, null);
            Menu.buildFromTemplate(template(items, choose)).popup({
              window: nativeWindow(id),
              ...at,
              callback,
            });
          }),
      ),

    choosePath: (id, kind, defaultPath) =>
      inAppTheme(async () => {
        const window = nativeWindow(id);
        if (kind === 'save') return (await dialog.showSaveDialog(window, { defaultPath })).filePath || null;
        const properties = [kind === 'folder' ? ('openDirectory' as const) : ('openFile' as const)];
        return (await dialog.showOpenDialog(window, { defaultPath, properties })).filePaths[0] ?? null;
      }),
  };
}

/**
 * On Linux, menus and dialogs take their colours from GTK, which ignores `themeSource`. The desktop's own choice
 * is put back afterwards, because Electron reads the system's theme from it.
 */
async function inAppTheme<Result>(show: () => Promise<Result>): Promise<Result> {
  if (process.platform !== 'linux' || nativeTheme.themeSource === 'system') return show();
  const desktopPrefersDark = preferDarkGtkTheme(nativeTheme.themeSource === 'dark');
  if (themedPopups++ === 0) restoreGtk = () => void preferDarkGtkTheme(desktopPrefersDark);
  try {
    return await show();
  } finally {
    if (--themedPopups === 0) restoreGtk();
  }
}

function template(items: MenuItem[], choose: (id: string | null) => void): MenuItemConstructorOptions[] {
  return items.map(({ label, id, key, enabled, children }) => {
    if (label === undefined) return { type: 'separator' };
    // A single ampersand would mark the next letter as the item's key.
    const item = { label: label.replaceAll('&', '&&'), enabled: enabled ?? true };
    if (children) return { ...item, submenu: template(children, choose) };
    return { ...item, accelerator: key, registerAccelerator: false, click: () => choose(id ?? null) };
  });
}
