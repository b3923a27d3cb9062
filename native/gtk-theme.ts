import { createRequire } from 'node:module';
import type { Koffi } from './koffi';

const PREFER_DARK = 'gtk-application-prefer-dark-theme';

/** Asks GTK for the dark or the light form of the desktop's theme, and returns which it had been asked for before. */
export function preferDarkGtkTheme(isDark: boolean): boolean {
  // Electron has loaded GTK, of one version or another.
  const gtk = (createRequire(__filename)('koffi') as Koffi).load(null);
  const settings: unknown = gtk.func('void *gtk_settings_get_default()')();
  const before = new Int32Array(1);
  gtk.func('void g_object_get(void *, const char *, ...)')(
    settings,
    PREFER_DARK,
    'void *',
    before,
    'void *',
    null,
  );
  gtk.func('void g_object_set(void *, const char *, ...)')(
    settings,
    PREFER_DARK,
    'int',
    Number(isDark),
    'void *',
    null,
  );
  return before[0] !== 0;
}
