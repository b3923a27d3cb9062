import { homedir } from 'node:os';
import { app, nativeTheme } from 'electron';
import type { KeeperOptions } from '../keeper/port';
import { terminalColours } from '../shared/colour-schemes';
import type { SettingsFile } from '../settings/file';
import type { Appearance } from './bridge';
import { offersWebgl } from './windows/rendering';

/** False until the GPU process has reported. Asking it for WebGL before then would block the renderer. */
let hasGpu = false;

export function appearanceOf({ current: settings }: SettingsFile): Appearance {
  const system = nativeTheme.shouldUseDarkColors ? 'dark' : 'light';
  return { settings, theme: settings.theme === 'system' ? system : settings.theme, hasGpu, home: homedir() };
}

export function keeperOptions({ settings, theme }: Appearance): KeeperOptions {
  const { foreground, background, palette } = terminalColours(settings, theme);
  return { scrollback: settings.scrollback, colours: { foreground, background, palette } };
}

/** Calls `onChange` when the settings, the system's light or dark theme, or the GPU status change. */
export function watchAppearance(settings: SettingsFile, onChange: (appearance: Appearance) => void): void {
  // Menus and file dialogs take their colours from this.
  const themeMenus = (): void => void (nativeTheme.themeSource = settings.current.theme);
  themeMenus();
  nativeTheme.on('updated', () => onChange(appearanceOf(settings)));
  app.on('gpu-info-update', () => {
    if (hasGpu === offersWebgl()) return;
    hasGpu = !hasGpu;
    onChange(appearanceOf(settings));
  });
  settings.onChange(() => {
    themeMenus();
    onChange(appearanceOf(settings));
  });
}
