// The installed applications: desktop entries on Linux, and the Start menu's shortcuts on Windows.
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { shell } from 'electron';
import { readDesktopEntries } from '../../native/desktop-entries';
import { commandOfExec, type Application } from '../launch/applications';

export async function installedApplications(): Promise<Application[]> {
  const all = process.platform === 'win32' ? await startMenuApplications() : desktopApplications();
  return all.sort((a, b) => a.name.localeCompare(b.name));
}

function desktopApplications(): Application[] {
  return readDesktopEntries().map(({ id, exec, ...entry }) => ({
    ...entry,
    id: basename(id, '.desktop'),
    command: commandOfExec(exec, entry.name),
  }));
}

/** The user's shortcut replaces the machine's of the same name. */
async function startMenuApplications(): Promise<Application[]> {
  const found = new Map<string, Application>();
  for (const root of [process.env.ProgramData, process.env.APPDATA].filter((each) => each !== undefined)) {
    const menu = join(root, 'Microsoft', 'Windows', 'Start Menu', 'Programs');
    for (const file of await readdir(menu, { recursive: true }).catch(() => [])) {
      if (!/\.lnk$/i.test(file)) continue;
      const id = file.slice(0, -'.lnk'.length).replaceAll('\\', '/');
      found.set(id, { id, name: basename(id), needsTerminal: false, ...shortcutTarget(join(menu, file)) });
    }
  }
  return [...found.values()];
}

/** A plain program is started directly, so that its window is known by its pid. Explorer opens any other. */
function shortcutTarget(file: string): Pick<Application, 'command' | 'folder' | 'description'> {
  const byExplorer = { command: ['explorer.exe', file], folder: null, description: '' };
  try {
    const { target, args, cwd, description = '' } = shell.readShortcutLink(file);
    const isPlain =
      /\.exe$/i.test(target) && !args && !/%|\\(Installer|System32)\\/i.test(target + (cwd ?? ''));
    return isPlain ? { command: [target], folder: cwd || null, description } : { ...byExplorer, description };
  } catch {
    // It points at something that is not a file, such as a control panel.
    return byExplorer;
  }
}
