import type { Desktop, WindowManager } from './desktop-types';

export type * from './desktop-types';

/** On Linux a private X server with two 1920x1080 monitors side by side; on Windows the user's own desktop. */
export async function startDesktop(windowManager: WindowManager = 'openbox'): Promise<Desktop> {
  if (process.platform === 'win32') return (await import('./win32/desktop')).openWin32Desktop();
  return (await import('./x11/desktop')).startX11Desktop(windowManager);
}
