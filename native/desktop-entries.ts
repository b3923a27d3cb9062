// The installed applications, from GIO. It knows the search path, overrides, translations and `OnlyShowIn`.
import { createRequire } from 'node:module';
import { type Koffi, loadLibrary, type Pointer } from './koffi';

export interface DesktopEntry {
  /** Its file's name, such as `org.gnome.gedit.desktop`. */
  id: string;
  name: string;
  description: string;
  /** Its `Exec` line, with the field codes still in it. */
  exec: string;
  folder: string | null;
  needsTerminal: boolean;
}

/** Those that a menu would show. */
export function readDesktopEntries(): DesktopEntry[] {
  const koffi = createRequire(__filename)('koffi') as Koffi;
  const gio = loadLibrary(koffi, 'libgio-2.0.so.0');
  const call = <Result>(declaration: string) => gio.func(declaration) as (...args: unknown[]) => Result;
  const text = (name: string) => call<string | null>(`const char *g_app_info_get_${name}(void *)`);
  const [id, name, description, exec] = [text('id'), text('name'), text('description'), text('commandline')];
  const isShown = call<number>('int g_app_info_should_show(void *)');
  const flag = call<number>('int g_desktop_app_info_get_boolean(void *, const char *)');
  const owned = koffi.disposable('str', call<void>('void g_free(void *)'));
  const value = gio.func('g_desktop_app_info_get_string', owned, ['void *', 'str']);
  const nth = call<Pointer | null>('void *g_list_nth_data(void *, uint)');
  const release = call<void>('void g_object_unref(void *)');

  const list = call<Pointer | null>('void *g_app_info_get_all()')();
  const entries: DesktopEntry[] = [];
  for (let index = 0, info; (info = nth(list, index)); index++) {
    const line = isShown(info) && exec(info);
    if (line)
      entries.push({
        id: id(info) ?? '',
        name: name(info) ?? '',
        description: description(info) ?? '',
        exec: line,
        folder: (value(info, 'Path') as string | null) || null,
        needsTerminal: flag(info, 'Terminal') !== 0,
      });
    release(info);
  }
  call<void>('void g_list_free(void *)')(list);
  return entries;
}
